// What the hooks would say to a prompt, a command or a file, and why.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { drafts, field } from "../drafts.js";
import { capital, counted } from "../format.js";
import {
  empty,
  heading,
  noteTitle,
  offNotice,
  projectOptions,
  scopeTag,
  status,
  summary,
} from "../parts/widgets.js";
import { go, linkTo } from "../router.js";

const KINDS = {
  prompt: "You type",
  command: "The agent runs",
  edit: "The agent edits",
  read: "The agent reads",
};
const STOPS = {
  refused: "The call would be stopped, however often it was tried.",
  stopped: "The call would be stopped once, because it breaks a rule.",
  held: "The call would be held once, until the agent has read a rule that bears on it.",
};

export async function recall(params) {
  const { projects, current, client } = await get("projects");
  const asked = {
    prompt: params.get("prompt") ?? "",
    kind: params.get("kind") ?? "prompt",
    project: params.get("project") ?? current,
  };
  const answer = asked.prompt.trim() && (await post("recall", { ...asked, client, briefed: true }));
  return h(
    "div.narrow",
    heading("Try it", "See what a new session would be told. Nothing is run or recorded."),
    form(asked, projects),
    answer
      ? results(answer, asked.kind)
      : empty(
          "Try a prompt, a command or a file",
          "Type a task that your agent once got wrong. Or choose “The agent runs”, and try `git push --force`.",
        ),
  );
}

function form({ prompt, kind, project }, projects) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    for (const one of event.target.elements) drafts.delete(one.dataset.key);
    go(linkTo("recall", Object.fromEntries(new FormData(event.target))));
  };
  const onchange = ({ target }) => target.form.prompt.value && target.form.requestSubmit();
  const kinds = Object.entries(KINDS).map(([value, label]) => h("option", { value }, label));
  return h(
    "form.panel.tester",
    { onsubmit },
    h(
      "div",
      field("select", "tried as", kind, { name: "kind", "aria-label": "Moment", onchange }, kinds),
      field(
        "select",
        "tried in",
        project,
        { name: "project", "aria-label": "Project", onchange },
        projectOptions(projects, project, "outside any project"),
      ),
    ),
    h(
      "div",
      field("textarea", "tried", prompt, {
        name: "prompt",
        rows: 2,
        required: true,
        "aria-label": "Prompt, command or path",
        placeholder: "A prompt, a command, or a path from the project's top",
        onkeydown,
      }),
      h("button.primary", "Try"),
    ),
  );
}

function verdict({ stop, injected, withheld }, kind) {
  if (stop) return STOPS[stop];
  const runs = kind === "prompt" ? "" : "The call would run. ";
  if (injected.length)
    return `${runs}The agent would be reminded of ${counted(injected.length, "lesson")}.`;
  return `${runs}Nothing would be added${withheld.length ? ", for the reasons below" : ": no note fits"}.`;
}

const results = (answer, kind) => [
  h(
    "section.verdict",
    { "aria-label": "Told", "data-stop": answer.stop },
    offNotice(answer.off),
    h("h2.outcome", verdict(answer, kind)),
    answer.text && h("pre.injection", answer.text),
    h("div.cards", answer.injected.map(hit)),
  ),
  answer.withheld.length > 0 &&
    h(
      "section.verdict",
      { "aria-label": "Not added" },
      h("h2", "Not added", h("span.count", answer.withheld.length)),
      h("div.cards", answer.withheld.map(hit)),
    ),
];

function hit(note) {
  const parts = Object.entries(note.parts).filter(([, value]) => Math.abs(value) >= 0.005);
  return h(
    "article.card",
    { "data-key": note.key, "data-verdict": note.reason ? "withheld" : "injected" },
    h("div.split", h("h3", noteTitle(note), status(note.status)), scopeTag(note)),
    summary(note),
    h("p.reason", `Because ${note.why}.`),
    parts.length > 0 &&
      h(
        "details.parts",
        h("summary", "Scores"),
        h(
          "div.facts",
          `${note.score.toFixed(2)} in all.`,
          note.reason && note.reason !== note.why && ` ${capital(note.reason)}.`,
          parts.map(([name, value]) => h("span.tag", `${name} ${value.toFixed(2)}`)),
        ),
      ),
  );
}
