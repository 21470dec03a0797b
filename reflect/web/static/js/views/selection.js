// Choosing several notes, to archive them or to queue them for merging.

import { act } from "../actions.js";
import { h, patch } from "../dom.js";
import { noteCount } from "../format.js";
import { route } from "../router.js";

const chosen = new Set(); // it outlives a search, so that a group can be gathered from several
const then = () => chosen.clear();

addEventListener("hashchange", () => route().params.has("select") || chosen.clear());

export function checkbox({ id, title }) {
  const onchange = ({ target }) => {
    if (target.checked) chosen.add(id);
    else chosen.delete(id);
    patch(document.querySelector(".selection"), controls());
  };
  const attributes = { type: "checkbox", checked: chosen.has(id), onchange };
  return h("label.choose", h("input", { ...attributes, "aria-label": `Select ${title}` }));
}

export const selectionBar = () => h("div.selection", { tabindex: -1 }, controls());

const controls = () => [
  h("strong", `${chosen.size} selected`),
  h("button", { onclick: chooseAll }, "Select all shown"),
  h("button", { onclick: queueChosen, disabled: chosen.size < 2 }, "Queue for merging"),
  h("button", { onclick: archiveChosen, disabled: !chosen.size }, "Archive selected"),
];

function chooseAll() {
  for (const box of document.querySelectorAll(".choose input:not(:checked)")) box.click();
}

function queueChosen() {
  const body = { ids: [...chosen] };
  const back = { path: "compress-queue/cancel", body };
  act("compress-queue", body, `Queued ${noteCount(body.ids.length)} for merging`, { back, then });
}

function archiveChosen() {
  const what = ({ archived, failed }) => {
    const reasons = Object.entries(failed).map(([id, reason]) => `; ${id} stays: ${reason}`);
    return `Archived ${noteCount(archived.length)}${reasons.slice(0, 3).join("")}`;
  };
  act("archive", { ids: [...chosen] }, what, { then });
}
