import { h } from "../dom.js";
import { counted, day } from "../format.js";
import { confidence, noteTitle, projectTag, status, summary } from "./widgets.js";

export function card(note, ...more) {
  return h(
    "article.card",
    { "data-status": note.status },
    h("h3", noteTitle(note), status(note.status)),
    summary(note),
    h(
      "div.facts",
      confidence(note.confidence),
      h(
        "span.tags",
        projectTag(note.project),
        note.tags.map((tag) => h("span.tag", tag)),
      ),
      h(
        "span.figures",
        h("span", day(note.learned)),
        h("span", counted(note.entity_count, "entity", "entities")),
        h("span", counted(note.word_count, "word")),
        h(
          "span",
          { title: "Confidence × recency. It orders this list; recall has its own ranking." },
          `score ${note.browse_score.toFixed(2)}`,
        ),
      ),
    ),
    more,
  );
}
