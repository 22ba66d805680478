// Coverage and lag of every served index, read again while someone is looking.

import { call } from "./api.js";
import { byId, counted, fill, html, notice, number } from "./dom.js";

const EVERY = 5000;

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

function card(row) {
  if (row.documents === null) return unknown(row);
  const figure = (name, value, kind) =>
    html("div", { class: kind }, html("dt", {}, name), html("dd", {}, value));
  const part = (kind) => html("span", { class: kind, "--share": row[kind] / (row.documents || 1) });
  const languages = Object.entries(row.languages).map(([code, count]) => `${code} ${number(count)}`);
  const unsupported = row.statuses.unsupported_language;
  const remarks = [
    row.problem,
    ...row.warnings,
    row.advice,
    unsupported && `${counted(unsupported, "document")} in a language that the profile lacks.`,
    ...row.failures.map((each) => `${number(each.count)} failed, such as “${each.example}”. ${each.reason}`),
  ].filter(Boolean);
  const facts = [
    row.profile !== row.index && `Profile: ${row.profile}`,
    languages.length > 0 && `Languages: ${languages.join(", ")}`,
    row.watcher && `Watcher at work: ${row.watcher}`,
    row.lag === null && "No watcher has reported on this index",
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

async function read(signal) {
  const { indices } = await call("status", null, signal);
  const none = notice("No index is tagged yet", "To tag one, run: enricher run INDEX");
  fill(byId("statuses"), indices.length ? indices.map(card) : none);
  fill(byId("checked"), `Checked at ${new Date().toLocaleTimeString()}.`);
}

async function keepReading(signal) {
  while (!signal.aborted) {
    await new Promise((resolve) => setTimeout(resolve, EVERY));
    if (document.hidden) continue;
    try {
      await read(signal);
    } catch (error) {
      if (signal.aborted) return;
      fill(byId("checked"), html("span", { class: "wrong" }, `These figures are out of date. ${error.message}`));
    }
  }
}

export async function showStatus(state, signal) {
  fill(byId("statuses"));
  fill(byId("checked"));
  await read(signal);
  keepReading(signal);
}
