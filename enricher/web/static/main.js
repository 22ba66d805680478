// Shows the view that the URL names, and whatever goes wrong on the way.

import { ApiError, call } from "./api.js";
import { showDocument } from "./document.js";
import { button, byId, fill, html, notice, option, pause } from "./dom.js";
import { followIndex } from "./freshness.js";
import { showGraph } from "./graph.js";
import { showOverview } from "./overview.js";
import { showSearch } from "./search.js";
import { amend, current, following, go, refine, restoreScroll, urlOf, watch } from "./state.js";
import { showStatus } from "./status.js";
import { showVocabulary } from "./vocabulary.js";

const TITLES = { overview: "Overview", search: "Search", document: "Document", graph: "Topic graph", vocabulary: "Vocabulary", status: "Status" };
const SHOW = { overview: showOverview, search: showSearch, document: showDocument, graph: showGraph, vocabulary: showVocabulary, status: showStatus };
const PROBLEMS = {
  no_cluster: "No cluster is set",
  no_profiles: "No index is tagged yet",
  no_index: "This index is not served",
  no_document: "This document is not there",
  no_token: "A token is needed",
  wrong_token: "A token is needed",
  engine_unavailable: "The cluster is unavailable",
  unreachable: "The server is unreachable",
};
// These pass, so the view is tried again by itself.
const PASSING = ["engine_unavailable", "engine_failed", "unreachable", "starting", "busy"];
// These views read again by themselves.
const LIVE = ["vocabulary", "status"];
const WITH_FORM = ["overview", "search"];
const RETRY = 3000;
const SLOW = 2000;

const links = document.querySelectorAll("a[data-view]");
let running = null;
let served = [];
let hasScrolled = false;

async function chooseIndex(state, signal) {
  if (!served.length) ({ indices: served } = await call("indices", null, signal));
  if (!served.length) throw new ApiError("no_profiles", "To tag one, run: enricher run INDEX");
  const name = state.index || served[0].name;
  const names = new Set([...served.map((each) => each.name), name]);
  fill(byId("index"), [...names].map((each) => option(each)));
  // So that a copied link opens the same index, whichever others there are by then.
  amend({ index: name });
  byId("index").value = name;
  byId("index-choice").hidden = false;
  // An alias is served too, under the profile of the index behind it.
  const listed = served.find((each) => each.name === name);
  return listed ?? call(`indices/${encodeURIComponent(name)}`, null, signal);
}

async function showProblem(error, signal) {
  if (!(error instanceof ApiError)) console.error(error);
  if (error.code === "no_index") served = [];
  const actions = [button("Try again", () => show())];
  if (current().view === "graph" && !current().plain) {
    actions.push(button("Go on without an index", () => go({ plain: true })));
  } else if (["no_cluster", "no_profiles"].includes(error.code)) {
    actions.push(button("Draw a text’s topic graph", () => go({ view: "graph" })));
  } else if (["overview", "search", "document"].includes(current().view) && !PASSING.includes(error.code)) {
    const index = error.code === "no_index" ? "" : current().index;
    actions.push(button("Start over", () => refine({ view: "overview", index, q: "", keyphrases: [], filters: [] })));
  }
  const title = PROBLEMS[error.code] ?? "That did not work";
  // Said again, it would be read aloud at every try.
  if (!byId("problem").textContent.includes(error.message)) fill(byId("problem"), notice(title, error.message, actions));
  if (!PASSING.includes(error.code)) return;
  await pause(RETRY);
  if (!signal.aborted) show(true);
}

async function show(isRetry = false) {
  running?.abort();
  const { signal } = (running = new AbortController());
  const state = current();
  hasScrolled = false;
  document.title = `${TITLES[state.view]} · Keyphrase enricher`;
  for (const view of Object.keys(SHOW)) byId(`${view}-view`).hidden = view !== state.view;
  for (const link of links) {
    const { view } = link.dataset;
    link.href = urlOf({ ...state, view });
    link.setAttribute("aria-current", view === state.view ? "page" : "false");
  }
  if (["graph", "status"].includes(state.view)) byId("index-choice").hidden = true;
  if (!WITH_FORM.includes(state.view)) byId("search-form").hidden = true;
  if (!isRetry) fill(byId("problem"));
  fill(byId("outdated"));
  byId("content").setAttribute("aria-busy", "true");
  const waiting = html("p", { class: "remark" }, "Still waiting. The cluster may be busy or down.");
  const timer = setTimeout(() => isRetry || fill(byId("waiting"), waiting), SLOW);
  try {
    let index = null;
    await SHOW[state.view](state, signal, async () => (index = await chooseIndex(state, signal)), isRetry);
    fill(byId("problem"));
    // The reader may have begun to scroll while the view's last part was on its way.
    if (state.view !== "graph" && !isRetry && !hasScrolled) restoreScroll();
    if (index && !LIVE.includes(state.view)) followIndex(index.name, signal, () => show(true), state.view !== "graph");
  } catch (error) {
    if (!signal.aborted) showProblem(error, signal);
  }
  clearTimeout(timer);
  waiting.remove();
  if (!signal.aborted) byId("content").setAttribute("aria-busy", "false");
}

for (const link of links) link.addEventListener("click", following({ view: link.dataset.view }));
byId("index").addEventListener("change", ({ target }) => {
  const view = current().view.replace("document", "overview");
  refine({ view, index: target.value, keyphrases: [], filters: [] });
});
byId("skip").addEventListener("click", () => byId("content").focus());
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
  if (!WITH_FORM.includes(current().view)) return;
  event.preventDefault();
  byId("q").select();
});
for (const type of ["wheel", "touchmove"]) addEventListener(type, () => (hasScrolled = true), { passive: true });
watch(() => show());
show();
