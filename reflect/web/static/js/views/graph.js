import { get } from "../api.js";
import { h } from "../dom.js";
import { counted, noteCount, number } from "../format.js";
import { canvas } from "../graph/canvas.js";
import { empty, heading } from "../parts/widgets.js";
import { go, link, linkTo, noteLink } from "../router.js";
import { nothingYet } from "./memories.js";

const MOST_NODES = 200;

export async function graph(params) {
  const around = params.get("around") ?? "";
  const { edges, view, notes, ...all } = await get("graph", { limit: MOST_NODES, around });
  // A guessed sidecar names the note's own title, which would draw the note twice.
  const titles = new Set(all.nodes.map(({ doc, label }) => doc && `e:${label.toLowerCase()}`));
  const nodes = all.nodes.filter(({ id }) => !titles.has(id));
  if (!notes) return nothingYet();
  if (!nodes.length)
    return empty(
      "No entities yet",
      "Run `reflect reindex` to find the entities that join these notes.",
    );

  const shown = (name) => params.get(name) !== "off";
  const kept = shown("entities") ? nodes : nodes.filter(({ kind }) => kind !== "entity");
  const open = (node) =>
    go(node.kind === "memory" ? noteLink(node.doc) : link({ around: node.id }));
  const toggle = (name, label) =>
    h(
      "label.switch",
      h("input", {
        type: "checkbox",
        checked: shown(name),
        "aria-label": label,
        onchange: () => go(link({ [name]: shown(name) ? "off" : null })),
      }),
      label,
    );

  return [
    heading(
      "Graph",
      about(view, nodes, notes, around),
      around.startsWith("e:") &&
        h("a.button", { href: linkTo("memories", { entity: around.slice(2) }) }, "Show as a list"),
      around && h("a.button", { href: linkTo("graph") }, "Back to overview"),
      view !== "clusters" && toggle("entities", "Entities"),
      toggle("labels", "Labels"),
    ),
    h(
      "div.graph",
      // Its camera and layout last for as long as it shows the same thing.
      { "data-own": true, "data-key": JSON.stringify([kept, edges, shown("labels")]) },
      canvas(kept, edges, { labels: shown("labels"), centre: around, open }),
    ),
    view !== "clusters" && legend(),
  ];
}

function about(view, nodes, notes, around) {
  const memories = nodes.filter(({ kind }) => kind === "memory").length;
  const total = noteCount(notes);
  if (view === "clusters")
    return `The ${nodes.length} largest topics in ${total}. Choose one to see its neighbourhood.`;
  if (view === "whole")
    return `${total} and ${counted(nodes.length - memories, "entity", "entities")}. Drag or use the arrow keys; + and − zoom.`;
  const centre = nodes.find(({ id }) => id === around)?.label ?? around.slice(2);
  return `${memories < notes ? `${number(memories)} of ` : ""}${total} around “${centre}”`;
}

const legend = () =>
  h(
    "ul.legend",
    Object.entries({ high: "High", medium: "Medium", low: "Low", unknown: "Unrated" }).map(
      ([tier, label]) => h("li", { "data-tier": tier }, label),
    ),
    h("li.retired", "Not delivered"),
    h("li.entity", "Entity"),
  );
