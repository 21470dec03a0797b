// Changes. Each says what happened, and has the page redrawn.

import { notePath, post } from "./api.js";
import { counted } from "./format.js";
import { toast } from "./parts/toast.js";

export const announceChange = () => dispatchEvent(new Event("memorychange"));

/** Resolves to the server's answer, or to nothing after showing its refusal. */
export async function act(path, body, done, offer) {
  try {
    const answer = await post(path, body);
    toast(typeof done === "function" ? done(answer) : done, { offer });
    return answer;
  } catch (error) {
    toast(error.message, { failed: true });
  } finally {
    announceChange();
  }
}

export const archive = ({ key }) =>
  act(notePath(key, "archive"), {}, "Archived. It will not be recalled.", {
    label: "Undo",
    run: () => restore({ key }),
  });

export const restore = ({ key }) => act(notePath(key, "restore"), {}, "Restored.");

export const setConfidence = ({ key }, value) =>
  act(notePath(key, "confidence"), { value, add_frontmatter: true }, `Confidence is now ${value}.`);

export const undo = (event) =>
  act(
    `events/${event}/undo`,
    {},
    ({ notes }) => `Undone, in ${counted(notes.length, "memory", "memories")}.`,
  );
