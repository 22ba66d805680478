// One preview of an editor's changes, and one save.

import { lines, worded } from "./draft.js";
import { button, byId, counted, fill, html, number } from "./dom.js";
import { TITLES } from "./links.js";

let previewing = null;

const list = (texts) => html("ul", { class: "changes" }, texts.map((each) => html("li", {}, each)));
const actions = (...buttons) => html("div", { class: "actions" }, buttons);

function report(...content) {
  fill(byId("edit-result"), html("div", { class: "panel" }, content));
  byId("edit-result").focus({ preventScroll: true });
  byId("edit-result").scrollIntoView({ block: "start" });
}

// A preview holds only for the changes that it was made for.
export function dropPreview() {
  if (!previewing) return;
  previewing.abort();
  previewing = null;
  fill(byId("edit-result"));
}

function example({ id, title, removed, added }) {
  const chips = (tag, labels) => labels.map((label) => html(tag, { class: "chip" }, label));
  return html("li", {}, html("span", {}, title || id), html("span", { class: "chips" }, chips("del", removed), chips("ins", added)));
}

function countsTable({ counts, exact }) {
  const figure = (text) => html("td", { class: "figure" }, text);
  const row = ({ field, label, new_label, before, after }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row", dir: "auto" }, label, new_label !== label && ` → ${new_label}`),
      html("td", { class: "quiet" }, TITLES[field]),
      figure(number(before)),
      figure(`${exact || !after ? "" : "about "}${number(after)}`),
    );
  const head = ["Tag", "Among", "Before", "After"].map((each, at) => html("th", { scope: "col", class: at > 1 && "figure" }, each));
  const table = html("table", { id: "counts" }, html("thead", {}, html("tr", {}, head)), html("tbody", {}, counts.map(row)));
  return counts.length > 0 && html("div", { class: "scrolling", tabindex: 0, role: "group", "aria-label": "Documents before and after" }, table);
}

// The marked changes, each with a way to take it out, since one can be why all were refused.
function marked(editor) {
  const { draft } = editor;
  const row = (prefix) => (entry) => {
    const drop = () => {
      draft.drop((each) => each === entry);
      if (draft.size) preview(editor, draft.body());
      else fill(byId("edit-result"));
    };
    return html("li", {}, html("span", {}, prefix, worded(entry)), button("Leave out", drop, { "aria-label": `Leave out: ${worded(entry)}` }));
  };
  return html("ul", { class: "rows" }, draft.removed.map(row("Remove: ")), draft.added.map(row("")));
}

function conflict(editor, body, error) {
  const { draft } = editor;
  const settle = (isMine) => async () => {
    try {
      const { edits } = await editor.ask("vocabulary/history");
      const theirs = edits.filter((each) => each.number > body.revision).flatMap((each) => [...each.added, ...each.removed]);
      const lower = (text) => text.toLowerCase();
      const clashes = (mine) =>
        theirs.some(({ kind, phrase, into }) => lower(phrase) === lower(mine.phrase) || (kind === "merge" && mine.kind === "block" && lower(into) === lower(mine.phrase)));
      // An entry that they have changed is no longer there to remove.
      const [added, removed] = [body.added.filter((each) => isMine || !clashes(each)), body.removed.filter((each) => !clashes(each))];
      draft.change({ added, removed, revision: edits[0]?.number ?? 0 });
      if (draft.size) return await preview(editor, draft.body());
      report(html("p", {}, "Their edit stays, and you have no other changes."));
      await editor.reload();
    } catch (thrown) {
      refused(editor, body, thrown);
    }
  };
  report(
    html("h2", {}, "This conflicts with another edit"),
    html("p", { class: "wrong" }, error.message),
    html("p", {}, "Yours:"),
    list(lines(body)),
    actions(button("Keep theirs", settle(false)), button("Go on with mine", settle(true))),
  );
}

function refused(editor, body, error) {
  if (error.name === "AbortError") return;
  if (error.code === "stale_edit" && !body.undo) return conflict(editor, body, error);
  const isWrong = ["invalid_request", "stale_edit"].includes(error.code);
  const remedy = isWrong ? !body.undo && marked(editor) : actions(button("Try again", () => preview(editor, body)));
  report(html("h2", {}, isWrong ? "That cannot be saved" : "That did not work"), html("p", { class: "wrong" }, error.message), remedy);
}

export async function preview(editor, body) {
  dropPreview();
  const own = (previewing = new AbortController());
  report(html("p", {}, "Trying the changes on the documents…"));
  try {
    const found = await editor.ask("vocabulary/preview", body, own.signal);
    if (!lines(found).length) return report(html("p", {}, "The vocabulary is like that already."));
    const effect = `${found.exact ? "" : "About "}${number(found.changed)} of ${counted(found.documents, "document")} would change.`;
    report(
      html("h2", {}, effect),
      actions(
        editor.editable ? button("Save", () => save(editor, body), { class: "primary" }) : html("span", { class: "quiet" }, "This cannot be saved here."),
        button("Go on editing", dropPreview),
      ),
      list(lines(found)),
      countsTable(found),
      found.examples.length > 0 && [html("h3", {}, "For example"), html("ul", { class: "rows" }, found.examples.map(example))],
    );
  } catch (error) {
    refused(editor, body, error);
  }
}

async function save(editor, body) {
  const { draft } = editor;
  previewing = null;
  report(html("p", {}, "Saving…"));
  // Only these leave the draft: the editor may mark others while the answer is on its way.
  const sent = new Set(body.undo ? [] : [...body.added, ...body.removed, ...draft.added]);
  let made;
  try {
    // It goes on if the editor leaves the view, or the draft would keep what has been saved.
    made = await editor.send(body);
  } catch (error) {
    return refused(editor, body, error);
  }
  draft.drop((each) => sent.has(each));
  if (!draft.size) draft.change({ revision: made.revision });
  const undo = !body.undo && lines(made).length > 0 && button("Undo", () => save(editor, { undo: [made.revision] }));
  report(html("h2", {}, body.undo ? "Taken back" : "Saved"), list(lines(made)), actions(undo));
  editor.saved();
}
