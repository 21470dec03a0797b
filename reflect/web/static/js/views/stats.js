import { get } from "../api.js";
import { h } from "../dom.js";
import { capital, counted, day, number } from "../format.js";
import { bars, columns, panel, shares, tile } from "../parts/charts.js";
import { heading } from "../parts/widgets.js";
import { linkTo } from "../router.js";
import { nothingYet } from "./memories.js";

const MONTHS = 12;

export async function stats() {
  const all = await get("stats");
  if (!all.documents) return nothingYet();
  const filter = (name) => (value) => linkTo("memories", { [name]: value });
  const operations = Object.values(all.metrics_ops).reduce((sum, count) => sum + count, 0);
  return [
    heading("Stats", all.repo),
    h(
      "div.tiles",
      tile("Memories", number(all.documents)),
      tile("Can be recalled", number(all.statuses.live ?? 0)),
      tile("With entities", number(all.with_sidecars)),
      tile("Operations", number(operations)),
      tile("Failed operations", number(all.metrics_errors)),
    ),
    h(
      "div.panels",
      panel("Learned each month", columns(lastMonths(all.months))),
      panel(
        "Confidence",
        shares(all.confidence, (tier) => (tier === "unknown" ? "Unrated" : capital(tier))),
        h("h2", "Status"),
        shares(all.statuses, capital),
      ),
      panel("Types", bars(all.types, filter("type"))),
      panel("Top tags", bars(all.top_tags, filter("tag"))),
      panel("Scopes", bars(all.scopes, filter("scope"))),
      panel("Operations", bars(all.metrics_ops)),
    ),
  ];
}

function lastMonths(counts) {
  const now = new Date();
  return Array.from({ length: MONTHS }, (_, at) => {
    const first = new Date(
      Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - MONTHS + 1 + at),
    ).toISOString();
    const value = counts[first.slice(0, 7)] ?? 0;
    const title = `${day(first, { month: "long", year: "numeric" })}: ${counted(value, "memory", "memories")}`;
    return {
      value,
      title,
      label: day(first, { month: "short" }),
      figure: value ? number(value) : "",
    };
  });
}
