// Draws the view that the URL names, and again whenever the memory changes.

import { getPage } from "./api.js";
import { fill, h } from "./dom.js";
import { drawDrawer } from "./drawer/drawer.js";
import { onKey } from "./keys.js";
import { keepingFocus } from "./parts/focus.js";
import { empty } from "./parts/widgets.js";
import { go, link, linkTo, noteLink, route, viewKey } from "./router.js";
import { activity } from "./views/activity.js";
import { archived } from "./views/archived.js";
import { graph } from "./views/graph.js";
import { memories } from "./views/memories.js";
import { recall } from "./views/recall.js";
import { review } from "./views/review.js";
import { stats } from "./views/stats.js";
import { superseded } from "./views/superseded.js";
import { timeline } from "./views/timeline.js";

const VIEWS = new Map([
  ["memories", { label: "Memories", draw: memories }],
  ["timeline", { label: "Timeline", draw: timeline }],
  ["superseded", { label: "Superseded", draw: superseded }],
  ["graph", { label: "Graph", draw: graph }],
  ["stats", { label: "Stats", draw: stats }],
  ["archived", { label: "Archived", draw: archived }],
  ["activity", { label: "Activity", draw: activity }],
  ["review", { label: "Review", draw: review }],
  ["recall", { label: "Recall tester", draw: recall }],
]);
const TYPING_PAUSE_MS = 120;

const [main, tabs, search] = ["view", "tabs", "search"].map((id) => document.getElementById(id));
const waiting = h("span.count", { hidden: true });
let drawn = null;
let drawing = new AbortController();
let typing = null; // the timer of a search that has not been sent yet

async function drawView() {
  const { view, params } = route();
  const { label, draw } = VIEWS.get(view) ?? { label: "Not found", draw: notFound };
  const moved = drawn !== viewKey();
  drawn = viewKey();
  drawing.abort();
  const { signal } = (drawing = new AbortController());
  document.title = `${label} · reflect`;
  for (const tab of tabs.children) tab.ariaCurrent = tab.hash === linkTo(view) ? "page" : null;
  const q = params.get("q") ?? "";
  if (!typing && search.value.trim() !== q) search.value = q;
  main.ariaBusy = "true";
  const content = await draw(params, signal).catch((error) =>
    empty("This view could not be loaded", error.message),
  );
  if (signal.aborted) return;
  keepingFocus(main, () => fill(main, content));
  main.ariaBusy = "false";
  main.dataset.view = view;
  markOpenNote();
  if (moved) scrollTo(0, 0);
}

async function notFound() {
  return empty("There is no such view", "Choose one of the tabs above.");
}

async function countReviews() {
  const { total } = await getPage("review", { limit: 0 }).catch(() => ({ total: 0 }));
  fill(waiting, total).hidden = !total;
}

function markOpenNote() {
  const open = route().params.get("note");
  for (const title of main.querySelectorAll(".card [data-item]"))
    title.ariaCurrent = title.dataset.item === open ? "true" : null;
}

function onNavigation() {
  if (main.dataset.view !== route().view) countReviews();
  if (drawn !== viewKey()) drawView();
  markOpenNote();
  drawDrawer();
}

function onChange() {
  drawView();
  drawDrawer({ again: true });
  countReviews();
}

function onSearch() {
  typing = null;
  const here = route().view === "memories";
  const q = search.value.trim();
  const url = here ? link({ q, sort: null }) : linkTo("memories", { q });
  go(url, { replace: here && route().params.has("q") });
}

/** A link between notes opens the drawer over whichever view is showing. */
function followNoteLink(event) {
  const target = event.target.closest(".prose a[href^='#']");
  if (!target) return;
  event.preventDefault();
  go(noteLink(new URLSearchParams(target.hash.split("?")[1]).get("note")));
}

function closeDrawerOnClickBeside({ target }) {
  const used = target.closest("a, button, label, select, summary, svg, textarea");
  if (!used && route().params.has("note")) go(viewKey());
}

fill(
  tabs,
  [...VIEWS].map(([view, { label }]) =>
    h("a", { href: linkTo(view) }, label, view === "review" && waiting),
  ),
);
search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(onSearch, TYPING_PAUSE_MS);
});
addEventListener("hashchange", onNavigation);
addEventListener("memorychange", onChange);
addEventListener("keydown", onKey);
addEventListener("click", followNoteLink);
main.addEventListener("click", closeDrawerOnClickBeside);
onChange();
