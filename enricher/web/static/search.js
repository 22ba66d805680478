// The search view: hits by page or by cluster, with their filters, facets and expansion terms.

import { call, onIndex } from "./api.js";
import { chosenCluster, clustered } from "./clusters.js";
import { closeCompletions } from "./completion.js";
import { button, byId, counted, fill, html, keepingFocus, notice, number } from "./dom.js";
import { MOST_VALUES, valuesLike } from "./facet-list.js";
import { facetPanel, isNarrowed, narrow } from "./facets.js";
import { hitCard } from "./hits.js";
import { filtersOf, togglingFilter } from "./named.js";
import { amend, current, go, refine } from "./state.js";
import { chosenKeys, labelOf, remember, tagsOf, toggling } from "./tags.js";

const PAGE = 10;
const LAST_PAGE = 1000;
const CLUSTERED = 100;
const RELATED = 8;
const FALLBACKS = {
  most: "No document has all of these words, so these are the ones that have most of them.",
  any: "No document has enough of these words, so these are the ones that have any of them.",
};

function filters(state) {
  const chip = (toggle) => (key) =>
    button([labelOf(key), html("span", { "aria-hidden": "true" }, "×")], toggle(key), {
      class: "chip filter",
      "aria-label": `Remove the filter ${labelOf(key)}`,
    });
  const clear = button("Clear all", () => refine({ keyphrases: [], filters: [] }), { class: "link" });
  const label = html("span", { class: "label" }, "Filters");
  const chips = [...chosenKeys(state).map(chip(toggling)), ...state.filters.map(chip(togglingFilter))];
  return chips.length ? [label, chips, clear] : [];
}

function expansion(terms, state) {
  if (!state.expand) return [];
  if (!terms.length) {
    const why = state.q.trim() ? "No terms were added: the best hits share no keyphrases." : "Type a query to expand it.";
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

function pager(total, state) {
  const pages = Math.min(Math.ceil(total / PAGE), LAST_PAGE);
  const step = (label, page) =>
    button(label, () => go({ page }), { disabled: page < 1 || page > pages });
  return pages > 1 && html(
    "nav",
    { class: "pager", "aria-label": "Pages" },
    step("Previous", state.page - 1),
    html("span", { class: "quiet" }, `Page ${number(state.page)} of ${number(pages)}`),
    step("Next", state.page + 1),
  );
}

function nothing(total, state) {
  if (total) {
    const first = button("Go to the first page", () => go({ page: 1 }));
    return notice("No results on this page", "The results end before it.", first);
  }
  if (!isNarrowed(state)) {
    return notice("This index is empty", "Documents appear here as soon as they are indexed.");
  }
  const advice = state.keyphrases.length + state.filters.length ? "Remove a filter, or try other words." : "Try other words.";
  const all = button("Show everything", () => refine({ q: "", keyphrases: [], filters: [] }));
  return notice("Nothing matches", advice, all);
}

function results(found, chosen, index, state) {
  if (!found.hits.length) return nothing(found.total, state);
  const card = (hit) => hitCard(hit, index, state, found.expansion.map((each) => each.term));
  if (state.clusters) return clustered(found, chosen, card);
  return [found.hits.map(card), pager(found.total, state)];
}

function summary(found, chosen, state) {
  if (chosen) return `${counted(chosen.total, "document")} in the cluster “${chosen.label}”`;
  const total = counted(found.total, "document");
  if (!state.clusters || !found.hits.length) return total;
  const clusters = counted(found.clusters.filter((each) => !each.rest).length, "cluster");
  const part = `, ${state.q.trim() ? "the best" : "a sample of"} ${found.hits.length}`;
  return `${total}${found.hits.length < found.total ? part : ""} in ${clusters}`;
}

async function search(index, state, signal) {
  const { q, keyphrases, expand, clusters } = state;
  const plainly = (route, body) => call(onIndex(index.name, route), { q, keyphrases, filters: filtersOf(state), ...body }, signal);
  const ask = (route, body) => plainly(route, { expand, ...body });
  // More of a field's facets, or those that fit what is typed. Completion knows no expansion.
  const source = async (field, typed, size) => {
    if (typed && !expand) return valuesLike(plainly, field, typed, size);
    const distinctive = field === "keyphrases" && state.distinctive && isNarrowed(state);
    const { facets } = await ask("facets", { field, distinctive, size: typed || field === "subjects" ? MOST_VALUES : size });
    return facets.filter((each) => each.label.toLowerCase().includes(typed.toLowerCase()));
  };
  const from = PAGE * (Math.min(state.page, LAST_PAGE) - 1);
  const window = clusters ? { size: CLUSTERED } : { size: PAGE, from };
  const [found, distinctive] = await Promise.all([
    ask("search", { clusters, text: true, highlight: false, ...window }),
    isNarrowed(state) && (state.distinctive || keyphrases.length > 0) && ask("facets", { distinctive: true }),
  ]);
  const facets = distinctive && state.distinctive ? distinctive.facets : found.facets;
  const related = distinctive && !state.distinctive ? distinctive.facets.slice(0, RELATED) : [];
  remember([...found.hits.flatMap(tagsOf), ...found.facets]);
  return { ...found, facets, related, source };
}

export function showForm(state) {
  closeCompletions();
  byId("q").value = state.q;
  byId("expand").checked = state.expand;
  byId("clusters").checked = state.clusters;
}

export async function showSearch(state, signal, chooseIndex, isRetry) {
  // A retry comes by itself, perhaps while the reader types.
  if (!isRetry) showForm(state);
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
  const chosen = chosenCluster(found, state);
  if (!chosen) {
    amend({ cluster: "", inside: [] });
    state = current();
  }
  const counts = chosen ?? found;
  const subject = [state.q, ...state.keyphrases.map(labelOf)].filter(Boolean).join(", ");
  if (subject) document.title = `${subject} · Keyphrase enricher`;
  keepingFocus(() => {
    fill(byId("expansion"), expansion(found.expansion, state));
    fill(byId("side"), counts.total > 0 && facetPanel(counts, state));
    fill(byId("filters"), filters(state));
    byId("fallback").hidden = !(found.fell_back && found.total);
    fill(byId("fallback"), found.fell_back && FALLBACKS[found.match]);
    fill(byId("summary"), summary(found, chosen, state));
    fill(byId("hits"), results(found, chosen, index, state));
  }, byId("summary"));
}

function submit(event) {
  event.preventDefault();
  const [expand, clusters] = [byId("expand").checked, byId("clusters").checked];
  refine({ view: "search", q: byId("q").value.trim(), expand, clusters });
}

byId("search-form").addEventListener("submit", submit);
// The box's own ×, and Escape, empty it and submit nothing.
byId("q").addEventListener("search", (event) => !event.target.value && current().q && submit(event));
for (const id of ["expand", "clusters"]) byId(id).addEventListener("change", submit);
