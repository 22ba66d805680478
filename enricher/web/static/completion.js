// The search box's list of the tags that what has been typed could become, within the filters.

import { call, onIndex } from "./api.js";
import { byId, fill, html, number, pause } from "./dom.js";
import { filterOf } from "./links.js";
import { filtersOf } from "./named.js";
import { remember } from "./tags.js";
import { current, refine } from "./state.js";

const PAUSE = 120;
const KINDS = { theme: "theme", subjects: "subject", people: "person", organizations: "organisation", places: "place" };

const input = byId("q");
const list = byId("completions");
let running = null;
let active = -1;

function highlight(position) {
  active = position;
  [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === active));
  if (active < 0) input.removeAttribute("aria-activedescendant");
  else input.setAttribute("aria-activedescendant", list.children[active].id);
}

// `q` has the typed words before those that the tag completes.
function choose({ field, q, ...tag }) {
  const part = field === "keyphrases" ? "keyphrases" : "filters";
  refine({ view: "search", q, [part]: [...new Set([...current()[part], filterOf(field, tag).key])] });
}

function offer(found) {
  const option = (each, at) =>
    html(
      "li",
      { id: `completion-${at}`, role: "option", click: () => choose(each) },
      html("span", { dir: "auto" }, each.q && html("span", { class: "quiet" }, `${each.q} + `), each.label),
      html("span", { class: "kind" }, KINDS[each.field]),
      html("span", { class: "count" }, number(each.count)),
    );
  remember(found.map((each) => filterOf(each.field, each)));
  fill(list, found.map(option));
  list.hidden = !found.length;
  input.setAttribute("aria-expanded", !list.hidden);
  highlight(-1);
}

export function closeCompletions() {
  running?.abort();
  offer([]);
}

async function complete() {
  running?.abort();
  const { signal } = (running = new AbortController());
  const [prefix, index] = [input.value.trimStart(), byId("index").value];
  if (!prefix || !index) return offer([]);
  await pause(PAUSE);
  try {
    const within = { keyphrases: current().keyphrases, filters: filtersOf(current()) };
    const body = { prefix, ...within, size: 8 };
    offer((await call(onIndex(index, "complete"), body, signal)).completions);
  } catch {
    // Completion is only a help: the search itself will say what is wrong.
    if (!signal.aborted) offer([]);
  }
}

input.addEventListener("input", complete);
input.addEventListener("blur", closeCompletions);
// Or the box would lose the focus, and close the list, before the click lands.
list.addEventListener("mousedown", (event) => event.preventDefault());
input.addEventListener("keydown", (event) => {
  if (list.hidden || event.isComposing) return;
  const stops = list.children.length + 1;
  if (event.key === "ArrowDown") highlight(((active + 2) % stops) - 1);
  else if (event.key === "ArrowUp") highlight(((active + stops) % stops) - 1);
  else if (event.key === "Escape") closeCompletions();
  else if (event.key === "Enter" && active >= 0) list.children[active].click();
  else return;
  event.preventDefault();
});
