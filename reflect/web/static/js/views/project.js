// What the agent is told in one project.

import { act } from "../actions.js";
import { get, getPage, zone } from "../api.js";
import { h } from "../dom.js";
import { field, forget } from "../drafts.js";
import { capital, clientName, counted, noteCount, number, placeName, quoted } from "../format.js";
import {
  cues,
  guardBadge,
  noteTitle,
  offNotice,
  panel,
  projectOptions,
  scopeTag,
  when,
  withCode,
} from "../parts/widgets.js";
import { go, link, linkTo, noteLink } from "../router.js";
import { kindBadge } from "./review.js";

const MOST_WAITING = 3;
const GUARDS_AT_FIRST = 4;

export async function project(params) {
  const { projects, current, client: usual } = await get("projects");
  const [name, client] = [params.get("name") ?? current, params.get("client") ?? usual];
  const [here, reviews] = await Promise.all([
    get("project", { name, client, zone }),
    getPage("review", { limit: MOST_WAITING }),
  ]);
  const { delivered, stopped, repeated } = here.figures;
  const figure = (count, one, many) => h("span", h("b", number(count)), count === 1 ? one : many);
  return [
    h(
      "header.heading",
      h(
        "h1",
        "What your agent knows ",
        here.names.length ? "in " : "",
        chooser("name", "Project", projectOptions(projects, here.name, "outside any project")),
      ),
      h(
        "a.score",
        { href: linkTo("weeks") },
        figure(delivered, " lesson delivered", " lessons delivered"),
        figure(stopped, " call stopped", " calls stopped"),
        figure(repeated, " correction repeated", " corrections repeated"),
        h("small", `in the last 28 days${here.names.length ? "" : ", in all projects"}`),
      ),
    ),
    offNotice(here.off),
    h(
      "div.overview",
      h("div", brief(here, client), guards(here)),
      h("div", waiting(reviews), learned(here.learned)),
    ),
  ];
}

const chooser = (name, label, options) =>
  h(
    "select.inline",
    { "aria-label": label, onchange: ({ target }) => go(link({ [name]: target.value })) },
    options,
  );

function brief(here, client) {
  const used = [...here.brief].length;
  const others = here.memory_count - here.included.length;
  const clients = here.clients.map((value) =>
    h("option", { value, selected: value === client }, clientName(value)),
  );
  // One lesson may be part of another.
  const longestFirst = here.included.toSorted((a, b) => b.lesson.length - a.lesson.length);
  const line = (text) => {
    const item = text.startsWith("- ") && longestFirst.find(({ lesson }) => text.includes(lesson));
    if (!item) return h("span", text);
    const attributes = { href: noteLink(item.id), "data-item": item.id, "data-key": item.id };
    return h("a", { ...attributes, title: capital(item.why) }, text);
  };
  return panel(
    "The brief",
    ["Every session of ", chooser("client", "Client", clients), " opens with these words."],
    here.brief
      ? h("pre.brief", here.brief.split("\n").map(line))
      : !here.left_out_count && h("p.blank", "No rule yet. Correct your agent, or add one below."),
    h(
      "div.budget",
      h("i", { "--used": `${(100 * used) / (here.budget || 1)}%` }),
      `${number(used)} of ${number(here.budget)} characters`,
      here.brief && h("span.last", "Choose a line to change it"),
    ),
    here.left_out_count > 0 &&
      h(
        "details",
        h("summary", `${counted(here.left_out_count, "rule")} left out`),
        h(
          "ul.entries",
          here.left_out.map((one) => h("li", noteTitle(one), h("p.quiet", capital(one.why)))),
          rest(here.left_out_count - here.left_out.length, "reflect brief"),
        ),
      ),
    newRule(here.name),
    others > 0 &&
      h(
        "p.quiet",
        `${noteCount(others)} outside the brief can come up when a prompt, a command or a file fits. `,
        h("a.onward", { href: linkTo("recall", { project: here.name }) }, "Try one"),
      ),
  );
}

const rest = (count, command) =>
  count > 0 && h("li.quiet", withCode(`And ${number(count)} more, which \`${command}\` lists.`));

function newRule(project) {
  function onsubmit(event) {
    event.preventDefault();
    const text = event.target.elements.rule.value;
    const what = (answer) => {
      const bans = answer.bans.length ? `, which guards against ${answer.bans.join(", ")}` : "";
      const verb = answer.event ? "Added" : "Already known:";
      return `${verb} ${quoted(answer.lesson)}${bans}`;
    };
    act("remember", { text, project }, what, { then: () => forget("new rule", text) });
  }
  return h(
    "form.line",
    { onsubmit },
    field("input", "new rule", "", {
      name: "rule",
      required: true,
      autocomplete: "off",
      "aria-label": "A new rule",
      placeholder: `Add a rule for ${project === "everywhere" ? "every project" : placeName(project)}`,
    }),
    h("button.primary", "Add"),
  );
}

function guards({ guards, guard_count, guards_enabled }) {
  const others = guard_count - GUARDS_AT_FIRST;
  return panel(
    "Guards",
    guards_enabled
      ? "These rules are checked just before a command or an edit."
      : "Guards are switched off in your settings, so these only remind.",
    guards.length
      ? h("ul.entries", guards.slice(0, GUARDS_AT_FIRST).map(guard))
      : h(
          "p.blank",
          "A rule that names a command or a file, such as “Never force-push”, becomes one.",
        ),
    others > 0 &&
      h(
        "details",
        h("summary", `${number(others)} more`),
        h(
          "ul.entries",
          guards.slice(GUARDS_AT_FIRST).map(guard),
          rest(guard_count - guards.length, "reflect guards"),
        ),
      ),
  );
}

const guard = (one) =>
  h(
    "li",
    { "data-key": one.id },
    h("div.split", noteTitle(one), guardBadge(one.guard)),
    h(
      "div.facts",
      cues(one.cues),
      one.stops > 0 && h("span.last", `Stopped ${counted(one.stops, "call")}`),
    ),
    one.recent_stops.map(({ call, at, session }) =>
      h("a.stop", { href: linkTo("sessions", { id: session }) }, h("code", call), when(at)),
    ),
  );

const waiting = ({ items, total }) =>
  total > 0 &&
  panel(
    "Waiting for you",
    null,
    h(
      "ul.entries.short",
      items.map(({ kind, summary }) =>
        h("li.split", h("a.title", { href: linkTo("review") }, summary), kindBadge(kind)),
      ),
    ),
    h("a.onward", { href: linkTo("review") }, `Review ${counted(total, "decision")}`),
  );

const learned = (notes) =>
  panel(
    "Learned lately",
    null,
    notes.length
      ? h(
          "ul.entries",
          notes.map((note) =>
            h(
              "li",
              { "data-key": note.key },
              note.quote &&
                note.quote !== note.title &&
                h("blockquote.quote", { dir: "auto" }, note.quote),
              noteTitle(note),
              h("div.facts", scopeTag(note), note.learned && when(note.learned)),
            ),
          ),
        )
      : h("p.blank", withCode("Nothing yet. `reflect adapter install` connects your agent.")),
  );
