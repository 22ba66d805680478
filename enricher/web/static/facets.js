// The side column: the result set's keyphrases, and those related to the last one chosen.

import { button, html, number } from "./dom.js";
import { namedFacets } from "./named.js";
import { go } from "./state.js";
import { chosenKeys, labelOf, tag, toggling } from "./tags.js";

export const narrow = matchMedia("(max-width: 760px)");
let openWhenNarrow = false;

function facetRow({ key, count, label }, most, state) {
  const content = [html("span", {}, label), " ", html("span", { class: "count" }, number(count))];
  return html(
    "li",
    {},
    button(content, toggling(key), {
      class: "facet",
      "aria-pressed": String(chosenKeys(state).includes(key)),
      "data-focus": `facet ${key}`,
      "--share": count / most,
    }),
  );
}

function orders(state) {
  const choice = (label, distinctive, title) =>
    button(label, () => go({ distinctive }), {
      "aria-pressed": String(state.distinctive === distinctive),
      "data-focus": label,
      title,
    });
  return html(
    "div",
    { class: "segmented", role: "group", "aria-label": "Order of keyphrases" },
    choice("Frequent", false, "The most common in these results"),
    choice("Distinctive", true, "More common in these results than in the whole index"),
  );
}

export const isNarrowed = (state) => Boolean(state.q.trim() || state.keyphrases.length || state.filters.length);

export function facetPanel(found, state) {
  const { related } = found;
  // Fewer, where names, subjects or themes follow.
  const facets = found.facets.slice(0, found.people || found.subjects?.length || found.theme?.length ? 10 : Infinity);
  const most = Math.max(...facets.map((each) => each.count));
  const none = isNarrowed(state) && state.distinctive ? "Nothing stands out here." : "None here yet.";
  const panel = html(
    "details",
    { class: "panel", open: !narrow.matches || openWhenNarrow },
    html("summary", { click: () => (openWhenNarrow = !panel.open) }, "Keyphrases"),
    isNarrowed(state) && !state.cluster && orders(state),
    facets.length
      ? html("ul", { id: "facets" }, facets.map((each) => facetRow(each, most, state)))
      : html("p", { class: "quiet" }, none),
    namedFacets(found, state),
    state.keyphrases.length > 0 && related.length > 0 && [
      html("h2", {}, `Related to ${state.keyphrases.map((key) => `“${labelOf(key)}”`).join(" and ")}`),
      html("div", { id: "related", class: "chips" }, related.map((each) => tag(each, state, "related"))),
    ],
  );
  return panel;
}
