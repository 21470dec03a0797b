// Draws the view that the URL names, and again whenever anything happens.

import { getPage } from "./api.js";
import { h, patch } from "./dom.js";
import { show } from "./drafts.js";
import { drawDrawer } from "./drawer/drawer.js";
import { onKey } from "./keys.js";
import { follow } from "./live.js";
import { markMatches } from "./parts/marks.js";
import { empty } from "./parts/widgets.js";
import { go, link, linkTo, noteLink, route, viewKey } from "./router.js";
import { activity } from "./views/activity.js";
import { archived } from "./views/archived.js";
import { graph } from "./views/graph.js";
import { memories } from "./views/memories.js";
import { project } from "./views/project.js";
import { queued } from "./views/queued.js";
import { recall } from "./views/recall.js";
import { review } from "./views/review.js";
import { sessions } from "./views/sessions.js";
import { superseded } from "./views/superseded.js";
import { weeks } from "./views/weeks.js";

// Each place in the top bar, with its views. A view's function is named as its URL names it.
const PLACES = {
  Project: { Project: project },
  Notes: {
    All: memories,
    Superseded: superseded,
    Graph: graph,
    Queued: queued,
    Archived: archived,
  },
  Review: { Review: review },
  "Is it working?": { Weeks: weeks, Sessions: sessions, Activity: activity },
  "Try it": { "Try it": recall },
};
const TYPING_PAUSE_MS = 120;

const [main, tabs, search] = ["view", "tabs", "search"].map((id) => document.getElementById(id));
const scrolled = new Map(); // by view, for Back and Forward
let waiting = 0;
let wanted = null; // the key of the view that is being drawn, and of the one on screen
let drawn = null;
let turn = 0;
let typing = null; // the timer of a search that has not been sent yet

async function drawView() {
  const { view, params } = route();
  const [place = "Not found", views = {}] =
    Object.entries(PLACES).find(([, all]) => holds(all, view)) ?? [];
  const draw = holds(views, view) ?? notFound;
  const mine = ++turn;
  wanted = viewKey();
  document.title = `${place} · reflect`;
  drawTabs();
  const q = params.get("q") ?? "";
  if (!typing && search.value.trim() !== q) search.value = q;
  main.ariaBusy = wanted !== drawn;
  const content = await draw(params).catch((error) => {
    const canStay = error.status === 0 && drawn === wanted;
    return !canStay && empty("This view could not be loaded", error.message);
  });
  if (mine !== turn || !content) return;
  show(main, [viewsOf(place, views, view), h("div.view", { "data-key": view }, content)]);
  main.ariaBusy = "false";
  main.dataset.view = view;
  markMatches(main, q);
  markOpenNote();
  if (drawn !== wanted) scrollTo(0, (history.state && scrolled.get(wanted)) || 0);
  drawn = wanted;
  history.replaceState("visited", "");
}

const holds = (views, name) => Object.values(views).find((draw) => draw.name === name);

const tab = (draw, current, ...label) =>
  h("a", { href: linkTo(draw.name), "aria-current": current ? "page" : null }, label);

function drawTabs() {
  const links = Object.entries(PLACES).map(([place, views]) => {
    const count = views.Review && waiting > 0 && h("span.count", waiting);
    return tab(Object.values(views)[0], holds(views, route().view), place, count);
  });
  patch(tabs, links);
}

function viewsOf(place, views, view) {
  const links = Object.entries(views).map(([label, draw]) => tab(draw, draw.name === view, label));
  return links.length > 1 && h("nav.views", { "aria-label": place }, links);
}

async function notFound() {
  return empty("There is no such view", "Choose one of the tabs above.");
}

async function countReviews() {
  waiting = (await getPage("review", { limit: 0 }).catch(() => ({ total: waiting }))).total;
  drawTabs();
}

function markOpenNote() {
  const open = route().params.get("note");
  for (const title of main.querySelectorAll("[data-item]"))
    title.ariaCurrent = title.dataset.item === open ? "true" : null;
}

function onNavigation() {
  if (drawn === wanted) scrolled.set(drawn, scrollY);
  if (wanted !== viewKey()) drawView();
  else history.replaceState("visited", "");
  markOpenNote();
  drawDrawer();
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
  const used = target.closest("a, button, input, label, select, summary, svg, textarea");
  if (!used && route().params.has("note")) go(viewKey());
}

history.scrollRestoration = "manual"; // the browser would restore it before the view is back
search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(onSearch, TYPING_PAUSE_MS);
});
addEventListener("hashchange", onNavigation);
addEventListener("keydown", onKey);
addEventListener("click", followNoteLink);
main.addEventListener("click", closeDrawerOnClickBeside);
drawTabs();
follow(() => Promise.all([drawView(), drawDrawer(), countReviews()]));
