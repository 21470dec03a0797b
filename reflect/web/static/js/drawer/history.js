// Why a note exists, how it changed, and where it was used.

import { undo } from "../actions.js";
import { get, notePath } from "../api.js";
import { h } from "../dom.js";
import { capital, dollars, eventName, quoted } from "../format.js";
import { diff, projectTag, when } from "../parts/widgets.js";
import { linkTo } from "../router.js";
import { section } from "./overview.js";

const SOURCES = {
  scan: "on disk",
  undo: "by an undo",
  review: "in review",
  sidecar: "entities only",
  browser: "in the browser",
  cli: "on the command line",
  add: "on the command line",
  drain: "by the drain",
};

export async function history(note) {
  const { quote, runs, revisions, recalls } = await get(notePath(note.key, "history"));
  return [
    section(
      "Taught by",
      quote
        ? h("blockquote.quote", { dir: "auto" }, quote)
        : h(
            "p.quiet",
            "No quote is on record: it was written or imported, not taught in a session.",
          ),
      runs.map((run) =>
        h(
          "p.quiet",
          `Written by ${run.model || run.writer}, `,
          when(run.at),
          `, in a run that cost ${dollars(run.cost_usd)}.`,
        ),
      ),
    ),
    section(
      "Changes",
      h("ol.changes", revisions.map((one, at) => change(note, one, at === 0)).reverse()),
    ),
    section(
      "Latest uses",
      recalls.length
        ? h("ul.rows", recalls.map(use))
        : h("p.quiet", "Not delivered in any session yet."),
    ),
  ];
}

function change(note, revision, first) {
  const what = `${eventName(revision)}, ${quoted(note.title)}`;
  return h(
    "li",
    { "data-key": revision.event },
    h(
      "div.facts",
      h("strong", capital(revision.type.replace("note.", ""))),
      h("span", SOURCES[revision.by] ?? `by ${revision.by}`),
      when(revision.at),
      revision.by !== "team" &&
        revision.undo_next &&
        h(
          "button.last",
          { onclick: () => undo(revision.event, what) },
          first ? "Undo and archive" : "Undo",
        ),
    ),
    revision.reason && h("p.quiet", capital(revision.reason)),
    revision.diff &&
      (first
        ? h("details", h("summary", "The first version"), diff(revision.diff))
        : diff(revision.diff)),
  );
}

function use({ type, detail, project, session, at }) {
  const [, moment, query] = detail.match(/^(\w*)(?:: )?(.*)$/s);
  const about = type === "recall.served" ? query : detail;
  return h(
    "li",
    h(
      "a.title",
      { href: session && linkTo("sessions", { id: session }) },
      eventName({ type, moment }),
      about && h("span.quiet", ` ${about}`),
    ),
    projectTag(project),
    when(at),
  );
}
