// Sessions, and the story of one.

import { get } from "../api.js";
import { h } from "../dom.js";
import { capital, clientName, counted, eventName, moment } from "../format.js";
import { pagedList } from "../parts/paging.js";
import { empty, heading, noteTitle, projectTag, when } from "../parts/widgets.js";
import { linkTo } from "../router.js";

const NOTES_AT_FIRST = 10;
const LEARNED = {
  "note.captured": "Learned",
  "note.revised": "A lesson was revised",
  "note.superseded": "A lesson was replaced",
};

export async function sessions(params) {
  if (params.has("id")) return story(await get("session", { id: params.get("id") }));
  const { element, total } = await pagedList("sessions", {}, (all) => h("div.cards", all.map(row)));
  if (!total)
    return empty("No sessions yet", "`reflect doctor` checks that your agent is connected.");
  return [heading("Sessions", `${counted(total, "session")} in which reflect took part`), element];
}

const row = (one) =>
  h(
    "article.card",
    { "data-key": one.id },
    h(
      "div.split",
      h(
        "h2",
        h(
          "a.title",
          { href: linkTo("sessions", { id: one.id }), "data-item": one.id, dir: "auto" },
          one.about ?? moment(one.started),
        ),
      ),
      when(one.started),
    ),
    h("div.facts", facts(one)),
  );

const facts = ({ project, client, delivered, stopped, repeated, learned, characters }) => [
  projectTag(project),
  client && h("span.tag", clientName(client)),
  delivered + characters > 0 &&
    h("span", `${counted(delivered, "lesson")} delivered, in ${counted(characters, "character")}`),
  learned > 0 &&
    h("span.badge", { "data-series": "learned" }, `${counted(learned, "lesson")} learned`),
  stopped > 0 &&
    h("span.badge", { "data-series": "stopped" }, `${counted(stopped, "call")} stopped`),
  repeated > 0 &&
    h("span.badge", { "data-series": "repeated" }, `${counted(repeated, "correction")} repeated`),
];

function story(session) {
  if (!session.steps.length)
    return empty("There is no such session", "The log holds nothing of it.");
  const isQuiet = ({ type, notes }) => type === "recall.served" && !notes.length;
  const { true: quiet, false: steps = [] } = Object.groupBy(session.steps, isQuiet);
  return h(
    "div.narrow",
    heading(`Session of ${moment(session.steps[0].at)}`, h("span.facts", facts(session))),
    h("ol.story", steps.map(step)),
    quiet && h("p.quiet", `Nothing was added to ${counted(quiet.length, "prompt")}.`),
  );
}

function step(one) {
  const [series, title] = told(one);
  const said = one.query || one.quote;
  const [first, rest] = [one.notes.slice(0, NOTES_AT_FIRST), one.notes.slice(NOTES_AT_FIRST)];
  const entry = (note) =>
    h(
      "li.split",
      note.id ? noteTitle(note) : note.title,
      h("span.quiet", capital(note.why || one.reason || "")),
    );
  const entries = (notes) => h("ul.entries.short", notes.map(entry));
  return h(
    "li",
    { "data-key": one.event, "data-series": series },
    h("time", moment(one.at, { timeStyle: "short" })),
    h(
      "div",
      h("h2", title, one.agent && h("span.tag", "subagent")),
      said && h("blockquote.quote", { dir: "auto" }, said),
      one.call && h("pre", one.call),
      first.length > 0 && entries(first),
      rest.length > 0 && h("details", h("summary", `${rest.length} more`), entries(rest)),
    ),
  );
}

function told({ type, moment, broke, injected }) {
  if (type === "recall.served") return ["delivered", eventName({ type, moment })];
  if (type === "guard.stopped")
    return [
      "stopped",
      broke ? "Stopped a call that broke a rule" : "Held a call until the agent had read a rule",
    ];
  if (type === "correction.repeated")
    return [
      "repeated",
      `You had to repeat this, ${injected ? "though the agent had been told" : "and the agent had not been told"}`,
    ];
  return type in LEARNED ? ["learned", LEARNED[type]] : ["", "You said"];
}
