import { restore } from "../actions.js";
import { h } from "../dom.js";
import { noteCount } from "../format.js";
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
      "Open a note and choose Archive to keep it from your agent. It is kept here, and can be restored.",
    );
  return [heading("Archived", `${noteCount(total)} kept, but never delivered`), element];
}

const row = (note) =>
  card(
    note,
    h("button", { onclick: () => restore(note), "aria-label": `Restore ${note.title}` }, "Restore"),
  );
