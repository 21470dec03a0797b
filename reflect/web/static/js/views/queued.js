import { act } from "../actions.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { noteCount } from "../format.js";
import { empty, heading, noteTitle, scopeTag, status, withCode } from "../parts/widgets.js";

export async function queued() {
  const groups = await get("compress-queue/pending");
  if (!groups.length)
    return empty(
      "Nothing is queued",
      "Under All, choose Select to queue notes that should become one.",
    );
  return [
    heading("Queued", withCode("`reflect synthesize` merges each group into one note")),
    h("div.cards", { tabindex: -1 }, groups.map(group)),
  ];
}

function group({ ids, notes }) {
  const size = noteCount(ids.length);
  const back = { path: "compress-queue", body: { ids } };
  const onclick = () => act("compress-queue/cancel", { ids }, `Unqueued ${size}`, { back });
  return h(
    "article.panel",
    { "data-key": ids.join() },
    h("div.split", h("h2", size), h("button", { onclick }, "Unqueue")),
    h(
      "ul.entries.short",
      notes.map((note) => h("li.split", noteTitle(note), status(note.status), scopeTag(note))),
    ),
  );
}
