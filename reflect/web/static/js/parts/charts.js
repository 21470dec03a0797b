// Charts made of plain elements, so that they wrap, scale and read aloud.

import { h } from "../dom.js";
import { number } from "../format.js";

const entries = (counts) => Object.entries(counts).sort((a, b) => b[1] - a[1]);

export const panel = (title, ...content) => h("section.panel", h("h2", title), content);

export const tile = (label, value, ...more) =>
  h("div.tile", h("span", label), h("strong", value), more);

/** One bar for each of the largest counts. `linkOf` may give each a place to go. */
export function bars(counts, linkOf = () => null, most = 10) {
  const rows = entries(counts);
  if (!rows.length) return h("p.quiet", "Nothing yet.");
  return h(
    "div.bars",
    rows
      .slice(0, most)
      .map(([name, count]) =>
        h(
          "a",
          { href: linkOf(name), title: name },
          h("span", name),
          h("i", { "--share": count / rows[0][1] }),
          h("b", number(count)),
        ),
      ),
    rows.length > most && h("p.quiet", `and ${number(rows.length - most)} more`),
  );
}

/** The parts of a whole, side by side, with a legend. */
export function shares(counts, label) {
  const rows = entries(counts);
  return [
    h(
      "div.shares",
      { "aria-hidden": true },
      rows.map(([name, count]) => h("i", { "data-tier": name, "--count": count })),
    ),
    h(
      "ul.legend",
      rows.map(([name, count]) =>
        h("li", { "data-tier": name }, label(name), h("b", number(count))),
      ),
    ),
  ];
}

/** `points` are `{value, title}`, perhaps with a `label` and a `figure`, in order. */
export function columns(points) {
  const top = Math.max(...points.map(({ value }) => value)) || 1;
  return h(
    "div.columns",
    { role: "img", "aria-label": points.map(({ title }) => title).join(", ") },
    points.map(({ value, title, label, figure }) =>
      h(
        "div",
        { title },
        h("i", { "--share": value / top, "data-figure": figure, "data-empty": !value }),
        label && h("span", label),
      ),
    ),
  );
}
