import { h } from "../dom.js";
import { day } from "../format.js";
import { confidence, noteTitle, scopeTag, status, summary } from "./widgets.js";

export const card = (note, ...more) =>
  h(
    "article.card",
    { "data-key": note.key, "data-status": note.status },
    h("h2", noteTitle(note), status(note.status)),
    summary(note),
    h(
      "div.facts",
      note.confidence !== "unknown" && confidence(note.confidence),
      h(
        "span.tags",
        scopeTag(note),
        note.tags.map((tag) => h("span.tag", tag)),
      ),
      h("time", day(note.learned)),
    ),
    more,
  );
