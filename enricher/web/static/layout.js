// Places a graph's nodes: closely tied topics near each other, and no label over another.
// Nothing is random, so a text always gives the same picture.

const GOLDEN_ANGLE = 2.39996;
const ROUNDS = 300;
const MARGIN = 8;

function eachPair(nodes, act) {
  nodes.forEach((a, at) => nodes.slice(at + 1).forEach((b) => act(a, b)));
}

function move(a, b, dx, dy) {
  a.x -= dx;
  a.y -= dy;
  b.x += dx;
  b.y += dy;
}

// Moves two nodes a share of the way to a distance.
function spring(a, b, distance, share) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const length = Math.hypot(dx, dy) || 1;
  const step = (share * (distance - length)) / length / 2;
  move(a, b, dx * step, dy * step);
}

function stretchTo(nodes, axis, side, room) {
  const places = nodes.map((node) => node[axis]);
  const low = Math.min(...places);
  const span = Math.max(...places) - low;
  const used = Math.min(1, nodes.length / 10);
  for (const node of nodes) {
    const offset = span ? (node[axis] - low) / span - 0.5 : 0;
    node[axis] = room / 2 + offset * used * (room - node[side] - 2 * MARGIN);
  }
}

function separate(a, b) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const across = (a.width + b.width) / 2 + MARGIN - Math.abs(dx);
  const down = (a.height + b.height) / 2 + MARGIN - Math.abs(dy);
  if (across <= 0 || down <= 0) return;
  if (across < down) move(a, b, (Math.sign(dx) || 1) * across * 0.6, 0);
  else move(a, b, 0, (Math.sign(dy) || 1) * down * 0.6);
}

const within = (value, size, room) => Math.max(size / 2 + MARGIN, Math.min(value, room - size / 2 - MARGIN));

// Nodes have a `width` and a `height`, and get the `x` and `y` of their centres.
// Edges have two nodes and a `strength` of at most 1.
export function place(nodes, edges, width, height) {
  nodes.forEach((node, at) => {
    node.x = Math.sqrt(at) * Math.cos(at * GOLDEN_ANGLE);
    node.y = Math.sqrt(at) * Math.sin(at * GOLDEN_ANGLE);
  });
  for (let round = 0; round < ROUNDS; round++) {
    const heat = 1 - round / ROUNDS;
    for (const { a, b, strength } of edges) spring(a, b, 1, heat * (0.1 + 0.3 * strength));
    eachPair(nodes, (a, b) => spring(a, b, 4, (heat * 0.1) / (0.3 + (a.x - b.x) ** 2 + (a.y - b.y) ** 2)));
  }
  stretchTo(nodes, "x", "width", width);
  stretchTo(nodes, "y", "height", height);
  for (let round = 0; round < ROUNDS; round++) {
    eachPair(nodes, separate);
    for (const node of nodes) {
      node.x = within(node.x, node.width, width);
      node.y = within(node.y, node.height, height);
    }
  }
}
