// Following the log: the page is redrawn whenever anything has happened.

import { get } from "./api.js";

const POLL_MS = 1000;
const STALE_MS = 30_000; // settings, instruction files and "2 minutes ago" change with no event
const offline = document.getElementById("offline");
let draw;
let seen = null; // the latest event when the page was last drawn whole
let due = 0; // when to draw it even if nothing has happened

export const redraw = () => draw();

addEventListener("focus", () => (due = 0));
addEventListener("unanswered", () => {
  due = 0;
  offline.hidden = false;
});

export async function follow(drawPage) {
  draw = drawPage;
  for (; ; await new Promise((wake) => setTimeout(wake, POLL_MS))) {
    if (document.hidden && seen !== null) continue;
    const { latest, status } = await get("pulse").catch((error) => error);
    if (status === 0 || (latest === seen && Date.now() < due)) continue;
    offline.hidden = true;
    [seen, due] = [latest, Date.now() + STALE_MS];
    await drawPage();
  }
}
