// The editor's table of one field's tags: their counts and examples, and the changes marked in each row.

import { button, counted, fill, html, keepingFocus, number, option, pause } from "./dom.js";
import { INTO, PREFIXES, withoutPrefix, worded } from "./draft.js";
import { MOST_VALUES, valuesLike } from "./facet-list.js";
import { documentLink, tagLink, TITLES } from "./links.js";

const PAGE = 100;
const PAUSE = 150;
const KEYS = "On a row: ↑ and ↓ move, Space selects, B blocks, M merges, L relabels, U unmarks and P previews.";
const ORDERS = {
  label: (a, b) => a.label.localeCompare(b.label, undefined, { sensitivity: "base", numeric: true }),
  count: (a, b) => a.count - b.count,
};

const letters = (text) => text.toLowerCase().replace(/[\s.-]/g, "");

// Returns the table's `node`, and `load` and `mark`, which read its rows and show the draft in them.
export function tagTable(editor, field) {
  const { draft, ask } = editor;
  const name = TITLES[field].toLowerCase();
  // The selected rows by key. They stay selected through a search, so that far ones can be merged.
  const selected = new Map();
  const [body, head, bulk, foot] = [html("tbody"), html("tr"), html("div", { class: "actions bulk" }), html("div", { class: "actions" })];
  const choices = html("datalist", { id: "merge-choices" });
  let [facets, rows, size, order, turn] = [[], [], PAGE, { by: "count", sign: -1 }, 0];

  const staged = (row) => draft.added.filter((each) => each.phrase === row.phrase);
  const focus = (row) => row?.check.focus();
  const next = (row, step = 1) => rows[rows.indexOf(row) + step];

  function stage(row, kind, into) {
    draft.add([{ kind, phrase: row.phrase, into }]);
    focus(next(row) ?? row);
  }

  // Returns the phrase for the tag that has a label, or else the typed words.
  function targetFor(typed) {
    const isLabelled = (each) => each.label.toLowerCase() === typed.toLowerCase();
    const facet = facets.find(isLabelled);
    return rows.find(isLabelled)?.phrase ?? (facet ? (PREFIXES[field] ?? "") + facet.key : typed);
  }

  function askFor(row, kind) {
    const isMerge = kind === "merge";
    const label = `${isMerge ? "Merge" : "Label"} ${row.label} ${INTO[kind]}`;
    const input = html("input", { required: true, pattern: ".*\\S.*", maxlength: 100, list: isMerge && choices.id, placeholder: isMerge && "Merge into…", "aria-label": label });
    input.value = isMerge ? "" : row.label;
    const close = () => {
      row.isTyping = row.drawn = false;
      drawActions(row);
      focus(row);
    };
    const submit = (event) => {
      event.preventDefault();
      const typed = input.value.trim();
      close();
      if (typed !== row.label) stage(row, kind, isMerge ? targetFor(typed) : typed);
    };
    row.isTyping = true;
    const keydown = ({ key }) => key === "Escape" && close();
    fill(row.actions, html("form", { submit, keydown }, input, html("button", {}, "OK"), button("Cancel", close)));
    input.select();
    input.focus();
  }

  function unmark(row) {
    draft.drop((each) => each.phrase === row.phrase);
    focus(row);
  }

  const ACTS = { b: (row) => stage(row, "block"), m: (row) => askFor(row, "merge"), l: (row) => askFor(row, "label"), u: unmark };

  function drawActions(row) {
    const marks = staged(row);
    if (row.isTyping || row.drawn === JSON.stringify(marks)) return;
    row.drawn = JSON.stringify(marks);
    const act = (text, key) => button(text, () => ACTS[key](row), { "aria-label": `${text} ${row.label}` });
    const isEnding = marks.some((each) => ["block", "merge"].includes(each.kind));
    row.node.className = isEnding ? "marked ending" : marks.length ? "marked" : "";
    const said = marks.map((each) => html("span", { title: worded(each) }, { block: "Blocked", merge: `→ ${withoutPrefix(each.into)}`, label: `As “${each.into}”` }[each.kind] ?? worded(each)));
    fill(row.actions, html("div", {}, marks.length ? [said, act("Unmark", "u")] : [act("Block", "b"), act("Merge", "m"), act("Relabel", "l")]));
  }

  function drawRow(row) {
    row.check = html("input", { type: "checkbox", "aria-label": `Select ${row.label}`, "data-focus": `select ${row.key}`, change: () => select([row], row.check.checked) });
    row.check.checked = selected.has(row.key);
    row.actions = html("td", { class: "acts" });
    const keydown = (event) => {
      if (event.target.form || event.ctrlKey || event.metaKey || event.altKey) return;
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const act = step ? () => focus(next(row, step)) : ACTS[event.key.toLowerCase()];
      if (!act) return;
      event.preventDefault();
      act(row);
    };
    row.node = html(
      "tr",
      { keydown },
      html("td", {}, row.check),
      html("th", { scope: "row" }, tagLink(field, row)),
      html("td", { class: "figure" }, number(row.count)),
      html("td", { class: "examples" }, row.examples.map((each) => documentLink(each, editor.index, { tabindex: -1 }))),
      row.actions,
    );
    drawActions(row);
    return row.node;
  }

  function select(some, isSelected) {
    for (const row of some) {
      if (isSelected) selected.set(row.key, row);
      else selected.delete(row.key);
    }
    for (const row of rows) row.check.checked = selected.has(row.key);
    all.checked = rows.length > 0 && rows.every((each) => each.check.checked);
    drawBulk();
  }

  function drawBulk() {
    const chosen = [...selected.values()].sort((a, b) => b.count - a.count);
    const target = html("select", { "aria-label": "The one that remains" }, chosen.map((each) => option(each.phrase, each.label)));
    const apply = (entries) => () => {
      draft.add(entries());
      select(chosen, false);
      focus(rows.findLast((row) => chosen.some((each) => each.key === row.key)) ?? rows[0]);
    };
    const blocks = () => chosen.map(({ phrase }) => ({ kind: "block", phrase }));
    const merges = () => chosen.filter((each) => each.phrase !== target.value).map(({ phrase }) => ({ kind: "merge", phrase, into: target.value }));
    fill(bulk, chosen.length === 0 ? html("span", { class: "quiet" }, "Select several rows to block or merge them at once.") : [
      html("span", {}, `${number(chosen.length)} selected`),
      button("Block them", apply(blocks)),
      chosen.length > 1 && [button("Merge them into", apply(merges)), target],
      button("Select none", apply(() => []), { class: "link" }),
    ]);
  }

  function drawHead() {
    const sorter = (text, by, first, kind) => {
      const sort = () => {
        order = { by, sign: order.by === by ? -order.sign : first };
        editor.trying(() => draw(++turn));
      };
      const sorted = order.by === by && (order.sign > 0 ? "ascending" : "descending");
      return html("th", { scope: "col", class: kind, "aria-sort": sorted }, button(text, sort, { class: "link", "data-focus": `sort ${by}` }));
    };
    const plain = (text, kind) => html("th", { scope: "col", class: kind }, text);
    fill(head, html("td", {}, all), sorter("Label", "label", 1), sorter("Documents", "count", -1, "figure"), plain("Examples", "examples"), plain("Change", "acts"));
  }

  async function draw(mine) {
    const shown = facets.toSorted((a, b) => order.sign * ORDERS[order.by](a, b)).slice(0, size);
    const pages = Array.from({ length: Math.ceil(shown.length / PAGE) }, (_, at) => shown.slice(at * PAGE, (at + 1) * PAGE));
    const answers = await Promise.all(pages.map((each) => ask("vocabulary/rows", { field, keys: each.map(({ key }) => key) })));
    if (mine !== turn) return;
    rows = answers.flatMap((each) => each.rows).map((row, at) => ({ ...shown[at], ...row }));
    const showMore = () => {
      size += PAGE;
      editor.trying(() => draw(++turn));
    };
    const limit = facets.length === MOST_VALUES ? ", which are the commonest. A search finds the others" : "";
    keepingFocus(() => {
      drawHead();
      fill(body, rows.map(drawRow));
      fill(choices, facets.map((each) => option(each.label)));
      fill(
        foot,
        html("span", { class: "quiet" }, rows.length ? `${counted(rows.length, "row")} of ${number(facets.length)}${limit}.` : `No ${name} match.`),
        rows.length < facets.length && button("Show more", showMore, { "data-focus": "more rows" }),
      );
      select([], true);
    }, search);
  }

  async function load() {
    const [mine, typed] = [++turn, search.value.trim()];
    if (typed) await pause(PAUSE);
    if (mine !== turn) return;
    const [commonest, like] = await Promise.all([ask("facets", { field, size: MOST_VALUES }), typed ? valuesLike(ask, field, typed, MOST_VALUES) : []]);
    if (mine !== turn) return;
    // Among the commonest, "mail" also finds "email", and "email" finds "e-mail".
    const having = commonest.facets.filter((each) => letters(each.label).includes(letters(typed)));
    facets = [...new Map([...having, ...like].map((each) => [each.key, each])).values()];
    await draw(mine);
  }

  const all = html("input", { type: "checkbox", "aria-label": "Select every row", "data-focus": "all rows", change: () => select(rows, all.checked) });
  const search = html("input", { type: "search", maxlength: 100, placeholder: `Search the ${name}`, "aria-label": `Search the ${name}`, input: () => editor.trying(load) });
  search.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    focus(rows[0]);
  });
  const table = html("table", { class: "tags" }, html("thead", {}, head), body);
  return {
    node: [html("div", { class: "table-tools" }, search, bulk), html("p", { class: "quiet keys" }, KEYS), table, foot, choices],
    load,
    mark: () => rows.forEach(drawActions),
    isBusy: () => rows.some((each) => each.isTyping),
  };
}
