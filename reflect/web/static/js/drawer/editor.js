// Editing a note's file. A save names the revision that it is based on.

import { act } from "../actions.js";
import { get, notePath, post } from "../api.js";
import { h } from "../dom.js";
import { drafts, field, forget } from "../drafts.js";
import { quoted } from "../format.js";
import { redraw } from "../live.js";
import { diff } from "../parts/widgets.js";

const sources = new Map(); // by key: the `text` and `revision` being edited, and any `conflict`
const revealed = new Set();

export const draftOf = (key) => drafts.get(`file ${key}`);

export async function editor(note) {
  const { key } = note;
  const before = sources.get(key);
  const source = await get(notePath(key, "source"), { reveal: revealed.has(key) });
  if (draftOf(key) == null && sources.get(key) === before) sources.set(key, source);
  if (sources.get(key).revision) return form(note, sources.get(key));
  return h(
    "div",
    h(
      "p.notice",
      `This note holds what looks like a secret (${source.secrets.join(", ")}). Editing shows it.`,
    ),
    h("button", { onclick: () => revealed.add(key) && redraw() }, "Reveal and edit"),
  );
}

function form(note, { text, conflict }) {
  function onkeydown(event) {
    if (!(event.ctrlKey || event.metaKey) || !["s", "Enter"].includes(event.key)) return;
    event.preventDefault();
    save(note);
  }
  const discard = () => drafts.delete(`file ${note.key}`) && redraw();
  return h(
    "div.editor",
    conflict &&
      h(
        "div",
        { role: "alert" },
        h(
          "p.notice",
          "Not saved: the file changed meanwhile. Saving yours would make these changes to it.",
        ),
        diff(conflict.diff),
        h(
          "button",
          { onclick: () => save(note, { revision: conflict.revision }) },
          "Replace it with mine",
        ),
      ),
    field("textarea", `file ${note.key}`, text, {
      "aria-label": "Text of the note",
      spellcheck: "false",
      onkeydown,
    }),
    h(
      "div.controls",
      h("button.primary", { onclick: () => save(note) }, "Save"),
      h("button", { onclick: discard }, "Discard"),
      h("code.last", note.file),
    ),
  );
}

/** `over` is the version on disk whose diff was shown, if that is to be replaced. */
function save({ key, title }, over) {
  const source = sources.get(key);
  const text = draftOf(key) ?? source.text;
  const send = (more) => post(notePath(key, "edit"), { text, revision: source.revision, ...more });
  async function request() {
    try {
      // Only a stale edit needs its base, which doubles the request.
      return await send(over).catch((error) =>
        error.status === 409 && !over ? send({ base: source.text }) : Promise.reject(error),
      );
    } catch (error) {
      if (error.status === 409) source.conflict = error.details;
      throw error;
    }
  }
  const what = ({ warnings }) => [`Saved ${quoted(title)}`, ...warnings].join("; ");
  const then = ({ revision }) => {
    sources.set(key, { text, revision });
    forget(`file ${key}`, text);
  };
  act(request, null, what, { then });
}
