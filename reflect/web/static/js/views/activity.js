// The log as it grows, with one row for each action.

import { undo } from "../actions.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { dollars, eventName, noteCount, number, quoted } from "../format.js";
import { moreButton, pageSize } from "../parts/paging.js";
import { choices, empty, heading, noteTitle, projectTag, when } from "../parts/widgets.js";

const KINDS = {
  "": "All",
  signals: "Signals",
  drains: "Drains",
  recalls: "Recalls",
  errors: "Errors",
  spend: "Spend",
  notes: "Notes",
};
const MOST_NOTES = 5;

export async function activity(params) {
  const kind = params.get("kind") ?? "";
  const [wanted, events] = [pageSize(), []];
  let more = true;
  // An action's events stay together, however many they are.
  const actions = () => [...Map.groupBy(events, ({ action }) => action).values()];
  while (more && actions().length <= wanted) {
    const before = events.at(-1)?.position ?? "";
    const page = await get("activity", { kind, before, limit: 100 });
    events.push(...page);
    more = page.length === 100;
  }
  const rows = actions();
  return [
    heading(
      "Activity",
      "Everything that reflect does, as it happens",
      choices("kind", "Kind", KINDS, kind),
    ),
    rows.length ? h("ol.events", { tabindex: -1 }, rows.slice(0, wanted).map(row)) : nothingYet(),
    rows.length > wanted && moreButton("Show earlier"),
  ];
}

function row(events) {
  const event = events.at(-1); // the cause of the others
  const notes = [
    ...new Map(
      events.toReversed().flatMap((one) => one.notes.map((note) => [note.id, note])),
    ).values(),
  ];
  const others = Math.max(notes.length - MOST_NOTES, 0) + event.more_notes;
  const silent = event.type === "recall.served" && !notes.length;
  const name = silent ? "Nothing delivered" : eventName(event);
  const isSaid = ["signals", "recalls"].includes(event.kind);
  const subject =
    notes.length > 1 && !event.verdict
      ? noteCount(notes.length)
      : quoted((event.verdict && event.summary) || (notes[0]?.title ?? ""));
  const what = `${name}, ${subject}`;
  const creates = events.some(({ type }) => type === "note.captured" || type.endsWith(".finished"));
  return h(
    "li",
    { "data-key": event.action, "data-kind": silent ? "other" : event.kind },
    h("strong", name),
    h(
      "div",
      event.undid && h("span", eventName(event.undid)),
      event.summary && h(isSaid ? "q" : "span", event.summary),
      notes.slice(0, MOST_NOTES).map(noteTitle),
      others > 0 && h("span", `and ${number(others)} more`),
    ),
    h(
      "div.facts",
      projectTag(event.project),
      event.cost_usd != null && h("b", dollars(event.cost_usd)),
      event.undoable &&
        h(
          "button.subtle",
          { onclick: () => undo(event.id, what), title: what },
          creates ? "Undo and archive" : "Undo",
        ),
      when(event.at),
    ),
  );
}

const nothingYet = () =>
  empty(
    "Nothing has happened yet",
    "Signals, drains, recalls, errors and spend appear here as they occur. `reflect doctor` checks that your agent is connected.",
  );
