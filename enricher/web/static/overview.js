// What a collection is about: its themes, what is rising, and its commonest tags.

import { call, onIndex } from "./api.js";
import { button, byId, counted, fill, fillLater, html, keepingFocus, notice, number, option, percent } from "./dom.js";
import { documentLink, tagLink, TITLES } from "./links.js";
import { showForm } from "./search.js";
import { amend, go, link, restoreScroll } from "./state.js";

// How many bars a chart has at first, and how many themes are described.
const BARS = 10;
const MOST_BARS = 40;
const THEMES = 6;
const CHIEF_SUBJECTS = 4;
const RISING = 6;
const COMMONEST = ["subjects", "keyphrases", "people", "organizations", "places"];
const PERIODS = { year: { year: "numeric" }, quarter: { year: "numeric", month: "short" }, month: { year: "numeric", month: "short" } };

// The lists that the reader has asked to see whole, so that they are when the reader comes back.
const opened = new Set();

const section = (id, title, ...content) => html("section", { id, "aria-label": title }, html("h2", {}, title), content);

// Shows the first few of some items, with a button for the rest.
function foldable(name, items, few, draw, more) {
  const node = html("div");
  const show = () => {
    const isOpen = opened.has(name);
    const toggle = () => {
      opened[isOpen ? "delete" : "add"](name);
      keepingFocus(show, node);
    };
    const attributes = { class: "link", "aria-expanded": String(isOpen), "data-focus": `fold ${name}` };
    fill(node, draw(isOpen ? items : items.slice(0, few)), items.length > few && button(isOpen ? "Show fewer" : more, toggle, attributes));
  };
  show();
  return node;
}

function bars(field, facets, few, { charts, contents }) {
  const draw = (shown) => charts.barChart(shown.map((each) => ({ ...each, link: tagLink(field, each) })), contents.documents);
  return foldable(`bars ${field}`, facets, few, draw, `More ${TITLES[field].toLowerCase()}`);
}

function themes(found, view) {
  const card = (theme) =>
    html(
      "article",
      { class: "panel theme" },
      html("header", {}, html("h3", {}, tagLink("theme", theme)), html("span", { class: "count" }, counted(theme.count, "document"))),
      html("div", { class: "chips" }, theme.subjects.slice(0, CHIEF_SUBJECTS).map((each) =>
        tagLink("subjects", { key: each.id, label: each.label }, { class: "chip" }, [`theme:${theme.key}`]))),
      html("ul", {}, theme.examples.map((each) => html("li", {}, documentLink(each, view.index)))),
    );
  const listed = found.map((each) => ({ ...each, key: each.id }));
  const cards = (shown) => html("div", { class: "cards" }, shown.map(card));
  return listed.length > 0 && section("themes", "Themes", html(
    "div",
    { class: "themes" },
    html("div", { class: "panel" }, html("h3", {}, "By size"), bars("theme", listed, 16, view)),
    foldable("themes", listed, THEMES, cards, `Describe all ${listed.length} themes`),
  ));
}

async function rising(dateField, view) {
  const fields = view.contents.tag_fields.filter((each) => ["theme", "subjects", "keyphrases"].includes(each)).reverse();
  const answers = await Promise.all(fields.map((field) => view.ask("trends", { field, date_field: dateField, size: RISING })));
  const [{ period, periods }] = answers;
  const format = new Intl.DateTimeFormat("en", { timeZone: "UTC", ...(PERIODS[period] ?? { dateStyle: "medium" }) });
  const nameOf = ({ start }) => format.format(new Date(start));
  // Each field's steepest comes before any field's second. A subject and its key are one rise.
  const ranked = answers.flatMap(({ field, rose, periods }) => rose.map((each, rank) => ({ ...each, field, periods, rank })));
  const distinct = Map.groupBy(ranked.sort((a, b) => a.rank - b.rank), (each) => each.label.toLowerCase());
  const card = ([trend]) => {
    const link = tagLink(trend.field, trend);
    return html(
      "article",
      { class: "panel trend" },
      html("h3", {}, link),
      html("p", { class: "quiet" }, `${percent(trend.after)} of documents since ${nameOf({ start: trend.since })}, up from ${percent(trend.before)}`),
      view.charts.periodChart({ ...trend, link }, trend.periods, nameOf),
    );
  };
  if (distinct.size) return html("div", { class: "cards" }, [...distinct.values()].slice(0, RISING).map(card));
  const span = periods.length ? ` from ${nameOf(periods[0])} to ${nameOf(periods.at(-1))}` : "";
  return html("p", { class: "quiet" }, `Nothing has risen beyond chance${span}.`);
}

function dateChoice(names, chosen) {
  const select = html("select", { change: () => go({ date: select.value }), "data-focus": "date" }, names.map((each) => option(each)));
  select.value = chosen;
  return names.length > 1 && html("label", { class: "choice" }, "By the date in", select);
}

async function commonest(view) {
  const fields = COMMONEST.filter((each) => view.contents.tag_fields.includes(each));
  const answers = await Promise.all(fields.map((field) => view.ask("facets", { field, size: MOST_BARS })));
  const panel = ({ facets }, at) =>
    facets.length > 0 && html("div", { id: `commonest-${fields[at]}`, class: "panel" }, html("h3", {}, TITLES[fields[at]]), bars(fields[at], facets, BARS, view));
  return answers.some((each) => each.facets.length) && section("commonest", "Commonest", html("div", { class: "cards" }, answers.map(panel)));
}

function introduction({ index, contents: { documents, tagged, tag_fields } }, themeCount) {
  const facts = [themeCount > 0 && ` in ${counted(themeCount, "theme")}`, tagged < documents && `, of which ${number(tagged)} have been tagged so far`];
  const all = link(counted(documents, "document"), { view: "search" });
  return [
    html("header", {}, html("h1", {}, index), html("p", { class: "lead" }, all, facts)),
    !documents && notice("This index is empty", "Documents appear here as soon as they are indexed."),
    documents > 0 && !tag_fields.includes("theme") && html("p", { class: "quiet" }, `It has no themes. To look for some, run: enricher learn ${index}`),
  ];
}

export async function showOverview(state, signal, chooseIndex, isRetry) {
  amend({ q: "", keyphrases: [], filters: [], inside: [], cluster: "", page: 1 });
  if (!isRetry) {
    showForm({ ...state, q: "" });
    if (byId("overview-view").dataset.index !== state.index) fill(byId("overview-view"));
  }
  const { name: index } = await chooseIndex();
  byId("search-form").hidden = false;
  const ask = (route, body) => call(onIndex(index, route), body, signal);
  // The library is fetched only by those who come to this view.
  const [contents, charts] = await Promise.all([ask("contents"), import("./charts.js")]);
  const view = { index, ask, contents, charts };
  const dateField = contents.date_fields.find((each) => each === state.date) ?? contents.date_fields[0];
  const trends = html("div", {}, html("p", { class: "quiet" }, "Counting…"));
  const [described, common] = await Promise.all([contents.tag_fields.includes("theme") ? ask("themes", {}) : { themes: [] }, commonest(view)]);
  byId("overview-view").dataset.index = index;
  keepingFocus(() => fill(
    byId("overview-view"),
    introduction(view, described.themes.length),
    themes(described.themes, view),
    common,
    dateField && section("rising", "Rising", dateChoice(contents.date_fields, dateField), trends),
  ), byId("content"));
  if (!isRetry) restoreScroll();
  // It takes longest, so the rest does not wait for it.
  if (dateField) await fillLater(trends, rising(dateField, view));
}
