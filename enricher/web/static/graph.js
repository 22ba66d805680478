// The topic graph of a pasted text, beside the keyphrases that came of it.

import { call } from "./api.js";
import { button, byId, counted, fill, html, notice, svg } from "./dom.js";
import { place } from "./layout.js";
import { go } from "./state.js";

const EXAMPLE =
  "Coastal towns are restoring salt marshes as a defence against storm surges. A wide salt marsh " +
  "takes the energy out of waves before they reach the sea wall, so the wall can be lower and " +
  "cheaper to maintain. Marsh plants trap sediment at every high tide, which lets the marsh rise " +
  "with the sea level. Engineers breach an old sea wall, and the tide carries sediment and seeds " +
  "onto the farmland behind it. Within a few years, wading birds and young fish return. Farmers " +
  "lose grazing land, but coastal towns gain flood protection that repairs itself after storm surges.";
const LONGEST_LABEL = 24;
const LABEL_HEIGHT = 18;
const EDGES_OF_A_TOPIC = 3;
const HINT = "Larger topics rank higher, and filled ones gave a keyphrase. Choose one to see its phrases.";
const NO_PHRASES = "Topics are made of noun phrases. Paste a few whole sentences.";
const NO_TOPICS = "This server’s method makes no topics. Start it with the default --method.";

const ruler = document.createElement("canvas").getContext("2d");
let explained = null;
let drawnWidth = 0;

function nodesOf({ topics, keyphrases }, most) {
  const chosen = (topic) => keyphrases.find((each) => each.topic === topic.id);
  const wanted = [...topics.filter(chosen), ...topics.filter((topic) => !chosen(topic))];
  const best = Math.max(...topics.map((topic) => topic.score));
  ruler.font = `600 13px ${getComputedStyle(document.body).fontFamily}`;
  return wanted.slice(0, most).map((topic) => {
    const name = (chosen(topic) ?? topic.members[0]).key;
    const letters = [...name];
    const label = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : name;
    const radius = 5 + 17 * (topic.score / best);
    const width = Math.max(2 * radius, ruler.measureText(label).width);
    return { topic, name, label, radius, width, height: 2 * radius + LABEL_HEIGHT, chosen: chosen(topic) };
  });
}

// Every topic is tied to every other, so only each one's strongest ties are drawn.
function edgesOf({ edges }, nodes) {
  const nodeOf = new Map(nodes.map((node) => [node.topic.id, node]));
  const among = edges
    .map(({ source, target, weight }) => ({ a: nodeOf.get(source), b: nodeOf.get(target), weight }))
    .filter(({ a, b }) => a && b)
    .sort((first, second) => second.weight - first.weight);
  const strongest = (node) => among.filter(({ a, b }) => a === node || b === node).slice(0, EDGES_OF_A_TOPIC);
  return [...new Set(nodes.flatMap(strongest))].map((edge) => ({ ...edge, strength: edge.weight / among[0].weight }));
}

const centreY = (node) => node.y - LABEL_HEIGHT / 2;

function drawing(nodes, edges, [width, height], choose) {
  const line = (edge) =>
    (edge.shape = svg("line", {
      x1: edge.a.x, y1: centreY(edge.a), x2: edge.b.x, y2: centreY(edge.b),
      "stroke-width": 0.8 + 3.5 * edge.strength,
    }));
  const dot = (node) =>
    (node.shape = svg(
      "g",
      {
        class: node.chosen ? "topic chosen" : "topic",
        transform: `translate(${node.x} ${centreY(node)})`,
        tabindex: 0,
        role: "button",
        "aria-label": `${node.name}, rank ${node.topic.rank}`,
        focus: () => choose(node.topic.id),
        click: () => choose(node.topic.id),
      },
      svg("circle", { r: node.radius }),
      svg("text", { y: node.radius + 14 }, node.label),
    ));
  const attributes = { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Topics and their ties" };
  return svg("svg", attributes, edges.map(line), nodes.map(dot));
}

function described(topic) {
  const members = topic.members.map(({ phrase, count }) => `${phrase}${count > 1 ? ` ×${count}` : ""}`);
  return [html("b", {}, `Topic ${topic.rank}, score ${topic.score.toFixed(3)}: `), members.join(", ")];
}

function draw() {
  const canvas = html("div", { class: "canvas" });
  const caption = html("figcaption", { "aria-live": "polite" }, HINT);
  const list = html("ol", { id: "keyphrases" });
  const panel = html("div", { class: "panel" }, html("h2", {}, "Keyphrases"), list);
  fill(byId("graph"), html("div", { class: "graph" }, html("figure", { class: "panel" }, canvas, caption), panel));

  drawnWidth = innerWidth;
  const size = [canvas.clientWidth, 450];
  const nodes = nodesOf(explained, size[0] < 500 ? 12 : 22);
  const edges = edgesOf(explained, nodes);
  const choose = (id) => {
    const topic = explained.topics.find((each) => each.id === id);
    fill(caption, topic ? described(topic) : HINT);
    for (const node of nodes) node.shape.classList.toggle("active", node.topic.id === id);
    for (const { a, b, shape } of edges) shape.classList.toggle("active", [a.topic.id, b.topic.id].includes(id));
    for (const [at, each] of explained.keyphrases.entries()) {
      list.children[at].classList.toggle("active", each.topic === id);
    }
  };
  const row = ({ phrase, score, topic, why }) =>
    html(
      "li",
      {},
      button([html("span", {}, phrase), " ", html("span", { class: "count" }, score.toFixed(3))], () => choose(topic)),
      html("p", { class: "why" }, why),
    );
  place(nodes, edges, ...size);
  fill(canvas, drawing(nodes, edges, size, choose));
  fill(list, explained.keyphrases.map(row));
}

export async function showGraph(state, signal) {
  byId("text").value = state.text;
  explained = null;
  fill(byId("graph"));
  fill(byId("graph-summary"));
  if (!state.text) return;
  fill(byId("graph-summary"), "Reading…");
  let answer;
  try {
    answer = await call("explain", { text: state.text }, signal);
  } finally {
    if (!signal.aborted) fill(byId("graph-summary"));
  }
  if (!answer.topics.length) {
    const advice = answer.keyphrases.length ? NO_TOPICS : (answer.reason ?? NO_PHRASES);
    return fill(byId("graph"), notice("No topics were found", advice));
  }
  explained = answer;
  const language = new Intl.DisplayNames("en", { type: "language" }).of(answer.language);
  fill(byId("graph-summary"), `${language}, ${counted(answer.keyphrases.length, "keyphrase")}. ${answer.reason ?? ""}`);
  draw();
}

byId("graph-form").addEventListener("submit", (event) => {
  event.preventDefault();
  go({ text: byId("text").value });
});
byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("graph-form").requestSubmit();
});
byId("example").addEventListener("click", () => go({ text: EXAMPLE }));
addEventListener("resize", () => {
  if (explained && innerWidth !== drawnWidth && !byId("graph-view").hidden) draw();
});
