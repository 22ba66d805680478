// Hits by cluster. A chosen cluster is all in hand, so its total and facets are counted here.

import { button, html, number } from "./dom.js";
import { go } from "./state.js";
import { tagsOf } from "./tags.js";

const SHOWN_OF_A_CLUSTER = 2;
const FACETS = 20;

const hitsOf = (cluster, found) => found.hits.filter((hit) => found.clusters[hit.cluster] === cluster);

// Labels can repeat, and first keys cannot. No key has a capital.
const keyOf = (cluster) => cluster.keyphrases[0] ?? "Other";

// The chosen cluster with its own hits, total and facets; nothing if none is chosen.
export function chosenCluster(found, state) {
  const cluster = found.clusters.find((each) => keyOf(each) === state.cluster);
  if (!cluster) return null;
  const hits = hitsOf(cluster, found).filter((hit) => state.inside.every((key) => hit.keyphrases.includes(key)));
  const counts = new Map();
  for (const each of hits.flatMap(tagsOf)) counts.set(each.key, { ...each, count: (counts.get(each.key)?.count ?? 0) + 1 });
  const facets = [...counts.values()].sort((a, b) => b.count - a.count).slice(0, FACETS);
  return { cluster, label: cluster.label, hits, total: hits.length, facets, related: [] };
}

export function clustered(found, chosen, card) {
  const choosing = (cluster) => () => go({ cluster, inside: [] });
  const choice = (label, cluster, count) =>
    button([label, " ", html("span", { class: "count" }, number(count))], choosing(cluster), {
      class: "chip",
      "aria-pressed": String((chosen ? keyOf(chosen.cluster) : "") === cluster),
      "data-focus": `cluster ${cluster}`,
    });
  const section = (cluster, hits, most) => {
    const all = hits.length > most && button(`Show all ${hits.length}`, choosing(keyOf(cluster)), { class: "link" });
    return html("section", { class: "cluster" }, html("header", {}, html("h2", {}, cluster.label), all), hits.slice(0, most).map(card));
  };
  return [
    html(
      "div",
      { id: "cluster-choice", class: "chips", role: "group", "aria-label": "Clusters" },
      choice("All clusters", "", found.hits.length),
      found.clusters.map((each) => choice(each.label, keyOf(each), each.ids.length)),
    ),
    chosen
      ? section(chosen.cluster, chosen.hits, Infinity)
      : found.clusters.map((each) => section(each, hitsOf(each, found), SHOWN_OF_A_CLUSTER)),
  ];
}
