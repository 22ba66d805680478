// One field's facets, with a button for more of them and a box to search them all.

import { button, fill, html, keepingFocus, pause } from "./dom.js";
import { TITLES } from "./links.js";

// The most values that the API lists.
export const MOST_VALUES = 1000;
const FROM_A_SEARCH = 20;
const MORE = 20;
const PAUSE = 150;

// The values in which words start as the typed ones do. Those that fit only the last words are not.
export async function valuesLike(ask, field, prefix, size) {
  const { completions } = await ask("complete", { prefix, fields: [field], size });
  return completions.filter((each) => !each.q);
}

// `draw(facets, size, isSearched)` makes the list. Without a `source`, these facets are all there is.
export function facetList(field, facets, size, draw, source) {
  const [list, problem] = [html("div"), html("p", { class: "wrong", role: "alert" })];
  const name = TITLES[field].toLowerCase();
  let turn = 0;
  const load = async () => {
    const [mine, typed] = [++turn, box.value.trim()];
    if (typed) await pause(PAUSE);
    if (mine !== turn) return;
    try {
      const found = await source(field, typed, size + 1);
      if (mine === turn) keepingFocus(() => show(found, typed), box);
    } catch (error) {
      if (mine === turn && error.name !== "AbortError") fill(problem, error.message);
    }
  };
  const show = (found, typed) => {
    fill(list, found.length ? draw(found, size, Boolean(typed)) : html("p", { class: "quiet" }, "None matches."));
    fill(problem);
    const hadFocus = document.activeElement === more;
    more.hidden = list.querySelectorAll(".facet").length >= found.length || size >= MOST_VALUES - 1;
    if (!typed && field === "subjects") more.hidden ||= list.firstChild.children.length < size;
    if (more.hidden && hadFocus) [...list.querySelectorAll(".facet")].at(-1)?.focus();
  };
  const showMore = () => {
    size = Math.min(size + Math.max(MORE, size), MOST_VALUES - 1);
    load();
  };
  const showBox = () => {
    [box.hidden, find.hidden] = [false, true];
    box.focus();
  };
  const box = html("input", { type: "search", hidden: true, maxlength: 100, placeholder: `Find ${name}`, "aria-label": `Find ${name}`, input: load });
  const more = button("More", showMore, { class: "link", "aria-label": `More ${name}` });
  const find = button("Find", showBox, { class: "link", "aria-label": `Find among the ${name}` });
  show(facets, "");
  // A list that the search filled to its end may go on.
  more.hidden &&= facets.length !== FROM_A_SEARCH;
  return source ? [box, list, problem, html("div", { class: "list-actions" }, more, find)] : list;
}
