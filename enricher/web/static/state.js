// The page's state is its URL. Pasted text goes in the fragment, which no server or proxy logs.

import { html } from "./dom.js";

const VIEWS = ["overview", "search", "document", "graph", "vocabulary", "status"];
// `within` is a document's concrete index, and `inside` filters the chosen cluster.
const STRINGS = ["index", "q", "cluster", "id", "within", "method", "top", "tab", "date"];
const SWITCHES = ["expand", "clusters", "distinctive", "plain"];
const LISTS = { keyphrases: "keyphrase", inside: "inside", filters: "filter" };
const LONGEST_FRAGMENT = 16000;

let onChange = () => {};

// A URL that names no view is a search if it asks for one, and otherwise the overview.
const impliedBy = (query) => (["q", "keyphrase", "filter", "expand", "clusters", "page"].some((name) => query.has(name)) ? "search" : "overview");

export function current() {
  const query = new URLSearchParams(location.search);
  const fragment = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries([
    ["view", VIEWS.includes(query.get("view")) ? query.get("view") : impliedBy(query)],
    ...STRINGS.map((name) => [name, query.get(name) ?? ""]),
    ...SWITCHES.map((name) => [name, query.has(name)]),
    ...Object.entries(LISTS).map(([name, each]) => [name, [...new Set(query.getAll(each))].filter(Boolean)]),
    ["page", Math.max(1, Number.parseInt(query.get("page"), 10) || 1)],
    ["text", fragment.get("text") ?? history.state?.text ?? ""],
  ]);
}

export function urlOf(state) {
  const query = new URLSearchParams();
  const own = { ...state, ...(state.view !== "document" && { id: "", within: "" }), ...(state.view !== "vocabulary" && { tab: "" }) };
  for (const name of STRINGS) if (own[name]) query.set(name, own[name]);
  for (const [name, each] of Object.entries(LISTS)) for (const key of own[name]) query.append(each, key);
  for (const name of SWITCHES) if (own[name]) query.set(name, "1");
  if (state.page > 1) query.set("page", state.page);
  if (state.view !== impliedBy(query)) query.set("view", state.view);
  const text = String(new URLSearchParams({ text: state.text }));
  const shared = state.view === "graph" && state.text && text.length <= LONGEST_FRAGMENT;
  return `${location.pathname}${String(query) && "?"}${query}${shared ? `#${text}` : ""}`;
}

// Changes the URL in place, and shows nothing anew.
export function amend(changes) {
  history.replaceState({ ...history.state }, "", urlOf({ ...current(), ...changes }));
}

export function go(changes) {
  const before = current();
  const after = { ...before, ...changes };
  const same = JSON.stringify(after) === JSON.stringify(before);
  history.replaceState({ ...history.state, scroll: scrollY }, "");
  // A text too long for a link still survives the back button and a reload.
  history[same ? "replaceState" : "pushState"]({ text: after.text }, "", urlOf(after));
  onChange();
}

// For changes after which the old page number and cluster mean nothing.
export const refine = (changes) => go({ page: 1, cluster: "", inside: [], ...changes });

// A click that would open another tab is left to the browser.
export const following = (changes) => (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(changes);
};

export const link = (content, changes, attributes = {}) =>
  html("a", { href: urlOf({ ...current(), ...changes }), click: following(changes), ...attributes }, content);

// A new state starts at the top, and one come back to where it was left.
export const restoreScroll = () => scrollTo(0, history.state?.scroll ?? 0);

export function watch(listener) {
  onChange = listener;
  history.scrollRestoration = "manual";
  addEventListener("popstate", listener);
  addEventListener("scrollend", () => history.replaceState({ ...history.state, scroll: scrollY }, ""));
}
