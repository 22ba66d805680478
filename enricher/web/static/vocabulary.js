// The editor's view: its tabs, the form for any phrase, and whether the documents have the saved edits.

import { call, onIndex } from "./api.js";
import { button, byId, counted, fill, html, keepingFocus } from "./dom.js";
import { Draft, INTO } from "./draft.js";
import { keepReading, warn } from "./freshness.js";
import { TITLES } from "./links.js";
import { entryList, historyList, suggestionList } from "./lists.js";
import { dropPreview, preview } from "./review.js";
import { current, link } from "./state.js";
import { tagTable } from "./table.js";

const LISTS = { suggestions: ["Suggestions", suggestionList], entries: ["Entries", entryList], history: ["History", historyList] };
// The vocabulary is read this often while an edit is being applied, and otherwise every fifth time.
const EVERY = 2000;
const AT_REST = 5;
const READ_ONLY =
  "You can try changes here, but not save them. To save, start the server with --edit, and choose a name that is not a filtered alias.";

const drafts = new Map();
let editor = null;

function showDraft() {
  const { draft } = editor;
  const discard = () => (draft.size < 2 || confirm(`Discard ${counted(draft.size, "change")}?`)) && draft.drop(() => true);
  keepingFocus(() => fill(byId("draft"), draft.size > 0 && [
    html("span", {}, `${counted(draft.size, "change")} not saved`),
    button("Preview", () => preview(editor, draft.body()), { class: "primary", "data-focus": "preview" }),
    button("Discard", discard, { "data-focus": "discard" }),
  ]), byId("editor-tab"));
}

function showProgress({ pending, waiting }, wasPending) {
  const working = waiting ? `Waiting. ${waiting}` : "Tagging the documents that the saved edits reach…";
  const text = pending ? working : "The documents are up to date.";
  if ((pending || wasPending) && byId("edit-progress").textContent !== text) fill(byId("edit-progress"), html("p", { class: "remark" }, text));
}

// Returns what the tabs and the review work with.
function editorFor(index, signal, status) {
  if (!drafts.has(index)) drafts.set(index, new Draft(index));
  let [isOld, turn] = [false, 0];
  const made = {
    index,
    draft: drafts.get(index),
    editable: status.editable,
    ask: (route, body, own) => call(onIndex(index, route), body, own ? AbortSignal.any([signal, own]) : signal),
    send: (body) => call(onIndex(index, "vocabulary"), body, new AbortController().signal),
    reload: () => made.tab.load(),
    // What fails is said, and the tab is read again once the server answers.
    trying: (work) =>
      work().catch((error) => {
        isOld = true;
        if (!signal.aborted) warn(error.message);
      }),
    saved() {
      // A look that began before the save must not say that all is done.
      status = { ...status, pending: true, waiting: null };
      isOld = true;
      if (!signal.aborted) showProgress(status);
    },
    async follow(hadFailed) {
      if (++turn % AT_REST && !(status.pending || isOld || hadFailed)) return;
      const before = status;
      const now = await made.ask("vocabulary");
      if (status !== before) return;
      [status, made.editable] = [now, now.editable];
      isOld ||= hadFailed || now.revision !== before.revision || now.pending !== before.pending;
      if (isOld && !made.tab.isBusy?.()) {
        await made.reload();
        isOld = false;
      }
      showProgress(status, before.pending);
      fill(byId("outdated"));
    },
  };
  return made;
}

export async function showVocabulary(state, signal, chooseIndex) {
  dropPreview();
  editor = null;
  for (const id of ["edit-result", "edit-progress", "read-only", "draft"]) fill(byId(id));
  let index, status, contents;
  try {
    ({ name: index } = await chooseIndex());
    [status, contents] = await Promise.all(["vocabulary", "contents"].map((route) => call(onIndex(index, route), null, signal)));
  } finally {
    if (!signal.aborted) byId("editor").hidden = !contents;
  }
  const own = (editor = editorFor(index, signal, status));
  if (!own.draft.size) own.draft.change({ revision: status.revision ?? 0 });
  fill(byId("read-only"), !status.editable && html("p", { class: "remark" }, READ_ONLY));
  const tabs = [...Object.keys(TITLES).filter((each) => contents.tag_fields.includes(each)), ...Object.keys(LISTS)];
  const chosen = tabs.includes(state.tab) ? state.tab : tabs[0];
  const tabLink = (tab) => link(TITLES[tab] ?? LISTS[tab][0], { tab }, { "aria-current": String(tab === chosen), "data-focus": `tab ${tab}` });
  own.tab = LISTS[chosen]?.[1](own) ?? tagTable(own, chosen);
  keepingFocus(() => {
    fill(byId("editor-tabs"), tabs.map(tabLink));
    fill(byId("editor-tab"), own.tab.node);
  }, byId("editor-tab"));
  const changed = () => {
    dropPreview();
    own.tab.mark();
    showDraft();
  };
  own.draft.addEventListener("change", changed, { signal });
  showDraft();
  showFields();
  showProgress(status);
  await own.reload();
  keepReading(own.follow, EVERY, signal);
}

function showFields() {
  const into = INTO[byId("edit-kind").value];
  byId("edit-into-field").hidden = !into;
  byId("edit-into").required = Boolean(into);
  fill(byId("edit-into-name"), into === "as" ? "As" : "Into");
}

byId("edit-kind").addEventListener("change", showFields);
byId("edit-form").addEventListener("input", dropPreview);
byId("edit-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const [kind, phrase, into] = ["kind", "phrase", "into"].map((name) => byId(`edit-${name}`).value.trim());
  const typed = [{ kind, phrase, into: INTO[kind] ? into : "" }];
  if (byId("edit-capitals").checked) typed.push({ kind: "capitals", phrase, into: "" });
  if (!editor) return;
  if (event.submitter?.id !== "edit-add") return preview(editor, editor.draft.body(typed));
  editor.draft.add(typed);
  byId("edit-phrase").value = "";
  byId("edit-phrase").focus();
});
addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), select") || event.ctrlKey || event.metaKey || event.altKey;
  if (event.key.toLowerCase() === "p" && !isTyping && current().view === "vocabulary" && editor?.draft.size) preview(editor, editor.draft.body());
});
