// The panel for one note, over whichever view is showing.

import { act, restore } from "../actions.js";
import { get, notePath } from "../api.js";
import { fill, h } from "../dom.js";
import { show } from "../drafts.js";
import { day, quoted } from "../format.js";
import { empty, scopeTag, status } from "../parts/widgets.js";
import { go, noteLink, route, viewKey } from "../router.js";
import { draftOf, editor } from "./editor.js";
import { history } from "./history.js";
import { overview } from "./overview.js";

const TABS = new Map([
  ["", { label: "Note", draw: overview }],
  ["history", { label: "History", draw: history }],
  ["edit", { label: "Edit the file", draw: editor }],
]);

const drawer = document.getElementById("drawer");
const keys = new Map(); // by id, which an edit or a rename may change
let shown = { id: null, tab: "" };
let turn = 0;
let opener = null;

export async function drawDrawer() {
  const { params } = route();
  const [id, tab, mine] = [params.get("note"), params.get("tab") ?? "", ++turn];
  if (!id) return close();
  const content = await load(id, tab).catch((error) => {
    const canStay = error.status === 0 && id === shown.id;
    return !canStay && failure(error, keys.get(id));
  });
  if (mine !== turn || !content) return;
  const another = id !== shown.id;
  if (another && !drawer.contains(document.activeElement)) opener = document.activeElement;
  if (another) fill(drawer);
  show(drawer, content);
  drawer.hidden = false;
  if (another || tab !== shown.tab) drawer.scrollTo(0, 0);
  if (another) drawer.focus();
  shown = { id, tab };
}

function close() {
  shown = { id: null, tab: "" };
  if (drawer.hidden) return;
  fill(drawer).hidden = true;
  (opener?.isConnected ? opener : document.querySelector("main")).focus({ preventScroll: true });
}

async function load(id, wanted) {
  const note = await get(notePath(keys.get(id) ?? id), { all: 1 });
  keys.set(id, note.key);
  const isOurs = note.place === "documents";
  const offered = [...TABS.keys()].filter((name) => name !== "edit" || isOurs);
  const tab = offered.includes(wanted) ? wanted : "";
  const tabLink = (name) =>
    h(
      "a",
      { href: noteLink(id, name), "aria-current": name === tab && "page" },
      TABS.get(name).label,
    );
  return [
    h(
      "header",
      closeButton(),
      h(
        "div.facts",
        status(note.status),
        scopeTag(note),
        h("span", note.type),
        h("span", day(note.learned)),
      ),
      h("div.split", h("h2", { dir: "auto" }, note.title), mainAction(note)),
    ),
    h("nav.tabs", { "aria-label": "Parts of the note" }, offered.map(tabLink)),
    h(
      "div.content",
      { "data-key": tab },
      !isOurs && unsaved(note.key),
      await TABS.get(tab).draw(note),
    ),
  ];
}

function mainAction(note) {
  if (note.place === "team") return h("span.quiet", "Your team's");
  if (note.place !== "documents")
    return h("button.primary", { onclick: () => restore(note) }, "Restore");
  const onclick = () => act(notePath(note.key, "archive"), {}, `Archived ${quoted(note.title)}`);
  return h("button", { onclick, title: "Retire it. The agent is not told it again." }, "Archive");
}

const unsaved = (key) =>
  draftOf(key) != null &&
  h(
    "div",
    h("p.notice", "Your unsaved edit is kept until the note is back:"),
    h("pre.injection", draftOf(key)),
  );

const leave = () => go(viewKey());

const closeButton = () =>
  h("button.icon.close", { onclick: leave, "aria-label": "Close", title: "Close (Esc)" }, "×");

const failure = (error, key) => [
  h("header", closeButton()),
  error.status === 404
    ? empty("There is no such memory", "Its file may have been deleted. Activity can undo that.")
    : empty("This note could not be loaded", error.message),
  unsaved(key),
];
