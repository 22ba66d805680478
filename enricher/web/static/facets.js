// The side column: the result set's keyphrases, and those related to the last one chosen.

import { button, html, number } from "./dom.js";
import { facetList } from "./facet-list.js";
import { namedFacets } from "./named.js";
import { go } from "./state.js";
import { chosenKeys, labelOf, remember, tag, toggling } from "./tags.js";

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
  const { facets, related, source } = found;
  // Fewer, where names, subjects or themes follow.
  const shown = found.people || found.subjects?.length || found.theme?.length ? 10 : 20;
  const draw = (listed, size) => {
    remember(listed);
    const most = Math.max(...listed.map((each) => each.count));
    return html("ul", { id: "facets" }, listed.slice(0, size).map((each) => facetRow(each, most, state)));
  };
  const none = isNarrowed(state) && state.distinctive ? "Nothing stands out here." : "None here yet.";
  const panel = html(
    "details",
    { class: "panel", open: !narrow.matches || openWhenNarrow },
    html("summary", { click: () => (openWhenNarrow = !panel.open) }, "Keyphrases"),
    isNarrowed(state) && !state.cluster && orders(state),
    facets.length ? facetList("keyphrases", facets, shown, draw, source) : html("p", { class: "quiet" }, none),
    namedFacets(found, state),
    state.keyphrases.length > 0 && related.length > 0 && [
      html("h2", {}, `Related to ${state.keyphrases.map((key) => `“${labelOf(key)}”`).join(" and ")}`),
      html("div", { id: "related", class: "chips" }, related.map((each) => tag(each, state, "related"))),
    ],
  );
  return panel;
}
