// A person's say over a note: its words, where it holds, and how it reaches the agent.

import { act } from "../actions.js";
import { notePath } from "../api.js";
import { h } from "../dom.js";
import { field, forget, isOvertaken } from "../drafts.js";
import { CUES, capital, placeName, quoted } from "../format.js";
import { cues, projectOptions } from "../parts/widgets.js";

const LEVELS = { off: "Off", once: "Stop once", always: "Always stop" };
const GUARDING = {
  off: "Lifted the guard of",
  once: "Made a guard of",
  always: "Made a firm guard of",
};

export function rule(note, projects) {
  const isOurs = note.place === "documents";
  const isLive = note.status === "live";
  return h(
    "section.rule",
    { "aria-label": "As a rule", tabindex: -1 },
    isOvertaken(`lesson ${note.key}`, note.rule.lesson) &&
      h(
        "p.notice",
        { role: "alert" },
        `While you typed, it was changed. Rewording replaces this: “${note.rule.lesson}”`,
      ),
    isOurs && wording(note),
    isLive && row("Brief", pinning(note)),
    isLive && row("Guard", guarding(note)),
    isOurs && row("Where", place(note, projects)),
    isOurs && row("Confidence", confidence(note)),
  );
}

const row = (label, content) =>
  h("div.setting", { "data-key": label }, h("span.quiet", label), h("div", content));

const change = (note, action, body, what, options) =>
  act(notePath(note.key, action), body, what, options);

/** A form of one field, whose draft is dropped once `send` has succeeded. */
function oneField(input, button, send) {
  function onsubmit(event) {
    event.preventDefault();
    const { value, dataset } = event.target.elements[0];
    if (value !== dataset.initial) send(value, { then: () => forget(dataset.key, value) });
  }
  return h("form.line", { onsubmit }, input, h("button", button));
}

const segments = (label, options, current, choose) =>
  h(
    "div.segments",
    { role: "group", "aria-label": label },
    options.map(([value, text]) =>
      h(
        "button",
        { "aria-pressed": value === current, onclick: () => value !== current && choose(value) },
        text,
      ),
    ),
  );

const wording = (note) =>
  oneField(
    field("textarea", `lesson ${note.key}`, note.rule.lesson, {
      "aria-label": "The lesson",
      dir: "auto",
      rows: 2,
      required: true,
    }),
    "Reword",
    (text, options) => change(note, "reword", { text }, `Reworded ${quoted(note.title)}`, options),
  );

/** Somebody else's note is not changed by a choice about it, so the opposite choice undoes that. */
const opposite = (note, action, body) => ({
  back: !note.rule.is_own && { path: notePath(note.key, action), body },
});

function pinning(note) {
  const was = note.rule.pinned;
  const options = [
    [null, "Automatic"],
    [true, "Pin"],
    [false, "Keep out"],
  ];
  const words = (pinned) =>
    pinned ? "Pinned" : pinned === null ? "Unpinned" : "Kept out of the brief:";
  return segments("Brief", options, was, (pinned) =>
    change(
      note,
      "pin",
      { pinned },
      `${words(pinned)} ${quoted(note.title)}`,
      opposite(note, "pin", { pinned: was }),
    ),
  );
}

function guarding(note) {
  const { guard, is_own, forbids, protects } = note.rule;
  const names = Object.keys(CUES).some((kind) => note.rule[kind].length);
  const bans = forbids.length + protects.length > 0;
  const set = (body, options) =>
    change(note, "guard", body, `${GUARDING[body.level]} ${quoted(note.title)}`, options);
  const ban = (kind, label, placeholder, button) =>
    oneField(
      field("input", `${kind} ${note.key}`, "", {
        "aria-label": label,
        placeholder,
        required: true,
      }),
      button,
      (text, options) =>
        set(
          { level: guard === "always" ? guard : "once", [kind]: [...note.rule[kind], text] },
          options,
        ),
    );
  const levels = Object.entries(LEVELS).filter(([level]) => bans || level !== "always");
  return [
    names && [
      segments("Guard", levels, guard, (level) =>
        set({ level }, opposite(note, "guard", { level: guard })),
      ),
      h("div.facts", cues(note.rule)),
    ],
    is_own
      ? h(
          "details",
          h("summary", names ? "Stop something else" : "Make it a guard"),
          ban("forbids", "A command to stop", "git push --force", "Forbid"),
          ban("protects", "Files to protect", "migrations/*.sql", "Protect"),
        )
      : !names && h("span.quiet", "It names no command or file"),
  ];
}

function place(note, projects) {
  const now =
    projects.find(({ names }) => names.includes(note.holds_in))?.name ??
    (note.holds_in || "everywhere");
  return oneField(
    field(
      "select",
      `place ${note.key}`,
      now,
      { "aria-label": "Where" },
      projectOptions(projects, now, "everywhere"),
    ),
    "Move",
    (project, options) =>
      change(
        note,
        "move",
        { project },
        `Moved ${quoted(note.title)} to ${placeName(project)}`,
        options,
      ),
  );
}

const confidence = (note) =>
  segments(
    "Confidence",
    ["high", "medium", "low"].map((tier) => [tier, capital(tier)]),
    note.confidence,
    (value) =>
      change(
        note,
        "confidence",
        { value, add_frontmatter: true },
        `Gave ${quoted(note.title)} ${value} confidence`,
      ),
  );
