// One hit: its title, the best stretch of its text with the keyphrases marked, and its tags.

import { button, html } from "./dom.js";
import { marker } from "./marks.js";
import { current, refine } from "./state.js";

const SNIPPET = 380;
const LEAD_IN = 60;
const LONGEST_TITLE = 200;
const MOST_READ = 50000;
const MOST_TAGS = 20;
const COMMON = new Set("and are but des for les not that the une was with".split(" "));

export function toggleKey(key) {
  const { keyphrases } = current();
  const others = keyphrases.filter((each) => each !== key);
  refine({ keyphrases: keyphrases.includes(key) ? others : [...others, key] });
}

export function tag({ key, label }, state, place) {
  const pressed = String(state.keyphrases.includes(key));
  const attributes = { class: "chip", "aria-pressed": pressed, "data-focus": `${place} ${key}` };
  return button(label, () => toggleKey(key), attributes);
}

// The strings at a dotted path, through objects, lists and keys that themselves hold dots.
function strings(node, path) {
  if (typeof node === "string") return path || !node.trim() ? [] : [node];
  if (Array.isArray(node)) return node.flatMap((each) => strings(each, path));
  return Object.entries(node ?? {}).flatMap(([key, each]) => {
    if (!path || path === key || key.startsWith(`${path}.`)) return strings(each, "");
    return path.startsWith(`${key}.`) ? strings(each, path.slice(key.length + 1)) : [];
  });
}

// The stretch that shows the most marks, above all those that the reader asked for.
function stretch(text, marks, isAsked) {
  const worth = (start) => {
    const inside = marks.filter((each) => each.start >= start && each.end <= start + SNIPPET);
    const keys = [...new Set(inside.map((each) => each.key))];
    return 100 * keys.filter(isAsked).length + (start ? keys.length : 99);
  };
  const asked = marks.filter((each) => isAsked(each.key)).slice(0, 50);
  const starts = asked.map((each) => Math.max(0, each.start - LEAD_IN));
  const best = starts.reduce((a, b) => (worth(b) > worth(a) ? b : a), 0);
  const atSpace = (at) => {
    const space = text.indexOf(" ", at);
    return space >= 0 && space - at < 30 ? space : at;
  };
  const start = best && atSpace(best);
  return [start, text.length - start < SNIPPET + LEAD_IN ? text.length : atSpace(start + SNIPPET)];
}

function marked(text, marks, [start, end], kindOf) {
  const nodes = [start > 0 && "…"];
  let at = start;
  for (const each of marks.filter((mark) => mark.start >= start && mark.end <= end)) {
    const kind = kindOf(each.key);
    const words = text.slice(each.start, each.end);
    const node = kind === "word" ? html("b", {}, words) : html("mark", { class: kind }, words);
    nodes.push(text.slice(at, each.start), node);
    at = each.end;
  }
  return [...nodes, text.slice(at, end), end < text.length && " …"];
}

export function hitCard(hit, index, state) {
  const values = index.fields.flatMap((field) => strings(hit.source, field));
  const named = index.fields.some((f) => /title|headline|name$/.test(f) && strings(hit.source, f)[0] === values[0]);
  const titled = values.length > 0 && (named || values.length > 1) && values[0].length <= LONGEST_TITLE;
  const title = titled ? values.shift() : "";
  const text = values.join(" · ").slice(0, MOST_READ).replace(/\s+/g, " ").trim();

  const keys = [...new Set([...hit.keyphrases, ...state.keyphrases])];
  const typed = state.q.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  const words = typed.filter((word) => !COMMON.has(word)).slice(0, 20);
  const find = marker([...new Set([...keys, ...words])], index.languages[0]);
  const isAsked = (key) => state.keyphrases.includes(key) || key.split(/[ -]/).some((word) => words.includes(word));
  const kindOf = (key) => (!keys.includes(key) ? "word" : isAsked(key) ? "asked" : null);
  const marks = find(text);

  const tags = hit.keyphrases.slice(0, MOST_TAGS).map((key, at) => tag({ key, label: hit.labels[at] }, state, `hit ${hit.id}`));
  return html(
    "article",
    { class: "hit" },
    html(
      "header",
      {},
      html("h3", { dir: "auto" }, title ? marked(title, find(title), [0, title.length], kindOf) : hit.id),
      title ? html("span", { class: "id", title: hit.id }, hit.id) : null,
    ),
    text ? html("p", { dir: "auto" }, marked(text, marks, stretch(text, marks, isAsked), kindOf)) : null,
    html("div", { class: "chips" }, tags.length ? tags : html("span", { class: "quiet" }, "No keyphrases")),
  );
}
