import { get } from "../api.js";
import { h } from "../dom.js";
import { confidence, noteTitle, withCode } from "../parts/widgets.js";
import { linkTo } from "../router.js";
import { rule } from "./rule.js";

const NOTICES = {
  quarantined: "It is not delivered until you approve it in Review.",
  expired: "Its `forget_after` has passed, so it is not delivered.",
  superseded: "A newer note replaces it, so it is not delivered.",
};

export const section = (title, ...content) =>
  h("section", { "aria-label": title, "data-key": title }, h("h3.label", title), content);

export async function overview(note) {
  const { projects } = await get("projects");
  const prose = h("div.prose", { dir: "auto" });
  prose.innerHTML = note.html; // the server renders it with raw HTML off and every link checked
  return [
    note.successor
      ? h("p.notice", "Superseded by ", noteTitle(note.successor))
      : NOTICES[note.status] && h("p.notice", withCode(NOTICES[note.status])),
    note.problem && h("p.notice", `Its frontmatter has a fault: ${note.problem}.`),
    ["documents", "team"].includes(note.place) && rule(note, projects),
    note.place !== "documents" && note.key_insight && h("p.insight", withCode(note.key_insight)),
    note.body !== note.key_insight && prose,
    note.related.length > 0 && section("Related", h("ul.rows", note.related.map(related))),
    chips("Tags", note.tags, (tag) => linkTo("memories", { tag })),
    chips(
      "Entities",
      note.entity_names,
      (name) => note.place === "documents" && linkTo("graph", { around: `e:${name}` }),
    ),
    section("Frontmatter", fields({ file: note.file, ...note.fields })),
  ];
}

const related = (other) => h("li", noteTitle(other), confidence(other.confidence));

const chips = (title, names, linkOf) =>
  names.length > 0 &&
  section(
    title,
    h(
      "div.facts",
      names.map((name) => h("a.tag", { href: linkOf(name) }, name)),
    ),
  );

function fields(mapping) {
  const stated = Object.entries(mapping).filter(
    ([, value]) => value !== null && value.length !== 0,
  );
  return h(
    "dl.fields",
    stated.map(([name, value]) => [h("dt", name), h("dd", fieldValue(value))]),
  );
}

function fieldValue(value) {
  if (Array.isArray(value)) return value.map((item) => h("div", fieldValue(item)));
  return value && typeof value === "object" ? fields(value) : String(value);
}
