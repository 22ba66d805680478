// Shows the view that the URL names, and whatever goes wrong on the way.

import { ApiError, call } from "./api.js";
import { button, byId, fill, html, notice } from "./dom.js";
import { showGraph } from "./graph.js";
import { showSearch } from "./search.js";
import { current, go, refine, urlOf, watch } from "./state.js";
import { showStatus } from "./status.js";
import { showVocabulary } from "./vocabulary.js";

const TITLES = { search: "Search", graph: "Topic graph", vocabulary: "Vocabulary", status: "Status" };
const SHOW = { search: showSearch, graph: showGraph, vocabulary: showVocabulary, status: showStatus };
const PROBLEMS = {
  no_cluster: "No cluster is set",
  no_profiles: "No index is tagged yet",
  no_index: "This index is not served",
  no_token: "A token is needed",
  wrong_token: "A token is needed",
  engine_unavailable: "The cluster is unavailable",
  unreachable: "The server is unreachable",
};

const links = document.querySelectorAll("a[data-view]");
let running = null;
let served = [];

async function chooseIndex(state, signal) {
  if (!served.length) ({ indices: served } = await call("indices", null, signal));
  if (!served.length) throw new ApiError("no_profiles", "To tag one, run: enricher run INDEX");
  const name = state.index || served[0].name;
  const names = new Set([...served.map((each) => each.name), name]);
  fill(byId("index"), [...names].map((each) => html("option", { value: each }, each)));
  byId("index").value = name;
  byId("index-choice").hidden = false;
  // An alias is served too, under the profile of the index behind it.
  const listed = served.find((each) => each.name === name);
  return listed ?? call(`indices/${encodeURIComponent(name)}`, null, signal);
}

function showProblem(error) {
  if (!(error instanceof ApiError)) console.error(error);
  const actions = [button("Try again", show)];
  if (["no_cluster", "no_profiles"].includes(error.code)) {
    actions.push(button("Draw a text’s topic graph", () => go({ view: "graph" })));
  } else if (current().view === "search" && location.search) {
    actions.push(button("Start over", () => refine({ index: "", q: "", keyphrases: [] })));
  }
  const title = PROBLEMS[error.code] ?? "That did not work";
  fill(byId("problem"), notice(title, error.message, actions));
}

async function show() {
  running?.abort();
  const { signal } = (running = new AbortController());
  const state = current();
  const subject = state.view === "search" && [state.q, ...state.keyphrases].filter(Boolean).join(", ");
  document.title = `${subject || TITLES[state.view]} · Keyphrase enricher`;
  for (const link of links) {
    const { view } = link.dataset;
    link.href = urlOf({ ...state, view });
    link.setAttribute("aria-current", view === state.view ? "page" : "false");
    byId(`${view}-view`).hidden = view !== state.view;
  }
  if (["graph", "status"].includes(state.view)) byId("index-choice").hidden = true;
  fill(byId("problem"));
  byId("content").setAttribute("aria-busy", "true");
  try {
    await SHOW[state.view](state, signal, () => chooseIndex(state, signal));
  } catch (error) {
    if (!signal.aborted) showProblem(error);
  }
  if (!signal.aborted) byId("content").setAttribute("aria-busy", "false");
}

for (const link of links) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ view: link.dataset.view });
  });
}
byId("index").addEventListener("change", ({ target }) => refine({ index: target.value, keyphrases: [] }));
byId("skip").addEventListener("click", () => byId("content").focus());
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
  if (current().view !== "search") return;
  event.preventDefault();
  byId("q").select();
});
watch(show);
show();
