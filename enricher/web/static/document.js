// One document: its original text with the tags marked, why it has them, and the documents like it.

import { call, onIndex } from "./api.js";
import { byId, fill, fillLater, html } from "./dom.js";
import { heading, marked, marking } from "./hits.js";
import { documentLink } from "./links.js";
import { entityChip, subjectChip, themeChip } from "./named.js";
import { link } from "./state.js";
import { labelOf, remember, tag, tagsOf } from "./tags.js";

const LONGEST_VALUE = 500;
const SIMILAR = 5;
const SHARED = 6;
const OUTDATED = "It would not get this tag now: its text, the profile or the tagger has changed since.";

// Each value under its dotted path.
function* leaves(node, path) {
  const isObject = node !== null && typeof node === "object" && !Array.isArray(node);
  if (!isObject) return yield [path, node];
  for (const [name, each] of Object.entries(node)) yield* leaves(each, path ? `${path}.${name}` : name);
}

function value(content) {
  if (typeof content === "string" && /^https?:\/\/\S+$/i.test(content)) {
    return html("a", { href: content, rel: "noopener noreferrer" }, content);
  }
  const text = [content].flat().map((each) => (typeof each === "string" ? each : JSON.stringify(each))).join(", ");
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

function otherFields(found, index) {
  const isShown = (path) => [...index.fields, ...index.written].some((name) => `${path}.`.startsWith(`${name}.`));
  const rows = [["id", found.id], ["index", found.index], ...leaves(found.source, "")].filter(([path]) => !isShown(path));
  return html("dl", { class: "fields" }, rows.map(([path, content]) => [html("dt", {}, path), html("dd", {}, value(content))]));
}

function reasons(found, state) {
  const why = ({ key }) => found.reasons.find((each) => each.key === key)?.why ?? OUTDATED;
  const rows = tagsOf(found).map((each) => html("li", {}, tag(each, state, "tag"), html("p", { class: "quiet" }, why(each))));
  return rows.length ? html("ul", { class: "reasons" }, rows) : html("p", { class: "quiet" }, "It has no keyphrases yet.");
}

// The server marks the keyphrases, in whatever form they have. The query's words are found here.
function runs(paragraph, find) {
  return paragraph.flatMap(({ text, key }) => {
    const asked = find(text);
    return key ? html("mark", { class: asked.length > 0 && "asked", title: labelOf(key) }, text) : marked(text, asked);
  });
}

function text(found, index, state) {
  const find = marking({ keyphrases: [] }, index, state);
  const words = (each) => find(each).map((mark) => ({ ...mark, isTag: false }));
  const paragraphs = found.text.flatMap((each) => each.paragraphs);
  // The first value is the title if the tagger took it for one.
  const isTitled = found.title && found.text[0]?.paragraphs.length === 1;
  const title = isTitled ? runs(paragraphs.shift(), words) : heading(found, () => []);
  const stored = found.text.filter((each) => each.markup);
  return [
    html("h1", { dir: "auto", tabindex: -1 }, title),
    paragraphs.map((each) => html("p", { dir: "auto" }, runs(each, words))),
    stored.length > 0 && html("details", {}, html("summary", { class: "quiet" }, "As it is stored, with its markup"), stored.map((each) => html("pre", {}, each.markup))),
  ];
}

function similarList(hits, index) {
  const shared = (hit) => [...new Set(hit.shares.map((each) => each.label))].slice(0, SHARED).join(", ");
  const row = (hit) => html("li", {}, documentLink(hit, index.name), html("p", { class: "quiet", dir: "auto" }, `Shares ${shared(hit)}`));
  return hits.length ? html("ul", {}, hits.map(row)) : html("p", { class: "quiet" }, "No other document is like it.");
}

export async function showDocument(state, signal, chooseIndex, isRetry) {
  if (!isRetry) fill(byId("document-view"));
  const index = await chooseIndex();
  const ask = (route, body) => call(onIndex(index.name, route), { id: state.id, index: state.within || null, ...body }, signal);
  const found = await ask("document");
  remember(tagsOf(found));
  const [title, ...body] = text(found, index, state);
  const similar = html("div", {}, html("p", { class: "quiet" }, "Looking…"));
  const subject = (each) => html("li", {}, subjectChip(each, state), html("p", { class: "quiet" }, each.reason));
  const panel = (name, content) => html("section", { class: "panel" }, html("h2", {}, name), content);
  fill(
    byId("document-view"),
    link("← Results", { view: "search" }),
    html(
      "div",
      { class: "document" },
      html("div", {}, html("article", { class: "panel" }, title, body), html("section", { id: "similar", class: "panel" }, html("h2", {}, "Similar documents"), similar)),
      html(
        "aside",
        {},
        found.theme && panel("Theme", html("div", { class: "chips" }, themeChip(found.theme, state))),
        found.subjects?.length > 0 && panel("Subjects", html("ul", { class: "reasons" }, found.subjects.map(subject))),
        found.entities?.length > 0 && panel("Names", html("div", { class: "chips" }, found.entities.map((each) => entityChip(each, state)))),
        panel("Why these keyphrases", reasons(found, state)),
        panel("Fields", otherFields(found, index)),
      ),
    ),
  );
  document.title = `${title.textContent} · Keyphrase enricher`;
  if (!isRetry) title.focus({ preventScroll: true });
  await fillLater(similar, ask("similar", { size: SIMILAR }).then(({ hits }) => similarList(hits, index)));
}
