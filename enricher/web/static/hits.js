// One hit: its title, the best stretch of its text with the keyphrases marked, and its tags.

import { html } from "./dom.js";
import { opening } from "./links.js";
import { marker } from "./marks.js";
import { subjectChip, themeChip } from "./named.js";
import { link } from "./state.js";
import { chosenKeys, tag, tagsOf } from "./tags.js";

const SNIPPET = 380;
const LEAD_IN = 60;
const OPENING = 70;
const MOST_TAGS = 20;
const MOST_WORDS = 20;
const COMMON = new Set(
  "a an and are as at be by but de des du en et for in is it la le les not of on or that the to un une was with".split(" "),
);

function atSpace(text, at) {
  const space = text.indexOf(" ", at);
  return space >= 0 && space - at < 30 ? space : at;
}

// The stretch that shows the most marks, above all those that the reader asked for.
function stretch(text, marks) {
  const worth = (start) => {
    const inside = marks.filter((each) => each.start >= start && each.end <= start + SNIPPET);
    const distinct = (test) => new Set(inside.filter(test).map((each) => each.key)).size;
    return 1000 * distinct((each) => each.asked) + 100 * distinct((each) => each.added) + (start ? distinct(Boolean) : 99);
  };
  const first = (test) => marks.filter(test).slice(0, 50);
  const wanted = [...first((each) => each.asked), ...first((each) => each.added)];
  const best = wanted.map((each) => Math.max(0, each.start - LEAD_IN)).reduce((a, b) => (worth(b) > worth(a) ? b : a), 0);
  const start = best && atSpace(text, best);
  return [start, text.length - start < SNIPPET + LEAD_IN ? text.length : atSpace(text, start + SNIPPET)];
}

export function marked(text, marks, [start, end] = [0, text.length]) {
  const nodes = [start > 0 && "…"];
  let at = start;
  for (const each of marks.filter((mark) => mark.start >= start && mark.end <= end)) {
    const kind = each.asked ? "asked" : each.added && "added";
    const title = kind === "added" && "Added by expansion";
    nodes.push(text.slice(at, each.start), html(each.isTag ? "mark" : "b", { class: kind, title }, text.slice(each.start, each.end)));
    at = each.end;
  }
  return [...nodes, text.slice(at, end), end < text.length && " …"];
}

// Returns a function from a text to its marks: the hit's tags, the query's words, and added `terms`.
export function marking(hit, index, state, terms = []) {
  const chosen = chosenKeys(state);
  const keys = [...hit.keyphrases, ...chosen];
  const typed = state.q.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const telling = typed.filter((word) => !COMMON.has(word));
  const words = (telling.length ? telling : typed).slice(0, MOST_WORDS);
  const find = marker([...new Set([...keys, ...words, ...terms])], index.languages[0]);
  const [findWords, findTerms] = [words, terms].map((each) => marker(each, index.languages[0]));
  return (text) =>
    find(text).map((mark) => {
      const written = text.slice(mark.start, mark.end);
      const asked = chosen.includes(mark.key) || findWords(written).length > 0;
      return { ...mark, asked, added: findTerms(written).length > 0, isTag: keys.includes(mark.key) };
    });
}

export function heading(hit, find) {
  const text = hit.title || hit.passages[0] || hit.id;
  const end = hit.title ? text.length : Math.min(text.length, atSpace(text, OPENING));
  return marked(text, find(text.slice(0, end)), [0, end]);
}

export function hitCard(hit, index, state, terms) {
  // Every hit holds some added word, but only an added hit is here because of them.
  const find = marking(hit, index, state, hit.added ? terms : []);
  const text = hit.passages.join(" · ").replace(/([.!?:][”"’)]?) ·/g, "$1");
  const marks = find(text);
  const tags = tagsOf(hit).slice(0, MOST_TAGS).map((each) => tag(each, state, `hit ${hit.id}`));
  return html(
    "article",
    { class: "hit" },
    html(
      "header",
      {},
      html("h3", { dir: "auto" }, link(heading(hit, find), opening(hit, index.name), { "data-focus": `open ${hit.id}` })),
      hit.added && html("span", { class: "badge" }, "Added by expansion"),
      html("span", { class: "id", title: hit.id }, hit.id),
    ),
    text ? html("p", { dir: "auto" }, marked(text, marks, stretch(text, marks))) : null,
    html("div", { class: "chips" }, hit.theme && themeChip(hit.theme, state), hit.subjects?.map((each) => subjectChip(each, state)), tags.length ? tags : html("span", { class: "quiet" }, "No keyphrases")),
  );
}
