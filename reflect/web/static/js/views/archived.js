import { restore } from "../actions.js";
import { h } from "../dom.js";
import { memoryCount } from "../format.js";
import { card } from "../parts/card.js";
import { pagedList } from "../parts/paging.js";
import { empty, heading } from "../parts/widgets.js";

export async function archived() {
  const { element, total } = await pagedList("archived", { all: 1 }, (notes) =>
    h("div.cards", { tabindex: -1 }, notes.map(row)),
  );
  if (!total)
    return empty(
      "The archive is empty",
      "Open a memory and choose Archive to take it out of recall. It is kept here, and can be restored.",
    );
  return [heading("Archived", `${memoryCount(total)} kept, but never recalled`), element];
}

const row = (note) =>
  card(
    note,
    h("button", { onclick: () => restore(note), "aria-label": `Restore ${note.title}` }, "Restore"),
  );
