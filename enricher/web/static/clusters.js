// Hits by cluster. A chosen cluster is all in hand, so its total and facets are counted here.

import { button, html, number } from "./dom.js";
import { go } from "./state.js";
import { tagsOf } from "./tags.js";

const SHOWN_OF_A_CLUSTER = 2;
const FACETS = 20;

const hitsOf = ({ ids }, found) => found.hits.filter((hit) => ids.includes(hit.id));

// The chosen cluster with its own hits, total and facets; nothing if none is chosen.
export function chosenCluster(found, state) {
  const cluster = found.clusters.find((each) => each.label === state.cluster);
  if (!cluster) return null;
  const hits = hitsOf(cluster, found).filter((hit) => state.inside.every((key) => hit.keyphrases.includes(key)));
  const counts = new Map();
  for (const each of hits.flatMap(tagsOf)) counts.set(each.key, { ...each, count: (counts.get(each.key)?.count ?? 0) + 1 });
  const facets = [...counts.values()].sort((a, b) => b.count - a.count).slice(0, FACETS);
  return { label: cluster.label, hits, total: hits.length, facets, related: [] };
}

export function clustered(found, chosen, card) {
  const choosing = (cluster) => () => go({ cluster, inside: [] });
  const choice = (label, cluster, count) =>
    button([label, " ", html("span", { class: "count" }, number(count))], choosing(cluster), {
      class: "chip",
      "aria-pressed": String((chosen?.label ?? "") === cluster),
      "data-focus": `cluster ${cluster}`,
    });
  const section = (label, hits, most) => {
    const all = hits.length > most && button(`Show all ${hits.length}`, choosing(label), { class: "link" });
    return html("section", { class: "cluster" }, html("header", {}, html("h2", {}, label), all), hits.slice(0, most).map(card));
  };
  return [
    html(
      "div",
      { id: "cluster-choice", class: "chips", role: "group", "aria-label": "Clusters" },
      choice("All clusters", "", found.hits.length),
      found.clusters.map(({ label, ids }) => choice(label, label, ids.length)),
    ),
    chosen
      ? section(chosen.label, chosen.hits, Infinity)
      : found.clusters.map((each) => section(each.label, hitsOf(each, found), SHOWN_OF_A_CLUSTER)),
  ];
}
