// Small pieces that several views share.

import { h } from "../dom.js";
import { CUES, ago, capital, placeName } from "../format.js";
import { link, noteLink } from "../router.js";

/** Text in which `backticks` mark code, which may be cut short. Any other backtick stays. */
export const withCode = (text) =>
  text.split(/`([^`]+)(?:`|(?<=…)$)/).map((part, at) => (at % 2 ? h("code", part) : part));

/** A note's lesson in a line or two, without the marks of links and emphasis. */
export function summary(note) {
  const plain = note.summary
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/\[([^\]]*?)(\]\([^)]*)?…$/, "$1…") // a link that was cut short
    .replace(/(?<![\w`*])(\*\*?)(\w[^*`]*)\1/g, "$2");
  return note.summary !== note.title && h("p.summary", { dir: "auto" }, withCode(plain));
}

export const empty = (title, advice, ...more) =>
  h("div.empty", h("h2", title), h("p", withCode(advice)), more);

export const heading = (title, about, ...controls) =>
  h("header.heading", h("div", h("h1", title), h("p", about)), h("div.controls", controls));

export const confidence = (tier) =>
  h(
    "span.confidence",
    { "data-tier": tier, title: `Confidence: ${tier}` },
    tier === "unknown" ? "Unrated" : capital(tier),
  );

export const status = (state) =>
  state !== "live" && h("span.badge", { "data-state": state }, capital(state));

export const projectTag = (project) =>
  project && h("span.tag.project", { title: project }, placeName(project));

export const scopeTag = ({ holds_in }) => projectTag(holds_in) || h("span.tag", "everywhere");

/** The commands and files that a rule names, each once, bans first. */
export function cues(byKind) {
  const seen = new Set();
  return Object.entries(CUES).map(([kind, verb]) => {
    const names = (byKind[kind] ?? []).filter((one) => !seen.has(one) && seen.add(one));
    return names.length > 0 && [verb, names.map((one) => h("code", one))];
  });
}

export const offNotice = (why) =>
  why && h("p.notice.off", withCode(`The agent is told none of this now, as ${why}.`));

export const guardBadge = (level) =>
  h(
    "span.badge",
    { "data-state": level },
    { once: "Stops once", always: "Always stops" }[level] ?? "Off",
  );

/** The options of a `select`. Projects with one last part go by their full names. */
export function projectOptions(projects, current, everywhere) {
  const names = [...new Set([...projects.map(({ name }) => name), current, "everywhere"])];
  const alike = Map.groupBy(names, placeName);
  const label = (name) => (alike.get(placeName(name)).length > 1 ? name : placeName(name));
  return names.map((value) =>
    h(
      "option",
      { value, selected: value === current },
      value === "everywhere" ? everywhere : label(value),
    ),
  );
}

export const panel = (title, about, ...content) =>
  h(
    "section.panel",
    { "aria-label": title, "data-key": title },
    h("header", h("h2", title), about && h("p.quiet", about)),
    content,
  );

export const when = (stamp) =>
  h("time", { datetime: stamp, title: new Date(stamp).toLocaleString() }, ago(stamp));

export const noteTitle = ({ id, title }) =>
  h("a.title", { href: noteLink(id), "data-item": id, dir: "auto" }, withCode(title));

/** Links that set one parameter. `options` maps each value to its label. */
export const choices = (name, label, options, current) =>
  h(
    "nav.segments",
    { "aria-label": label },
    Object.entries(options).map(([value, text]) =>
      h("a", { href: link({ [name]: value }), "aria-current": value === current }, text),
    ),
  );

export const diff = (text) =>
  h(
    "pre.diff",
    text
      .split("\n")
      .map((line, at) =>
        line.startsWith("@@")
          ? at > 0 && h("span.gap", "⋯")
          : h({ "+": "ins", "-": "del" }[line[0]] ?? "span", line),
      ),
  );
