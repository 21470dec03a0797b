// The panel for one memory, over whichever view is showing.

import { archive, restore, setConfidence } from "../actions.js";
import { get, notePath } from "../api.js";
import { fill, h } from "../dom.js";
import { capital, day } from "../format.js";
import { keepingFocus } from "../parts/focus.js";
import { empty, status } from "../parts/widgets.js";
import { go, noteLink, route, viewKey } from "../router.js";
import { editor } from "./editor.js";
import { history } from "./history.js";
import { overview } from "./overview.js";

const TABS = new Map([
  ["", { label: "Memory", draw: overview }],
  ["history", { label: "History", draw: history }],
  ["edit", { label: "Edit", draw: editor }],
]);

const drawer = document.getElementById("drawer");
let shown = { id: null, tab: "" };
let opener = null;

export async function drawDrawer({ again = false } = {}) {
  const { params } = route();
  const wanted = { id: params.get("note"), tab: params.get("tab") ?? "" };
  if (!again && wanted.id === shown.id && wanted.tab === shown.tab) return;
  const another = wanted.id !== shown.id;
  const key = another ? null : shown.key; // an edit may have changed the id
  shown = wanted;
  if (!wanted.id) return close();
  if (another && !drawer.contains(document.activeElement)) opener = document.activeElement;

  const content = await load(wanted, key).catch(failure);
  if (shown !== wanted) return;
  keepingFocus(drawer, () => fill(drawer, content));
  drawer.hidden = false;
  if (!again || another) drawer.scrollTo(0, 0);
  if (another) drawer.focus();
}

function close() {
  if (drawer.hidden) return;
  fill(drawer).hidden = true;
  opener?.focus({ preventScroll: true });
}

async function load(wanted, key) {
  const note = await get(notePath(key ?? wanted.id), { all: 1 });
  wanted.key = note.key;
  const offered = [...TABS.keys()].filter((name) => name !== "edit" || note.place === "documents");
  const tab = offered.includes(wanted.tab) ? wanted.tab : "";
  const tabLink = (name) =>
    h(
      "a",
      { href: noteLink(wanted.id, name), "aria-current": name === tab && "page" },
      TABS.get(name).label,
    );
  return [
    h(
      "header",
      closeButton(),
      h("div.facts", status(note.status), h("span", note.type), h("span", day(note.learned))),
      h("h2", { dir: "auto" }, note.title),
      controls(note),
    ),
    h("nav.tabs", { "aria-label": "Parts of the memory" }, offered.map(tabLink)),
    h("div.content", await TABS.get(tab).draw(note)),
  ];
}

function controls(note) {
  if (note.place === "team")
    return h("div.controls", h("span.quiet", "Shared by your team, and changed in its repository"));
  if (note.place !== "documents")
    return h("div.controls", h("button.primary", { onclick: () => restore(note) }, "Restore"));
  const tier = (value) =>
    h(
      "button",
      {
        "data-tier": value,
        "aria-pressed": value === note.confidence,
        onclick: () => setConfidence(note, value),
      },
      capital(value),
    );
  return h(
    "div.controls",
    h("span.quiet", "Confidence"),
    h(
      "div.segments",
      { role: "group", "aria-label": "Confidence" },
      ["high", "medium", "low"].map(tier),
    ),
    h("button.last", { onclick: async () => (await archive(note)) && leave() }, "Archive"),
  );
}

const leave = () => go(viewKey());

const closeButton = () =>
  h("button.icon.close", { onclick: leave, "aria-label": "Close", title: "Close (Esc)" }, "×");

const failure = (error) => [
  h("header", closeButton()),
  error.status === 404
    ? empty(
        "There is no such memory",
        "Its file may have been deleted. `reflect restore ID` brings it back.",
      )
    : empty("This memory could not be loaded", error.message),
];
