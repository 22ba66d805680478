// The page's state is its URL. Pasted text goes in the fragment, which no server or proxy logs.

const VIEWS = ["search", "graph", "vocabulary", "status"];
const LONGEST_FRAGMENT = 16000;

let onChange = () => {};

export function current() {
  const query = new URLSearchParams(location.search);
  const fragment = new URLSearchParams(location.hash.slice(1));
  return {
    view: VIEWS.includes(query.get("view")) ? query.get("view") : "search",
    index: query.get("index") ?? "",
    q: query.get("q") ?? "",
    keyphrases: [...new Set(query.getAll("keyphrase"))].filter(Boolean),
    expand: query.has("expand"),
    clusters: query.has("clusters"),
    cluster: query.get("cluster") ?? "",
    distinctive: query.has("distinctive"),
    page: Math.max(1, Number.parseInt(query.get("page"), 10) || 1),
    text: fragment.get("text") ?? history.state?.text ?? "",
  };
}

export function urlOf(state) {
  const query = new URLSearchParams();
  if (state.view !== "search") query.set("view", state.view);
  for (const name of ["index", "q"]) if (state[name]) query.set(name, state[name]);
  for (const key of state.keyphrases) query.append("keyphrase", key);
  for (const name of ["expand", "clusters", "distinctive"]) if (state[name]) query.set(name, "1");
  if (state.clusters && state.cluster) query.set("cluster", state.cluster);
  if (state.page > 1) query.set("page", state.page);
  const text = String(new URLSearchParams({ text: state.text }));
  const shared = state.view === "graph" && state.text && text.length <= LONGEST_FRAGMENT;
  return `${location.pathname}${String(query) && "?"}${query}${shared ? `#${text}` : ""}`;
}

export function go(changes) {
  const before = current();
  const after = { ...before, ...changes };
  const same = JSON.stringify(after) === JSON.stringify(before);
  // A text too long for a link still survives the back button and a reload.
  history[same ? "replaceState" : "pushState"]({ text: after.text }, "", urlOf(after));
  onChange();
}

// For changes after which the old page number and cluster mean nothing.
export const refine = (changes) => go({ page: 1, cluster: "", ...changes });

export function watch(listener) {
  onChange = listener;
  addEventListener("popstate", listener);
}
