// The editor's view: a vocabulary's entries, suggestions, and a preview before every change.

import { call, onIndex } from "./api.js";
import { button, byId, counted, fill, html, number, pause } from "./dom.js";

const VERBS = { block: "Block", merge: "Merge", boost: "Boost", prefer: "Always put first", label: "Label", capitals: "Require the capitals of" };
const INTO = { merge: "into", label: "as" };
const EVERY = 1500;

// The edits that this tab has saved, by index, for Undo.
const saved = new Map();
let view = null;

const worded = ({ kind, phrase, into }) => `${VERBS[kind]} “${phrase}”${into && ` ${INTO[kind]} “${into}”`}`;
const summary = ({ added, removed }) => [...removed.map((each) => `Remove: ${worded(each)}`), ...added.map(worded)].join("; ");
const ask = (route, body) => call(onIndex(view.index, `vocabulary${route}`), body, view.signal);
const row = (text, ...more) => html("li", {}, html("span", {}, text), more);

function report(...content) {
  fill(byId("edit-result"), html("div", { class: "panel" }, content));
  byId("edit-result").focus();
}

async function reporting(work) {
  const { signal } = view;
  try {
    await work();
  } catch (error) {
    if (!signal.aborted) report(html("p", { class: "wrong" }, error.message));
  }
}

function example({ id, title, removed, added }) {
  const chips = (tag, labels) => labels.map((label) => html(tag, { class: "chip" }, label));
  return row(title || id, html("span", { class: "chips" }, chips("del", removed), chips("ins", added)));
}

const preview = (edit) =>
  reporting(async () => {
    report(html("p", {}, "Trying the change on the documents…"));
    const found = await ask("/preview", edit);
    if (!summary(found)) return report(html("p", {}, "The vocabulary is like that already."));
    const effect = `${found.exact ? "" : "About "}${number(found.changed)} of ${counted(found.documents, "document")} would change.`;
    const cancel = button("Cancel", () => fill(byId("edit-result")));
    report(
      html("h2", {}, summary(found)),
      html("p", {}, effect),
      html("ul", { class: "rows" }, found.examples.map(example)),
      view.editable
        ? html("div", { class: "actions" }, button("Save", () => save(edit, false), { class: "primary" }), cancel)
        : html("p", { class: "quiet" }, "To save changes, start the server with --edit, and choose a name that is not a filtered alias."),
    );
  });

const save = (edit, undoing) =>
  reporting(async () => {
    report(html("p", {}, "Saving…"));
    const history = saved.get(view.index);
    if (undoing) history.pop();
    const made = await ask("", edit);
    if (!undoing && summary(made)) history.push(made);
    const last = history.at(-1);
    const undo = last && button("Undo", () => save({ added: last.removed, removed: last.added }, true), { title: summary(last) });
    const progress = html("p", { class: "quiet" }, "Tagging the documents that it reaches…");
    report(html("h2", {}, undoing ? "Undone" : `Saved. ${summary(made)}`), progress, undo);
    while (await showEntries()) await pause(EVERY);
    fill(progress, "The documents are up to date.");
    await showSuggestions();
  });

async function showEntries() {
  const { entries, editable, pending } = await ask("");
  view.editable = editable;
  const remove = (entry) => button("Remove", () => preview({ removed: [entry] }), { "aria-label": `Remove: ${worded(entry)}` });
  showRows("entries", entries.map((each) => row(worded(each), remove(each))), "None yet.");
  return pending;
}

async function showSuggestions() {
  const { suggestions } = await ask("/suggestions");
  const suggestion = ({ evidence, documents, ...entry }) =>
    row(
      [worded(entry), html("small", { class: "quiet" }, evidence)],
      button("Preview", () => preview({ added: [entry] }), { "aria-label": `Preview: ${worded(entry)}` }),
    );
  showRows("suggestions", suggestions.map(suggestion), "Nothing to suggest.");
}

function showRows(id, rows, none) {
  fill(byId(id), rows.length ? html("ul", { class: "rows" }, rows) : html("p", { class: "quiet" }, none));
}

function showFields() {
  const into = INTO[byId("edit-kind").value];
  byId("edit-into-field").hidden = !into;
  byId("edit-into").required = Boolean(into);
  fill(byId("edit-into-name"), into === "as" ? "As" : "Into");
}

export async function showVocabulary(state, signal, chooseIndex) {
  for (const id of ["edit-result", "entries", "suggestions"]) fill(byId(id));
  view = { index: (await chooseIndex()).name, signal };
  if (!saved.has(view.index)) saved.set(view.index, []);
  showFields();
  await Promise.all([showEntries(), showSuggestions()]);
}

byId("edit-kind").addEventListener("change", showFields);
byId("edit-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const [kind, phrase, into] = ["kind", "phrase", "into"].map((name) => byId(`edit-${name}`).value.trim());
  const added = [{ kind, phrase, into: INTO[kind] ? into : "" }];
  if (byId("edit-capitals").checked) added.push({ kind: "capitals", phrase });
  if (view) preview({ added });
});
