import { get } from "../api.js";
import { h } from "../dom.js";
import { noteCount } from "../format.js";
import { card } from "../parts/card.js";
import { pagedList } from "../parts/paging.js";
import { choices, empty, heading } from "../parts/widgets.js";
import { go, link, linkTo } from "../router.js";
import { FACETS, facets } from "./facets.js";
import { checkbox, selectionBar } from "./selection.js";

const BEST_MATCHES = 100; // a search has no more
const SORTS = { newest: "Newest", title: "Title" };

export async function memories(params) {
  const q = params.get("q");
  const selecting = params.has("select");
  const sort = params.get("sort") ?? (q ? "" : "newest");
  const filters = [...params].filter(([name]) => Object.hasOwn(FACETS, name));
  const query = [...filters, ...Object.entries(q ? { sort, q, complete: 1 } : { sort })];
  const draw = (notes) =>
    h(
      "div.cards",
      notes.map((note) => card(note, selecting && checkbox(note))),
    );
  const list = await pagedList(q ? "search" : "memories", query, draw);
  const counts = await get("facets", query); // second, so that it counts the search just made
  if (!list.total && !q && !filters.length) return nothingYet();

  const total = noteCount(list.total);
  const isCut = list.total >= BEST_MATCHES;
  const toggle = () => go(link({ select: selecting ? null : 1 }));
  return h(
    "div.with-facets",
    facets(counts, params, list.total),
    h(
      "section",
      heading(
        "Notes",
        q ? `${isCut ? "The best " : ""}${total} matching “${q}”` : total,
        choices(
          "sort",
          "Sort",
          q ? { "": "Best match", ...SORTS } : { ...SORTS, score: "Sure and recent" },
          sort,
        ),
        h("button", { onclick: toggle, "aria-pressed": selecting }, "Select"),
      ),
      list.total ? list.element : nothingMatches(),
      selecting && selectionBar(),
    ),
  );
}

export const nothingYet = () =>
  empty(
    "No notes yet",
    'Correct your agent and the lesson will appear here. Connect it with `reflect adapter install`, or teach one now with `reflect remember "Use pnpm"`.',
  );

const nothingMatches = () =>
  empty(
    "Nothing matches",
    "Superseded and expired notes are not searched. “Try it” shows what an agent would be given.",
    h("a.button", { href: linkTo("memories") }, "Clear search and filters"),
  );
