// Drawing a graph as SVG. Zooming moves nodes apart; they and their labels keep their size.

import { h, svg } from "../dom.js";
import { noteCount } from "../format.js";
import { followGestures } from "./gestures.js";
import { drawLabel, placeLabels } from "./labels.js";
import { settle, step } from "./layout.js";

const MARGIN = { x: 80, y: 44 };
const ZOOM = { least: 0.1, most: 10, fitted: 2.2 };
const PANS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
const ZOOMS = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 };

export function canvas(given, edges, { labels, centre, open }) {
  const { nodes, links } = join(given, edges);
  const camera = { x: 0, y: 0, scale: 1 };
  const picture = svg(
    "svg",
    { role: "group", "aria-label": "Graph", tabindex: 0, onkeydown },
    links.map(drawLink),
    nodes.map(drawNode),
  );
  const byImportance = nodes.toSorted(
    (a, b) => (b.id === centre) - (a.id === centre) || b.degree - a.degree,
  );
  let heat = 0;
  let width = 0;

  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in PANS) drag(null, ...PANS[event.key]);
    else if (event.key in ZOOMS) zoom(ZOOMS[event.key]);
    else return;
    event.preventDefault();
  }

  /** The keyboard may reach a node that lies outside the frame. */
  function reveal(node) {
    const inside = (at, size) => clamp(at, MARGIN.y, size - MARGIN.y) - at;
    drag(null, inside(node.left, width), inside(node.top, picture.clientHeight));
    spotlight(node);
  }

  function drawNode(node) {
    const isRetired = (node.status ?? "live") !== "live";
    node.element = svg(
      "g.node",
      {
        role: "button",
        tabindex: 0,
        "aria-label": isRetired ? `${node.label} (${node.status})` : node.label,
        "data-retired": isRetired,
        "data-node": node.kind,
        "data-tier": node.confidence,
        "data-group": node.group == null ? null : node.group % 6,
        onkeydown: ({ key }) => key === "Enter" && open(node),
        onpointerenter: () => spotlight(node),
        onpointerleave: () => spotlight(null),
      },
      svg(
        "title",
        node.kind === "cluster" ? `${node.label}: ${noteCount(node.degree)}` : node.label,
      ),
      svg("circle", { r: node.radius }),
      drawLabel(node, nodes.length),
    );
    return node.element;
  }

  function spotlight(node) {
    picture.classList.toggle("spotlit", Boolean(node));
    for (const other of nodes)
      other.element.classList.toggle("near", other === node || other.neighbours.has(node));
    for (const link of links)
      link.element.classList.toggle("near", link.source === node || link.target === node);
  }

  function paint() {
    for (const node of nodes) {
      node.left = camera.x + node.x * camera.scale;
      node.top = camera.y + node.y * camera.scale;
      node.element.setAttribute("transform", `translate(${node.left} ${node.top})`);
    }
    for (const { element, source, target } of links) {
      element.setAttribute("d", `M${source.left} ${source.top}L${target.left} ${target.top}`);
    }
    placeLabels(byImportance, labels ? width : 0);
  }

  function fit() {
    const height = picture.clientHeight;
    width = picture.clientWidth;
    const [across, down] = ["x", "y"].map((axis) => extent(nodes.map((node) => node[axis])));
    const room = Math.min(
      (width - 2 * Math.min(MARGIN.x, width / 8)) / across.size,
      (height - 2 * MARGIN.y) / down.size,
    );
    camera.scale = clamp(room, ZOOM.least, ZOOM.fitted);
    camera.x = width / 2 - across.middle * camera.scale;
    camera.y = height / 2 - down.middle * camera.scale;
    paint();
  }

  function zoom(factor, x = picture.clientWidth / 2, y = picture.clientHeight / 2) {
    const change = clamp(camera.scale * factor, ZOOM.least, ZOOM.most) / camera.scale;
    Object.assign(camera, {
      x: x - (x - camera.x) * change,
      y: y - (y - camera.y) * change,
      scale: camera.scale * change,
    });
    paint();
  }

  function drag(node, dx, dy) {
    if (node) {
      Object.assign(node, {
        held: true,
        x: node.x + dx / camera.scale,
        y: node.y + dy / camera.scale,
      });
      if (!heat) requestAnimationFrame(cool);
      heat = 0.1;
    } else {
      Object.assign(camera, { x: camera.x + dx, y: camera.y + dy });
      paint();
    }
  }

  function cool() {
    step(nodes, links, heat);
    paint();
    heat = heat > 0.01 && picture.isConnected ? heat * 0.93 : 0;
    if (heat) requestAnimationFrame(cool);
  }

  settle(nodes, links);
  picture.addEventListener("keyup", ({ key, target }) => {
    const node = key === "Tab" && nodes.find(({ element }) => element === target);
    if (node) reveal(node);
  });
  picture.addEventListener("focusout", () => spotlight(null));
  followGestures(picture, {
    nodeAt: (target) => nodes.find(({ element }) => element.contains(target)),
    drag,
    zoom,
    open,
  });
  new ResizeObserver(() => picture.isConnected && fit()).observe(picture);
  const button = (label, text, onclick) =>
    h("button.repeats", { "aria-label": label, title: label, onclick }, text);
  return [
    picture,
    h(
      "div.zoom",
      button("Zoom in", "+", () => zoom(1.4)),
      button("Zoom out", "−", () => zoom(1 / 1.4)),
      button("Fit to window", "Fit", fit),
    ),
  ];
}

function join(given, edges) {
  const largest = Math.max(...given.map(({ degree }) => degree), 1);
  const nodes = given.map((node) => ({
    ...node,
    radius: radius(node, largest),
    neighbours: new Set(),
  }));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const links = edges
    .map((edge) => ({ ...edge, source: byId.get(edge.s), target: byId.get(edge.t) }))
    .filter(({ source, target }) => source && target);
  for (const { source, target } of links) {
    source.neighbours.add(target);
    target.neighbours.add(source);
  }
  return { nodes, links };
}

function radius({ kind, degree, score }, largest) {
  if (kind === "memory") return 5.5 + 3 * score;
  return kind === "cluster"
    ? 5 + 21 * Math.sqrt(degree / largest)
    : 3 + Math.min(10, 1.4 * Math.sqrt(degree));
}

function drawLink(link) {
  link.element = svg("path.link", {
    "data-link": link.kind,
    "stroke-width": Math.min(4, 0.5 + Math.sqrt(link.w) / 2),
  });
  return link.element;
}

function extent(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return { size: most - least || 1, middle: (least + most) / 2 };
}

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
