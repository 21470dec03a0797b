// The log as it grows.

import { undo } from "../actions.js";
import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { capital, day, dollars, eventName, number } from "../format.js";
import { columns, tile } from "../parts/charts.js";
import { keepingFocus } from "../parts/focus.js";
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
const TOTALS = { signals: number, drains: number, recalls: number, errors: number, spend: dollars };
const NAMES = { "recall.served": "Recalled", "error.raised": "Error", "search.ran": "Search" };
const PAGE = 50;
const POLL_MS = 1500;

export async function activity(params, signal) {
  const kind = params.get("kind") ?? "";
  const read = (range) => get("activity", { kind, limit: PAGE, ...range });
  const [tiles, list, live] = [h("div.tiles"), h("div"), h("span.live", "Live")];
  let events = await read();
  let more = events.length === PAGE;

  function drawList() {
    const rows = [
      h("ol.events", events.map(row)),
      more && h("button.more", { onclick: showEarlier }, "Show earlier"),
    ];
    keepingFocus(list, () => fill(list, events.length ? rows : nothingYet()));
  }

  async function drawTiles() {
    fill(tiles, totals(await get("activity/days")));
  }

  async function showEarlier() {
    const earlier = await read({ before: events.at(-1).position });
    [events, more] = [[...events, ...earlier], earlier.length === PAGE];
    drawList();
  }

  async function follow() {
    const fresh = await read({ after: events[0]?.position ?? 0 });
    if (!fresh.length) return;
    // A full page may have left a gap, so the list starts again from it.
    [events, more] = fresh.length === PAGE ? [fresh, true] : [[...fresh, ...events], more];
    drawList();
    await drawTiles();
  }

  async function poll() {
    if (signal.aborted) return;
    const connected =
      document.hidden ||
      (await follow().then(
        () => true,
        () => false,
      ));
    fill(live, connected ? "Live" : "Reconnecting").classList.toggle("lost", !connected);
    setTimeout(poll, POLL_MS);
  }

  drawList();
  await drawTiles();
  setTimeout(poll, POLL_MS);
  return [
    heading(
      ["Activity", live],
      "Totals are for the last 14 days",
      choices("kind", "Kind", KINDS, kind),
    ),
    tiles,
    list,
  ];
}

const totals = (days) =>
  Object.entries(TOTALS).map(([name, format]) => {
    const points = days.map((one) => ({
      value: one[name],
      title: `${day(one.day)}: ${format(one[name])}`,
    }));
    const element = tile(
      capital(name),
      format(points.reduce((sum, { value }) => sum + value, 0)),
      columns(points),
    );
    element.dataset.kind = name;
    return element;
  });

function row(event) {
  const silent = event.type === "recall.served" && !event.notes.length;
  const quoted = event.summary && ["signals", "recalls"].includes(event.kind);
  const words = silent ? "No memory was relevant enough" : event.summary;
  return h(
    "li",
    { "data-kind": silent ? "other" : event.kind },
    h("strong", silent ? "Nothing recalled" : (NAMES[event.type] ?? eventName(event.type))),
    h("div", words && h(quoted ? "q" : "span", words), event.notes.map(noteTitle)),
    h(
      "div.facts",
      projectTag(event.project),
      event.cost_usd != null && h("b", dollars(event.cost_usd)),
      event.undoable &&
        h(
          "button.subtle",
          { onclick: () => undo(event.id), "aria-label": `Undo event ${event.position}` },
          "Undo",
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
