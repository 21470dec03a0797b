// What has been typed or chosen and not yet sent. It outlives a redraw, and leaving the view.

import { h, patch } from "./dom.js";

export const drafts = new Map(); // by the field's key
const origins = new Map(); // for each text field, what it showed when its draft was begun

/** A field that shows its draft, or else `initial`. */
export const field = (tag, key, initial, attributes, ...options) =>
  Object.assign(h(tag, { "data-key": key, "data-initial": initial, ...attributes }, options), {
    value: initial,
  });

addEventListener("input", ({ target: { dataset, value, options } }) => {
  if (!("initial" in dataset)) return;
  if (!options && !drafts.has(dataset.key)) origins.set(dataset.key, dataset.initial);
  if (value === dataset.initial) drafts.delete(dataset.key);
  else drafts.set(dataset.key, value);
});

addEventListener("beforeunload", (event) => {
  if ([...origins.keys()].some((key) => drafts.has(key))) event.preventDefault();
});

/** Whether what is being retyped has meanwhile become `current`, by another hand. */
export const isOvertaken = (key, current) => drafts.has(key) && origins.get(key) !== current;

/** Once it is sent. Whatever was typed after `sent` stays. */
export function forget(key, sent) {
  if (drafts.get(key) === sent) drafts.delete(key);
  else origins.set(key, sent);
}

/** Draws `content` in `container`, leaving the keyboard and the drafts where they were. */
export function show(container, content) {
  const focused = container.contains(document.activeElement) && document.activeElement;
  patch(container, content);
  for (const one of container.querySelectorAll("[data-initial]")) {
    const value = drafts.get(one.dataset.key) ?? one.dataset.initial;
    if (one.value !== value) one.value = value;
  }
  if (!focused || container.contains(document.activeElement)) return;
  const again = focused.isConnected ? focused : document.getElementById(focused.id || null);
  (again ?? container).focus({ preventScroll: true });
}
