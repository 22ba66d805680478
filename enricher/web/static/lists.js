// The editor's other tabs: the suggestions, the vocabulary's entries and its history.
// Each returns what `tagTable` does.

import { button, counted, fill, html, keepingFocus, number } from "./dom.js";
import { lines, worded } from "./draft.js";
import { tagLink } from "./links.js";
import { preview } from "./review.js";

const PAGE = 100;
const MOST_LINES = 8;

const isSame = (a) => (b) => a.kind === b.kind && a.phrase === b.phrase && a.into === b.into;

// A list of what `read` finds, a page at a time. `words` gives the text that its search looks in.
function searchable(name, none, read, words, row) {
  let [items, size] = [[], PAGE];
  const list = html("div", { id: name, tabindex: -1 });
  const draw = () => {
    const typed = search.value.trim().toLowerCase();
    const matching = items.filter((each) => words(each).toLowerCase().includes(typed));
    const showMore = () => {
      size += PAGE;
      draw();
    };
    keepingFocus(() => fill(
      list,
      matching.length ? html("ul", { class: "rows" }, matching.slice(0, size).map(row)) : html("p", { class: "quiet" }, typed ? "Nothing matches." : none),
      matching.length > size && button(`Show more of the ${number(matching.length)}`, showMore, { "data-focus": "more" }),
    ), list);
  };
  const search = html("input", { type: "search", placeholder: `Search the ${name}`, "aria-label": `Search the ${name}`, input: draw });
  const load = async () => {
    items = await read();
    draw();
  };
  return { node: [html("div", { class: "table-tools" }, search), list], load, mark: draw };
}

// A button that puts an entry into a part of the draft, or takes it out again.
function marking(draft, part, entry, text) {
  const isMarked = draft[part].some(isSame(entry));
  const label = isMarked ? "Unmark" : text;
  const toggle = () => (isMarked ? draft.drop(isSame(entry)) : draft.add([entry], part));
  return { isMarked, node: button(label, toggle, { "aria-label": `${label}: ${worded(entry)}`, "data-focus": `mark ${worded(entry)}` }) };
}

export function entryList(editor) {
  const row = (entry) => {
    const { isMarked, node } = marking(editor.draft, "removed", entry, "Remove");
    return html("li", { class: isMarked && "marked ending" }, html("span", {}, worded(entry)), node);
  };
  return searchable("entries", "None yet.", async () => (await editor.ask("vocabulary")).entries, worded, row);
}

export function suggestionList(editor) {
  const read = async () => {
    const [{ suggestions }, { dismissed }] = await Promise.all([editor.ask("vocabulary/suggestions"), editor.ask("vocabulary/history")]);
    return (listed = [...suggestions, ...dismissed.map((each) => ({ ...each, isDismissed: true }))]);
  };
  let listed = [];
  // The row stays where it is, so that a slip is mended with the same key.
  const dismissing = (suggestion) => () =>
    editor.trying(async () => {
      const { kind, phrase, into, isDismissed } = suggestion;
      await editor.send({ [isDismissed ? "restored" : "dismissed"]: [{ kind, phrase, into }] });
      listed.find(isSame(suggestion)).isDismissed = !isDismissed;
      editor.draft.drop(isSame(suggestion));
    });
  const row = (suggestion) => {
    const { kind, phrase, into, evidence, isDismissed } = suggestion;
    const { isMarked, node } = marking(editor.draft, "added", { kind, phrase, into }, "Accept");
    const see = [phrase, into].filter(Boolean).map((key) => [" ", tagLink("keyphrases", { key, label: key }, { class: "chip" })]);
    const label = isDismissed ? "Bring back" : "Dismiss";
    const attributes = { disabled: !editor.editable, "aria-label": `${label}: ${worded(suggestion)}`, "data-focus": `dismiss ${worded(suggestion)}` };
    return html(
      "li",
      { class: isDismissed ? "ending" : isMarked && "marked" },
      html("div", {}, html("span", {}, worded(suggestion)), html("small", { class: "quiet" }, isDismissed ? "Dismissed." : [evidence, see])),
      html("div", { class: "actions" }, !isDismissed && node, button(label, dismissing(suggestion), attributes)),
    );
  };
  return searchable("suggestions", "Nothing to suggest.", read, worded, row);
}

export function historyList(editor) {
  const row = (edit) => {
    const all = lines(edit).map((each) => html("span", { class: "line" }, each));
    const rest = all.length > MOST_LINES && html("details", {}, html("summary", {}, `and ${counted(all.length - MOST_LINES, "other")}`), all.slice(MOST_LINES));
    const time = html("time", { datetime: edit.time }, new Date(edit.time).toLocaleString("en", { dateStyle: "medium", timeStyle: "medium" }));
    const takeBack = button("Take back", () => preview(editor, { undo: [edit.number] }), { "aria-label": `Take back edit ${edit.number}` });
    return html(
      "li",
      { class: edit.undone && "ending" },
      html("div", {}, html("small", { class: "quiet" }, `Edit ${edit.number} · `, time, edit.undoes.length > 0 && ` · takes back ${edit.undoes.join(", ")}`), all.slice(0, MOST_LINES), rest),
      edit.undone ? html("small", { class: "quiet" }, "Taken back") : takeBack,
    );
  };
  const read = async () => (await editor.ask("vocabulary/history")).edits;
  return searchable("history", "No edits to show.", read, (each) => lines(each).join("\n"), row);
}
