// Draws topics and their ties. The drawing is one stop for Tab, and the arrow keys move inside it.

import { fill, svg } from "./dom.js";
import { place } from "./layout.js";

const HEIGHT = 450;
const LONGEST_LABEL = 24;
const LINE = 16;
const MOST_LINES = 3;
const EDGES_OF_A_TOPIC = 3;
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

const ruler = document.createElement("canvas").getContext("2d");

function shortened(name) {
  const letters = [...name];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : name;
}

function nodesOf({ topics, keyphrases }, most) {
  const chosen = (topic) => keyphrases.filter((each) => each.topic === topic.id).map((each) => each.label);
  const wanted = topics.toSorted((a, b) => Boolean(chosen(b).length) - Boolean(chosen(a).length));
  const best = Math.max(...topics.map((topic) => topic.score));
  ruler.font = `600 13px ${getComputedStyle(document.body).fontFamily}`;
  return wanted.slice(0, most).map((topic) => {
    const isChosen = chosen(topic).length > 0;
    const names = isChosen ? chosen(topic) : [topic.members[0].key];
    const lines = names.slice(0, MOST_LINES).map(shortened);
    const radius = 5 + 17 * (topic.score / best);
    const width = Math.max(2 * radius, ...lines.map((line) => ruler.measureText(line).width));
    return { topic, names, lines, radius, width, height: 2 * radius + LINE * lines.length + 2, isChosen };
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

const centreY = (node) => node.y - node.height / 2 + node.radius;

// Fills the canvas, and returns a function that highlights a topic. The `caption` sticks over its foot.
export function drawTopics(canvas, caption, explained, choose) {
  const width = canvas.clientWidth;
  const nodes = nodesOf(explained, width < 500 ? 12 : 22);
  const edges = edgesOf(explained, nodes);
  place(nodes, edges, width, HEIGHT);

  const line = (edge) =>
    (edge.shape = svg("line", {
      x1: edge.a.x, y1: centreY(edge.a), x2: edge.b.x, y2: centreY(edge.b),
      "stroke-width": 0.8 + 3.5 * edge.strength,
    }));
  const show = (node) => () => {
    choose(node.topic.id);
    const covered = node.shape.getBoundingClientRect().bottom - caption.getBoundingClientRect().top;
    if (covered > 0) scrollBy(0, covered + LINE);
  };
  const step = (at) => (event) => {
    if (!STEPS[event.key]) return;
    event.preventDefault();
    nodes.at((at + STEPS[event.key]) % nodes.length).shape.focus();
  };
  const dot = (node, at) =>
    (node.shape = svg(
      "g",
      {
        class: node.isChosen ? "topic chosen" : "topic",
        transform: `translate(${node.x} ${centreY(node)})`,
        role: "button",
        "aria-label": `${node.names.join(", ")}, rank ${node.topic.rank}`,
        "data-focus": `topic ${node.topic.id}`,
        focus: show(node),
        click: show(node),
        keydown: step(at),
      },
      svg("circle", { r: node.radius }),
      node.lines.map((text, row) => svg("text", { y: node.radius + 14 + LINE * row }, text)),
    ));
  const attributes = { viewBox: `0 0 ${width} ${HEIGHT}`, role: "group", "aria-label": "Topics and their ties" };
  fill(canvas, svg("svg", attributes, edges.map(line), nodes.map(dot)));

  return (id) => {
    const active = nodes.find((node) => node.topic.id === id);
    for (const node of nodes) {
      node.shape.classList.toggle("active", node === active);
      node.shape.setAttribute("tabindex", node === (active ?? nodes[0]) ? 0 : -1);
    }
    for (const { a, b, shape } of edges) shape.classList.toggle("active", a === active || b === active);
  };
}
