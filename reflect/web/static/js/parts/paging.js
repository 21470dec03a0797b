// A list that is fetched a page at a time.

import { getPage } from "../api.js";
import { fill, h } from "../dom.js";
import { number } from "../format.js";
import { viewKey } from "../router.js";
import { toast } from "./toast.js";

const PAGE = 50;
let last = { key: null, shown: PAGE }; // so that a redraw keeps the pages already asked for

/** `draw` turns all the items fetched so far into elements. */
export async function pagedList(path, params, draw) {
  if (last.key !== viewKey()) last = { key: viewKey(), shown: PAGE };
  const fetchPage = (offset, limit) =>
    getPage(path, [...new URLSearchParams(params), ["offset", offset], ["limit", limit]]);
  const { items, total } = await fetchPage(0, last.shown);
  const element = h("div");

  async function more({ target }) {
    target.disabled = true;
    try {
      const before = element.querySelectorAll("[data-item]").length;
      items.push(...(await fetchPage(items.length, PAGE)).items);
      last.shown = items.length;
      show().querySelectorAll("[data-item]")[before]?.focus({ preventScroll: true });
    } catch (error) {
      target.disabled = false;
      toast(error.message, { failed: true });
    }
  }

  function show() {
    const left = total - items.length;
    return fill(
      element,
      draw(items),
      left > 0 && h("button.more", { onclick: more }, `Show more (${number(left)} left)`),
    );
  }

  return { element: show(), total };
}
