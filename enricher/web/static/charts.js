// Charts, by Chart.js. It paints on a canvas, so no label or tooltip is ever read as markup.
// Every chart stands beside links that say the same, for the keyboard and for screen readers.

import "./chart.js/chart.umd.min.js";
import { counted, html, number, percent } from "./dom.js";

const { Chart } = globalThis;
const dark = matchMedia("(prefers-color-scheme: dark)");
const colour = (name) => () => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Object.assign(Chart.defaults.plugins.legend, { display: false });
Object.assign(Chart.defaults.plugins.tooltip, { displayColors: false });
dark.addEventListener("change", () => Object.values(Chart.instances).forEach((each) => each.update()));

// A chart is made when its box enters the page, and is freed when that leaves.
customElements.define(
  "chart-box",
  class extends HTMLElement {
    connectedCallback() {
      this.replaceChildren(html("canvas", { "aria-hidden": "true" }));
      this.chart = new Chart(this.firstChild, this.config);
    }

    disconnectedCallback() {
      this.chart.destroy();
    }
  },
);

const box = (config) => Object.assign(html("chart-box"), { config });

// One bar for each row. A row has a `label`, a `count` and a `link` to its documents.
export function barChart(rows, total) {
  const counts = rows.map((each) => each.count);
  const share = ({ raw }) => `${counted(raw, "document")}, ${percent(raw / total)}`;
  const bars = { data: counts, backgroundColor: colour("accent"), hoverBackgroundColor: colour("stale"), borderRadius: 3, barThickness: 12, minBarLength: 2 };
  const chart = box({
    type: "bar",
    data: { labels: rows.map((each) => each.label), datasets: [bars] },
    options: {
      indexAxis: "y",
      layout: { autoPadding: false },
      interaction: { mode: "index", axis: "y", intersect: false },
      scales: { x: { display: false, min: 0, max: Math.max(...counts) }, y: { display: false } },
      plugins: { tooltip: { callbacks: { title: () => "", label: share } } },
      onClick: (_, [bar]) => bar && setTimeout(() => rows[bar.index].link.click()),
    },
  });
  const item = ({ link, count }) => html("li", {}, link, " ", html("span", { class: "count" }, number(count)));
  return html("div", { class: "bars" }, html("ol", {}, rows.map(item)), html("div", {}, chart));
}

// A value's share of each period's documents. The periods from `since` on stand out.
export function periodChart({ counts, since, link }, periods, nameOf) {
  const fill = ({ dataIndex }) => colour(periods[dataIndex]?.start >= since ? "accent" : "edge")();
  const shares = periods.map(({ documents }, at) => (documents ? counts[at] / documents : 0));
  const label = ({ dataIndex: at }) => `${number(counts[at])} of ${counted(periods[at].documents, "document")}${periods[at].finished ? "" : " so far"}`;
  const axis = (ticks, grid) => ({ ticks: { color: colour("quiet"), ...ticks }, grid, border: { display: false } });
  return box({
    type: "bar",
    data: { labels: periods.map(nameOf), datasets: [{ data: shares, backgroundColor: fill, categoryPercentage: 1, barPercentage: 0.85 }] },
    options: {
      layout: { autoPadding: false },
      interaction: { mode: "index", intersect: false },
      scales: {
        x: axis({ maxRotation: 0, maxTicksLimit: 4, autoSkipPadding: 40, align: "inner" }, { display: false }),
        y: axis({ maxTicksLimit: 3, padding: 4, callback: (share) => percent(share) }, { color: colour("line"), drawTicks: false }),
      },
      plugins: { tooltip: { callbacks: { label } } },
      onClick: () => setTimeout(() => link.click()),
    },
  });
}
