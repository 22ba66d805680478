// Coverage and lag of every served index, read again while someone is looking.

import { call } from "./api.js";
import { byId, counted, fill, html, notice, number } from "./dom.js";
import { keepReading } from "./freshness.js";

const EVERY = 5000;
const STALLED = 30000;
const START = "To tag what is stale and all that comes, run: enricher run";

// For each index, its card, and since when its count of fresh documents has stood still.
const seen = new Map();

// Rounded down, so that 100% means every document.
const percent = (row) => (row.documents ? `${Math.floor((1000 * row.fresh) / row.documents) / 10}%` : "Empty");

function unknown(row) {
  return html(
    "article",
    { class: "panel status" },
    html("header", {}, html("h2", {}, row.index), html("strong", {}, "Unknown")),
    html("p", { class: "remark" }, row.problem),
  );
}

// A watcher at rest leaves no trace, so its absence shows only in work that waits.
function neglect(row, isStill) {
  if (row.lag === null && row.exact) return `No watcher has run on this index. ${START} ${row.profile}`;
  if (row.watcher) return isStill && row.stale > 0 && "The watcher holds this index, but nothing is being tagged. Check it and its workers.";
  return row.lag + row.stale > 0 && `No watcher is at work, and documents are waiting. ${START} ${row.profile}`;
}

function card(row, isStill) {
  if (row.documents === null) return unknown(row);
  const figure = (name, value, kind) =>
    html("div", { class: kind }, html("dt", {}, name), html("dd", {}, value));
  const part = (kind) => html("span", { class: kind, "--share": row[kind] / (row.documents || 1) });
  const languages = Object.entries(row.languages).map(([code, count]) => `${code} ${number(count)}`);
  const unsupported = row.statuses.unsupported_language;
  const remarks = [
    row.problem,
    neglect(row, isStill),
    ...row.warnings,
    row.advice,
    unsupported && `${counted(unsupported, "document")} in a language that the profile lacks.`,
    ...row.failures.map((each) => `${number(each.count)} failed, such as ${each.examples.map((id) => `“${id}”`).join(", ")}. ${each.reason}`),
  ].filter(Boolean);
  const facts = [
    row.profile !== row.index && `Profile: ${row.profile}`,
    languages.length > 0 && `Languages: ${languages.join(", ")}`,
    ...Object.entries(row.fields).map(([name, count]) => `${number(count)} have ${name}`),
    row.watcher && `Watcher at work: ${row.watcher}`,
  ].filter(Boolean);
  return html(
    "article",
    { class: "panel status" },
    html("header", {}, html("h2", {}, row.index), html("strong", {}, percent(row))),
    html("div", { class: "bar", "aria-hidden": "true" }, ["fresh", "stale", "failed"].map(part)),
    html(
      "dl",
      {},
      figure("Documents", number(row.documents)),
      figure("Fresh", number(row.fresh), "fresh"),
      figure("Stale", `${number(row.stale)}${row.exact ? "" : "+"}`, "stale"),
      figure("Failed", number(row.failed), "failed"),
      figure("Lag", row.lag === null ? "–" : number(row.lag)),
    ),
    html("p", { class: "quiet" }, facts.join(" · ")),
    remarks.map((remark) => html("p", { class: "remark" }, remark)),
  );
}

// A card is drawn anew only if it has changed, and never under text that the reader has selected.
function update(row) {
  const before = seen.get(row.index);
  const since = before?.fresh === row.fresh && row.stale > 0 ? before.since : Date.now();
  let node = card(row, Date.now() - since > STALLED);
  const selection = getSelection();
  const isSelected = before && !selection.isCollapsed && selection.containsNode(before.node, true);
  if (isSelected || before?.node.isEqualNode(node)) node = before.node;
  else before?.node.replaceWith(node);
  seen.set(row.index, { node, since, fresh: row.fresh });
  return node;
}

async function read(signal) {
  const { indices } = await call("status", null, signal);
  const cards = indices.length ? indices.map(update) : [notice("No index is tagged yet", "To tag one, run: enricher run INDEX")];
  for (const each of [...byId("statuses").children]) if (!cards.includes(each)) each.remove();
  cards.forEach((each, at) => each.isConnected || byId("statuses").insertBefore(each, byId("statuses").children[at] ?? null));
  fill(byId("checked"), `Checked at ${new Date().toLocaleTimeString()}.`);
  fill(byId("outdated"));
}

export async function showStatus(state, signal) {
  seen.clear();
  for (const id of ["statuses", "checked"]) fill(byId(id));
  await read(signal);
  keepReading(() => read(signal), EVERY, signal);
}
