import { h } from "../dom.js";
import { day } from "../format.js";
import { pagedList } from "../parts/paging.js";
import { confidence, heading, noteTitle, status, summary } from "../parts/widgets.js";
import { nothingYet } from "./memories.js";

export async function timeline() {
  const { element, total } = await pagedList("memories", { sort: "newest" }, years);
  return total
    ? h("div.narrow", heading("Timeline", "What was learned, newest first"), element)
    : nothingYet();
}

const years = (notes) =>
  [...Map.groupBy(notes, ({ learned }) => learned.slice(0, 4))].map(([year, ofYear]) =>
    h("section.year", h("h2", year || "Undated"), h("ol.thread", ofYear.map(entry))),
  );

function entry(note, at, notes) {
  const date = ({ learned }) => learned && day(learned, { month: "short", day: "numeric" });
  return h(
    "li",
    { "data-tier": note.confidence },
    h("time", (at === 0 || date(note) !== date(notes[at - 1])) && date(note)),
    h("div", h("h3", noteTitle(note), status(note.status)), summary(note)),
    confidence(note.confidence),
  );
}
