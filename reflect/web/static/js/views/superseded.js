import { h } from "../dom.js";
import { counted, day } from "../format.js";
import { pagedList } from "../parts/paging.js";
import { empty, heading, noteTitle, status, summary } from "../parts/widgets.js";

export async function superseded() {
  const { element, total } = await pagedList("chains", {}, (chains) => chains.map(chain));
  if (!total) {
    return empty(
      "Nothing has been superseded",
      "When a newer lesson replaces an older one, both appear here. To say so yourself, add `superseded_by: ID` to the older note.",
    );
  }
  return [
    heading("Superseded", `${counted(total, "chain")}, from the current note back to the oldest`),
    element,
  ];
}

const chain = (notes) => h("ol.chain", notes.map(step));

/** Several notes may have been merged into one, and then none of them replaces another. */
function joining(before, note) {
  const names = [before.id, before.key, before.file, before.file.replace(/\.[^.]*$/, "")];
  return names.includes(note.superseded_by) ? "replaces" : "and";
}

const step = (note, at, notes) =>
  h(
    "li.card",
    { "data-status": note.status, "data-join": at > 0 && joining(notes[at - 1], note) },
    h(
      "div.facts",
      status(note.status) || h("span.badge", { "data-state": "live" }, "Current"),
      day(note.learned),
    ),
    h("h2", noteTitle(note)),
    summary(note),
    at === 0 &&
      note.superseded_by &&
      h("p.quiet", `Replaced by ${note.superseded_by}, which is not here`),
  );
