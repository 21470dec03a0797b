import { h } from "../dom.js";
import { counted, day, projectName } from "../format.js";
import { confidence, noteTitle, status, withCode } from "./widgets.js";

const MOST_TAGS = 5;

export function card(note, ...more) {
  const extraTags = note.tags.length - MOST_TAGS;
  return h(
    "article.card",
    { "data-status": note.status },
    h("h3", noteTitle(note), status(note.status)),
    note.summary !== note.title && h("p.summary", { dir: "auto" }, withCode(note.summary)),
    h(
      "div.facts",
      confidence(note.confidence),
      note.project && h("span.tag.project", { title: note.project }, projectName(note.project)),
      note.tags.slice(0, MOST_TAGS).map((tag) => h("span.tag", tag)),
      extraTags > 0 && h("span", `+${extraTags}`),
      h(
        "span.figures",
        h("span", day(note.learned)),
        h("span", counted(note.entity_count, "entity", "entities")),
        h("span", counted(note.word_count, "word")),
        h("span", { title: "Confidence × recency. It orders this list; recall has its own ranking." }, `score ${note.browse_score.toFixed(2)}`),
      ),
    ),
    more,
  );
}
