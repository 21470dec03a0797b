// Editing a note's file. A save names the revision that it is based on.

import { announceChange } from "../actions.js";
import { get, notePath, post } from "../api.js";
import { fill, h } from "../dom.js";
import { toast } from "../parts/toast.js";
import { go, noteLink, route } from "../router.js";

const drafts = new Map(); // by key, so that closing the drawer loses nothing

addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());

export async function editor(note) {
  const source = drafts.get(note.key) ?? (await get(notePath(note.key, "source")));
  if (source.revision) return form(note, source);
  const reveal = async () => fill(holder, form(note, await revealed(note)));
  const holder = h(
    "div",
    h(
      "p.notice",
      `This memory holds what looks like a secret (${source.secrets.join(", ")}). Editing shows it.`,
    ),
    h("button", { onclick: reveal }, "Reveal and edit"),
  );
  return holder;
}

const revealed = (note) => get(notePath(note.key, "source"), { reveal: 1 });

function form(note, { text, revision }) {
  const area = h(
    "textarea",
    { "aria-label": "Text of the note", spellcheck: "false", oninput: keep, onkeydown },
    text,
  );
  const trouble = h("div", { role: "alert" });

  function keep() {
    drafts.set(note.key, { text: area.value, revision });
  }

  function onkeydown(event) {
    if (!(event.ctrlKey || event.metaKey) || !["s", "Enter"].includes(event.key)) return;
    event.preventDefault();
    save();
  }

  function leave() {
    drafts.delete(note.key);
    go(noteLink(route().params.get("note")));
  }

  async function save() {
    try {
      const { warnings } = await post(notePath(note.key, "edit"), { text: area.value, revision });
      toast(warnings.length ? `Saved, but: ${warnings.join("; ")}.` : "Saved.");
      leave();
      announceChange();
    } catch (error) {
      fill(
        trouble,
        h("p.notice", `Not saved: ${error.message}.`),
        error.status === 409 && (await conflict()),
      );
    }
  }

  async function conflict() {
    const theirs = await get(notePath(note.key, "source"));
    const overwrite = async () => {
      revision = theirs.revision ?? (await revealed(note)).revision;
      save();
    };
    return [
      h("h3.label", "Now on disk"),
      h("pre", theirs.text),
      h("button", { onclick: overwrite }, "Replace it with mine"),
    ];
  }

  return h(
    "div.editor",
    trouble,
    area,
    h(
      "div.controls",
      h("button.primary", { onclick: save }, "Save"),
      h("button", { onclick: leave }, "Discard"),
      h("code.last", note.file),
    ),
  );
}
