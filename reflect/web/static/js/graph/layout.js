// A force layout: nodes repel, edges pull, and a little gravity keeps the islands near.
// It compares every pair of nodes, which is quick for the few hundred that the server sends.

const REPULSION = 28;
const EDGE_LENGTH = 46;
// Unequal, so that the graph takes the shape of the window.
const GRAVITY = innerWidth > innerHeight ? { x: 0.035, y: 0.08 } : { x: 0.09, y: 0.045 };
const FRICTION = 0.6;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const SETTLING_STEPS = 260;

/** Gives each node `x` and `y`. The same graph always gets the same picture. */
export function settle(nodes, links) {
  nodes.forEach((node, at) => {
    const distance = 30 * Math.sqrt(at + 0.5);
    const [x, y] = [Math.cos(at * GOLDEN_ANGLE) * distance, Math.sin(at * GOLDEN_ANGLE) * distance];
    Object.assign(node, { x, y, vx: 0, vy: 0 });
  });
  for (let done = 0; done < SETTLING_STEPS; done++) step(nodes, links, 0.985 ** done);
}

/** `heat` is from 1 down to 0. A node that is `held` stays where it was put. */
export function step(nodes, links, heat) {
  for (let first = 0; first < nodes.length; first++) {
    for (let second = 0; second < first; second++) repel(nodes[first], nodes[second], heat);
  }
  for (const link of links) pull(link, heat);
  for (const node of nodes) {
    node.vx = node.held ? 0 : (node.vx - node.x * GRAVITY.x * heat) * FRICTION;
    node.vy = node.held ? 0 : (node.vy - node.y * GRAVITY.y * heat) * FRICTION;
    node.x += node.vx;
    node.y += node.vy;
  }
}

function repel(a, b, heat) {
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const force = (REPULSION * heat * (a.radius + b.radius + 8)) / Math.max(dx * dx + dy * dy, 60);
  push(a, b, dx * force, dy * force);
}

function pull({ source, target }, heat) {
  const dx = target.x - source.x;
  const dy = target.y - source.y;
  const distance = Math.hypot(dx, dy) || 1;
  const stretch = (distance - EDGE_LENGTH - source.radius - target.radius) / distance;
  const force = (-stretch * heat) / (1 + source.neighbours.size + target.neighbours.size);
  push(source, target, dx * force, dy * force);
}

function push(a, b, x, y) {
  a.vx -= x;
  a.vy -= y;
  b.vx += x;
  b.vy += y;
}
