// Changes. Each happens once, says what it did, and can be undone, the latest first.

import { notePath, post } from "./api.js";
import { capital, quoted } from "./format.js";
import { redraw } from "./live.js";
import { toast } from "./parts/toast.js";

const past = []; // what was done here, each as `{what, path, body}` of the request that reverses it
let busy = false;

/**
 * `path` is where to post `body`, or a function that makes the request.
 * `what` names the action, or is a function of the server's answer that does.
 * `back` reverses it where no event does, and `then` runs before the page is redrawn.
 */
export const act = (path, body, what, { back, then } = {}) =>
  once(async () => {
    const answer = await (typeof path === "function" ? path() : post(path, body));
    const words = typeof what === "function" ? what(answer) : what;
    const reverse = answer.event ? undoing(answer.event) : back;
    if (reverse) past.push({ what: words, ...reverse });
    then?.(answer);
    return [
      `${words}.${consequences(answer)}`,
      { offer: reverse && { label: "Undo", run: undoLast } },
    ];
  });

const consequences = ({ replaced = [], in_review }) =>
  replaced.map((title) => ` It replaces ${quoted(title)}.`).join("") +
  (in_review ? " It clashes with another note, which Review asks you about." : "");

export const undoLast = () =>
  past.length > 0 &&
  once(() => {
    const last = past.pop();
    return reverse(last).catch((error) => {
      if (error.status === 0 || error.status === 503) past.push(last); // it can be tried again
      throw error;
    });
  });

export const undo = (event, what) => once(() => reverse({ what, ...undoing(event) }));

const undoing = (event) => ({ path: `events/${event}/undo` });

async function reverse({ what, path, body }) {
  const { now = [] } = await post(path, body);
  const same = past.findIndex((one) => !body && one.path === path);
  if (same >= 0) past.splice(same, 1);
  const gone = now.filter(({ status }) => status === "archived").slice(0, 2);
  const effects = gone.map(({ title }) => ` ${quoted(title)} is now archived.`);
  const offer = past.length > 0 && { label: "Undo the one before", run: undoLast };
  return [`Undone: ${what}.${effects.join("")}`, { offer }];
}

/** Another button may take this one's place, so the keyboard steps off it. */
async function once(work) {
  if (busy) return;
  busy = true;
  document.body.classList.add("busy");
  const pressed = document.activeElement.closest("button");
  if (pressed)
    (pressed.closest("[tabindex='-1']") ?? document.querySelector("main")).focus({
      preventScroll: true,
    });
  const said = await work().catch((error) => [`${capital(error.message)}.`, { failed: true }]);
  await redraw();
  busy = false;
  document.body.classList.remove("busy");
  toast(...said);
}

// The second half of a double click would meet whatever has moved under the pointer.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button:not(.repeats)")) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.closest("[tabindex='-1']")?.focus({ preventScroll: true });
  },
  { capture: true },
);

export const restore = ({ key, title }) =>
  act(notePath(key, "restore"), {}, `Restored ${quoted(title)}`);
