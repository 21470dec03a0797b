// Choosing several memories, to archive them or to queue them for compression.

import { act } from "../actions.js";
import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { counted } from "../format.js";
import { route } from "../router.js";

const chosen = new Set(); // it outlives a search, so that a group can be gathered from several
const count = h("strong");
const compress = h("button", { onclick: queueChosen }, "Queue for compression");
const archive = h("button", { onclick: archiveChosen }, "Archive selected");

addEventListener("hashchange", () => route().params.has("select") || chosen.clear());

export function checkbox({ id, title }) {
  const onchange = ({ target }) => {
    if (target.checked) chosen.add(id);
    else chosen.delete(id);
    update();
  };
  return h(
    "label.choose",
    h("input", {
      type: "checkbox",
      checked: chosen.has(id),
      "aria-label": `Select ${title}`,
      onchange,
    }),
  );
}

export async function selectionBar() {
  const queued = await get("compress-queue").then(
    ({ groups }) => groups.filter(({ status }) => (status ?? "pending") === "pending").length,
    () => 0, // a malformed file is explained when something is queued
  );
  update();
  const note = queued
    ? `${counted(queued, "group")} queued for synthesis`
    : "Synthesis merges a queued group into one";
  return h(
    "div.selection",
    count,
    h("span.quiet", note),
    h("button", { onclick: chooseAll }, "Select all shown"),
    compress,
    archive,
  );
}

function update() {
  fill(count, `${chosen.size} selected`);
  compress.disabled = chosen.size < 2;
  archive.disabled = !chosen.size;
}

function chooseAll() {
  for (const box of document.querySelectorAll(".choose input:not(:checked)")) box.click();
}

function queueChosen() {
  act("compress-queue", { ids: [...chosen] }, ({ queued }) => {
    chosen.clear();
    return `Queued ${queued.length} memories. \`reflect synthesize\` merges them.`;
  });
}

function archiveChosen() {
  act("archive", { ids: [...chosen] }, ({ archived, failed }) => {
    chosen.clear();
    const reasons = Object.entries(failed).map(([id, reason]) => ` ${id} stays: ${reason}.`);
    return `Archived ${counted(archived.length, "memory", "memories")}.${reasons.slice(0, 3).join("")}`;
  });
}
