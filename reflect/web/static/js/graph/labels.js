// Each label goes on the first side of its node where it covers nothing. If there is none,
// it shows only when the node is pointed at, or once zooming makes room.

import { svg } from "../dom.js";

const CHARACTER_WIDTH = 6;
const HALF_HEIGHT = 7;
const SIDES = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
];

/** A small graph in a wide window has room for longer labels. */
export function drawLabel(node, nodeCount) {
  const most = innerWidth / nodeCount > 50 ? 56 : 28;
  const letters = [...node.label];
  const cut = `${letters.slice(0, most - 1).join("").trim()}…`;
  node.text = svg("text", letters.length > most ? cut : node.label);
  return node.text;
}

/** `nodes` are in order of importance. A label has to lie within `width`. */
export function placeLabels(nodes, width) {
  const taken = nodes.map(({ left, top, radius }) => ({
    x: left,
    y: top,
    across: radius,
    down: radius,
  }));
  const isFree = (box) =>
    box.x > box.across && box.x + box.across < width && !taken.some((other) => overlap(box, other));
  for (const node of nodes) {
    const boxes = SIDES.map((side) => boxBeside(node, side));
    const free = boxes.find(isFree);
    const { x, y } = free ?? boxes[0];
    if (free) taken.push(free);
    node.text.classList.toggle("crowded", !free);
    const shift = `translate(${Math.round(x - node.left)} ${Math.round(y - node.top)})`;
    if (node.text.getAttribute("transform") !== shift) node.text.setAttribute("transform", shift);
  }
}

function boxBeside({ left, top, radius, text }, [dx, dy]) {
  const across = (text.textContent.length * CHARACTER_WIDTH) / 2 + 2;
  return {
    x: left + dx * (radius + across + 2),
    y: top + dy * (radius + HALF_HEIGHT + 2),
    across,
    down: HALF_HEIGHT,
  };
}

const overlap = (a, b) =>
  Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.down + b.down;
