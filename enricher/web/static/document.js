// One document: its whole text with the tags marked, why it has them, and its other fields.

import { call, onIndex } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { heading, marked, marking } from "./hits.js";
import { entityChip, subjectChip, themeChip } from "./named.js";
import { link } from "./state.js";
import { remember, tag, tagsOf } from "./tags.js";

const LONGEST_VALUE = 500;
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

export async function showDocument(state, signal, chooseIndex) {
  fill(byId("document-view"));
  const index = await chooseIndex();
  const found = await call(onIndex(index.name, "document"), { id: state.id, index: state.within || null }, signal);
  remember(tagsOf(found));
  const find = marking(found, index, state);
  const title = html("h1", { dir: "auto", tabindex: -1 }, heading(found, find));
  const subject = (each) => html("li", {}, subjectChip(each, state), html("p", { class: "quiet" }, each.reason));
  const panel = (name, content) => html("section", { class: "panel" }, html("h2", {}, name), content);
  fill(
    byId("document-view"),
    link("← Results", { view: "search" }),
    html(
      "div",
      { class: "document" },
      html("article", { class: "panel" }, title, found.passages.map((each) => html("p", { dir: "auto" }, marked(each, find(each))))),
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
  title.focus({ preventScroll: true });
}
