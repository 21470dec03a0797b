import { h } from "../dom.js";
import { number, placeName } from "../format.js";
import { confidence } from "../parts/widgets.js";
import { link } from "../router.js";

export const FACETS = {
  entity: "Entity", // chosen in the graph, and listed here only while it filters
  confidence: "Confidence",
  project: "Project",
  type: "Type",
  scope: "Scope",
  tag: "Tags",
};

const LABELS = { confidence, project: placeName };
const TIERS = ["high", "medium", "low", "unknown"];
const AT_FIRST = 6;
const wide = matchMedia("(min-width: 860px)");

wide.onchange = () => document.querySelector(".facets")?.toggleAttribute("open", wide.matches);

export function facets(counts, params, total) {
  const groups = Object.keys(FACETS).map((name) =>
    group(name, counts[name] ?? {}, params.getAll(name), total, counts.distinct[name]),
  );
  const active = [...params.keys()].filter((name) => Object.hasOwn(FACETS, name)).length;
  return h(
    "details.facets",
    { open: wide.matches },
    h("summary", active ? `Filters (${active})` : "Filters"),
    groups,
  );
}

function group(name, counts, chosen, total, distinct) {
  const others = Object.entries(counts).filter(([value]) => !chosen.includes(value));
  const rank = ([value, count]) => (name === "confidence" ? TIERS.indexOf(value) : -count);
  const values = [...chosen, ...others.sort((a, b) => rank(a) - rank(b)).map(([value]) => value)];
  const rows = values.map((value) => {
    const on = chosen.includes(value);
    const href = link({
      [name]: on ? chosen.filter((other) => other !== value) : [...chosen, value],
    });
    const label = LABELS[name]?.(value) ?? value;
    return h(
      "a",
      { href, "data-key": value, title: value, "aria-current": on },
      h("span", label),
      h("b", number(on ? total : counts[value])),
    );
  });
  const rest = rows.slice(AT_FIRST);
  const narrows = chosen.length > 0 || others.some(([, count]) => count < total);
  return (
    narrows &&
    h(
      "section",
      { "aria-label": FACETS[name], "data-key": name },
      h("h2", FACETS[name]),
      rows.slice(0, AT_FIRST),
      rest.length > 0 &&
        h(
          "details",
          h("summary", `${number(Math.max(distinct, rows.length) - AT_FIRST)} more`),
          rest,
          distinct > rows.length &&
            h("p.quiet", `Search for the ${number(distinct - rows.length)} rarest`),
        ),
    )
  );
}
