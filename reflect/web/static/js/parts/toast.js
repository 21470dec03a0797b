import { fill, h } from "../dom.js";
import { withCode } from "./widgets.js";

const SHOWN_MS = 6000;
const toasts = document.getElementById("toasts");

/** `offer` is a button: `{label, run}`. A failure stays until it is dismissed or replaced. */
export function toast(text, { failed = false, offer } = {}) {
  const button = ({ label, run }) =>
    h("button", { onclick: () => (element.remove(), run?.()) }, label);
  const element = h(
    failed ? "div.toast.failed" : "div.toast",
    h("span", withCode(text)),
    offer && button(offer),
    failed && button({ label: "Dismiss" }),
  );
  fill(toasts, element);
  if (!failed) setTimeout(() => element.remove(), SHOWN_MS);
}
