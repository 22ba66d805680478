// People, organisations, places, subjects and themes: their chips on a hit, and their facets.

import { button, html, number } from "./dom.js";
import { facetList } from "./facet-list.js";
import { filterOf, TITLES } from "./links.js";
import { current, refine } from "./state.js";
import { once, remember, toggled } from "./tags.js";

const FIELDS = { person: "people", organization: "organizations", place: "places" };
const SHOWN = 8;
const DEEPEST = 12;

// The branches that the reader has opened.
const opened = new Set();

export function filtersOf(state) {
  const pairs = state.filters.map((each) => each.split(/:(.*)/s));
  const grouped = Object.entries(Object.groupBy(pairs, ([field]) => field));
  return Object.fromEntries(grouped.map(([field, own]) => [field, own.map(([, key]) => key ?? "")]));
}

export const togglingFilter = (filter) =>
  once(() => {
    const { view, filters } = current();
    if (view !== "search") refine({ view: "search", q: "", keyphrases: [], filters: [filter] });
    else refine({ filters: toggled(filters, filter) });
  });

function choice(filter, state, attributes, ...more) {
  remember([filter]);
  const pressed = String(state.view === "search" && state.filters.includes(filter.key));
  const content = [html("span", { dir: "auto" }, filter.label), more];
  return button(content, togglingFilter(filter.key), { "aria-pressed": pressed, ...attributes });
}

export const subjectChip = ({ id, label, reason }, state) =>
  choice(filterOf("subjects", { key: id, label }), state, { class: "chip subject", title: reason });

export const themeChip = ({ id, label }, state) =>
  choice(filterOf("theme", { key: id, label }), state, { class: "chip subject theme", title: "Theme" });

export const entityChip = (entity, state) =>
  choice(filterOf(FIELDS[entity.type], entity), state, { class: "chip", title: entity.type });

function row(field, facet, most, state) {
  const attributes = { class: "facet", "data-focus": `${field} ${facet.key}`, "--share": facet.count / most };
  return choice(filterOf(field, facet), state, attributes, " ", html("span", { class: "count" }, number(facet.count)));
}

// A concept with several parents stands under each. A branch is drawn only once it is opened.
function tree(facets, size, state) {
  const most = facets[0].count;
  const childrenOf = (parent) => facets.filter((each) => each.parents.includes(parent.key));
  const chosen = new Set(filtersOf(state).subjects);
  for (const key of chosen) facets.find((each) => each.key === key)?.parents.forEach((parent) => chosen.add(parent));
  const branch = (depth) => (facet) => {
    const children = depth < DEEPEST ? childrenOf(facet) : [];
    const list = html("ul");
    const show = (isOpen) => {
      opened[isOpen ? "add" : "delete"](facet.key);
      toggle.setAttribute("aria-expanded", isOpen);
      list.replaceChildren(...(isOpen ? children.map(branch(depth + 1)) : []));
    };
    const toggle = button("", () => show(!opened.has(facet.key)), {
      class: "twisty",
      "aria-label": `Narrower than ${facet.label}`,
      disabled: !children.length,
    });
    show(opened.has(facet.key) || chosen.has(facet.key));
    return html("li", {}, html("div", {}, toggle, row("subjects", facet, most, state)), list);
  };
  const listed = new Set(facets.map((each) => each.key));
  const roots = facets.filter((each) => !each.parents.some((parent) => listed.has(parent)));
  return html("ul", { class: "tree" }, roots.slice(0, size).map(branch(0)));
}

export function namedFacets(found, state) {
  return Object.entries(TITLES).map(([field, title]) => {
    const facets = found[field] ?? [];
    remember(facets.map((each) => filterOf(field, each)));
    if (!facets.length) return null;
    const flat = (listed, size) => html("ul", {}, listed.slice(0, size).map((each) => html("li", {}, row(field, each, listed[0].count, state))));
    const draw = (listed, size, isSearched) => (field === "subjects" && !isSearched ? tree(listed, size, state) : flat(listed, size));
    return html("section", { id: field }, html("h2", {}, title), facetList(field, facets, SHOWN, draw, found.source));
  });
}
