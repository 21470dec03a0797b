// Decisions. Each shows where its notes hold, what differs, and what either answer does.

import { act } from "../actions.js";
import { h } from "../dom.js";
import { capital, counted, day, quoted, where } from "../format.js";
import { pagedList } from "../parts/paging.js";
import { diff, empty, heading, noteTitle, scopeTag, when, withCode } from "../parts/widgets.js";

const KINDS = {
  quarantine: "Held back",
  unplaced: "From an unknown place",
  skill: "Skill proposal",
  wrong: "Reported wrong",
  revert: "Reverted commit",
  pin: "Repeated",
  guard: "Repeated",
  stale: "Its files are gone",
};
const PAIRS = ["duplicate", "contradiction"];

export const kindBadge = (kind) =>
  h("span.badge", { "data-state": kind }, KINDS[kind] ?? capital(kind));

export async function review() {
  const { element, total } = await pagedList("review", {}, (items) =>
    h("div.cards", { tabindex: -1 }, items.map(item)),
  );
  if (!total)
    return empty(
      "Nothing to review",
      "Duplicates, contradictions, quarantined imports and skill proposals wait here for your decision.",
    );
  return h(
    "div.narrow",
    heading("Review", `${counted(total, "decision")} waiting for you`),
    element,
  );
}

function item(one) {
  const { id, kind, summary, opened, notes, detail } = one;
  const pair = PAIRS.includes(kind);
  const [older, newer] = notes;
  const narrows = pair && newer.holds_in && newer.holds_in !== older.holds_in;
  const answer = (verdict, done, effect) => {
    const decide = () =>
      act(`review/${encodeURIComponent(id)}/${verdict}`, {}, `${done} ${quoted(summary)}`);
    return h("div", h("button", { onclick: decide }, capital(verdict)), h("p", withCode(effect)));
  };
  return h(
    "article.panel.review",
    { "data-key": id, "data-review": kind },
    h("div.facts", kindBadge(kind), when(opened)),
    summary !== older?.title && h("h2", summary),
    h(
      "div.sides",
      notes.map((note, at) => side(note, pair && ["Older", "Newer"][at])),
    ),
    detail.path && h("p.quiet", h("code", detail.path)),
    detail.diff && diff(detail.diff),
    narrows &&
      h(
        "p.notice",
        `The older note holds ${where(older)}, and the newer only ${where(newer)}. If you approve, the agent is told neither anywhere else.`,
      ),
    h(
      "footer",
      answer(
        "approve",
        "Approved",
        `${approving(one)}.${one.is_final ? " This cannot be undone." : ""}`,
      ),
      answer("reject", "Rejected", `${rejecting(one)}.`),
    ),
  );
}

function approving({ kind, notes: [first, second], approving }) {
  if (PAIRS.includes(kind))
    return `Retire ${quoted(first.title)} ${where(first)}, and keep ${quoted(second.title)}`;
  if (kind === "quarantine") return `Let the agent be told this ${where(first)}`;
  if (kind === "unplaced")
    return "Let it hold everywhere. To give it one project, open it and move it";
  if (kind === "pin") return "Put it first in the brief. To make it a guard, open it";
  return capital(approving);
}

const rejecting = ({ kind, rejecting }) =>
  kind === "contradiction"
    ? "Keep both. To keep only the older, open the newer and archive it"
    : capital(rejecting);

const side = (note, role) =>
  h(
    "div.card",
    h("div.facts", scopeTag(note), role && `${role} · `, day(note.learned)),
    h("h2", noteTitle(note)),
    note.summary !== note.title && h("p", withCode(note.summary)),
  );
