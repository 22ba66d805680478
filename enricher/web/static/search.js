// The search view: hits by page or by cluster, with their filters, facets and expansion terms.

import { call, onIndex } from "./api.js";
import { closeCompletions } from "./completion.js";
import { button, byId, counted, fill, html, keepingFocus, notice, number } from "./dom.js";
import { facetPanel, isNarrowed, narrow } from "./facets.js";
import { hitCard, toggleKey } from "./hits.js";
import { go, refine } from "./state.js";

const PAGE = 10;
const LAST_PAGE = 1000;
const CLUSTERED = 100;
const SHOWN_OF_A_CLUSTER = 2;

function filters(state) {
  const chip = (key) =>
    button([key, html("span", { "aria-hidden": "true" }, "×")], () => toggleKey(key), {
      class: "chip filter",
      "aria-label": `Remove the filter ${key}`,
    });
  const clear = button("Clear all", () => refine({ keyphrases: [] }), { class: "link" });
  const label = html("span", { class: "label" }, "Filters");
  return state.keyphrases.length ? [label, state.keyphrases.map(chip), clear] : [];
}

function expansion(terms, state) {
  if (!state.expand) return [];
  if (!terms.length) {
    const why = state.q.trim() ? "No terms were added: no hit has keyphrases to add." : "Type a query to expand it.";
    return html("span", { class: "quiet" }, why);
  }
  const term = ({ term, weight }) =>
    html("span", { class: "term", title: `Weight ${weight}` }, term);
  const shown = narrow.matches ? 5 : 12;
  const others = terms.slice(shown);
  const showAll = () => keepingFocus(() => more.replaceWith(...others.map(term)), byId("summary"));
  const more = button(`and ${others.length} more`, showAll, { class: "link" });
  const label = html("span", { class: "label" }, "Expanded with");
  return [label, terms.slice(0, shown).map(term), others.length > 0 && more];
}

function turn(changes) {
  go(changes);
  scrollTo(0, 0);
}

function pager(total, state) {
  const pages = Math.min(Math.ceil(total / PAGE), LAST_PAGE);
  const step = (label, page) =>
    button(label, () => turn({ page }), { disabled: page < 1 || page > pages });
  return pages > 1 && html(
    "nav",
    { class: "pager", "aria-label": "Pages" },
    step("Previous", state.page - 1),
    html("span", { class: "quiet" }, `Page ${number(state.page)} of ${number(pages)}`),
    step("Next", state.page + 1),
  );
}

function clustered(found, card, state) {
  const chosen = found.clusters.find((each) => each.label === state.cluster);
  const choice = (label, cluster, count) =>
    button([label, " ", html("span", { class: "count" }, number(count))], () => go({ cluster }), {
      class: "chip",
      "aria-pressed": String((chosen?.label ?? "") === cluster),
      "data-focus": `cluster ${cluster}`,
    });
  const section = ({ label, ids }) => {
    const hits = found.hits.filter((hit) => ids.includes(hit.id));
    const shown = chosen ? hits : hits.slice(0, SHOWN_OF_A_CLUSTER);
    const all = button(`Show all ${hits.length}`, () => turn({ cluster: label }), { class: "link" });
    const heading = html("header", {}, html("h2", {}, label), shown.length < hits.length && all);
    return html("section", { class: "cluster" }, heading, shown.map(card));
  };
  return [
    html(
      "div",
      { id: "cluster-choice", class: "chips", role: "group", "aria-label": "Clusters" },
      choice("All clusters", "", found.hits.length),
      found.clusters.map(({ label, ids }) => choice(label, label, ids.length)),
    ),
    (chosen ? [chosen] : found.clusters).map(section),
  ];
}

function nothing(total, state) {
  if (total) {
    const first = button("Go to the first page", () => go({ page: 1 }));
    return notice("No results on this page", "The results end before it.", first);
  }
  if (!isNarrowed(state)) {
    return notice("This index is empty", "Documents appear here as soon as they are indexed.");
  }
  const advice = state.keyphrases.length ? "Remove a filter, or try other words." : "Try other words.";
  const all = button("Show everything", () => refine({ q: "", keyphrases: [] }));
  return notice("Nothing matches", advice, all);
}

function results(found, index, state) {
  if (!found.hits.length) return nothing(found.total, state);
  const card = (hit) => hitCard(hit, index, state);
  if (state.clusters) return clustered(found, card, state);
  return [found.hits.map(card), pager(found.total, state)];
}

function summary(found, state) {
  const total = counted(found.total, "document");
  if (!state.clusters || !found.hits.length) return total;
  const clusters = counted(found.clusters.filter((each) => !each.rest).length, "cluster");
  return `${total}${found.hits.length < found.total ? `, the first ${found.hits.length}` : ""} in ${clusters}`;
}

async function search(index, state, signal) {
  const ask = (route, body) => call(onIndex(index.name, route), body, signal);
  const { q, keyphrases, expand, clusters } = state;
  const from = PAGE * (Math.min(state.page, LAST_PAGE) - 1);
  const window = clusters ? { size: CLUSTERED } : { size: PAGE, from };
  const [found, distinctive, related] = await Promise.all([
    ask("search", { q, keyphrases, expand, clusters, ...window }),
    state.distinctive && isNarrowed(state) && ask("facets", { q, keyphrases, distinctive: true }),
    keyphrases.length > 0 && ask("related", { key: keyphrases.at(-1), size: 8 }),
  ]);
  return { ...found, ...distinctive, related: [], ...related };
}

export async function showSearch(state, signal, chooseIndex) {
  closeCompletions();
  byId("q").value = state.q;
  byId("expand").checked = state.expand;
  byId("clusters").checked = state.clusters;
  let index, found;
  try {
    index = await chooseIndex();
    found = await search(index, state, signal);
  } finally {
    // Old results must not stand under a new query that failed.
    if (!signal.aborted) {
      byId("search-form").hidden = !index;
      for (const id of ["filters", "expansion", "found"]) byId(id).hidden = !found;
    }
  }
  keepingFocus(() => {
    fill(byId("filters"), filters(state));
    fill(byId("expansion"), expansion(found.expansion, state));
    fill(byId("side"), found.total > 0 && facetPanel(found.facets, found.related, state));
    fill(byId("summary"), summary(found, state));
    fill(byId("hits"), results(found, index, state));
  }, byId("summary"));
}

function submit(event) {
  event.preventDefault();
  const [expand, clusters] = [byId("expand").checked, byId("clusters").checked];
  refine({ q: byId("q").value.trim(), expand, clusters });
}

byId("search-form").addEventListener("submit", submit);
for (const id of ["expand", "clusters"]) byId(id).addEventListener("change", submit);
