// What the prompt hook would inject, and what it would withhold.

import { announceChange } from "../actions.js";
import { get, post } from "../api.js";
import { h } from "../dom.js";
import { capital, counted } from "../format.js";
import { empty, heading, noteTitle, status, summary } from "../parts/widgets.js";
import { go, linkTo } from "../router.js";

export async function recall(params) {
  const [prompt, project] = ["prompt", "project"].map((name) => params.get(name) ?? "");
  const [facets, answer] = await Promise.all([
    get("facets"),
    prompt.trim() && post("recall", { prompt, project }),
  ]);
  return h(
    "div.narrow",
    heading(
      "Recall tester",
      "See what a new session would be told. Nothing is recorded, and no language model is called.",
    ),
    form(prompt, project, Object.keys(facets.project)),
    answer
      ? results(answer)
      : empty(
          "Try a prompt",
          "Type what you would ask your agent, such as a task that it once got wrong.",
        ),
  );
}

function form(prompt, project, projects) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    const url = linkTo("recall", Object.fromEntries(new FormData(event.target)));
    if (url === location.hash) announceChange();
    else go(url);
  };
  const options = [...new Set([...projects, project])].filter(Boolean);
  return h(
    "form.panel.tester",
    { onsubmit },
    h(
      "textarea",
      {
        name: "prompt",
        rows: 3,
        required: true,
        "aria-label": "Prompt",
        placeholder: "Add a discount to the invoice total",
        onkeydown,
      },
      prompt,
    ),
    h(
      "footer",
      h(
        "select",
        {
          name: "project",
          "aria-label": "Project",
          onchange: ({ target }) => prompt && target.form.requestSubmit(),
        },
        h("option", { value: "" }, "Outside any project"),
        options.map((name) =>
          h("option", { value: name, selected: name === project }, `In ${name}`),
        ),
      ),
      h("button.primary", "Test"),
    ),
  );
}

const results = ({ text, injected, withheld }) => [
  h(
    "section.verdict",
    { "aria-label": "Injected" },
    h("h2", "Injected", h("span.count", injected.length)),
    injected.length
      ? h("div.cards", injected.map(hit))
      : h("p.quiet", "Nothing is relevant enough, so the agent would not be interrupted."),
    text && [
      h("h3", `The exact text, ${counted(text.length, "character")}`),
      h("pre.injection", text),
    ],
  ),
  h(
    "section.verdict",
    { "aria-label": "Withheld" },
    h("h2", "Withheld", h("span.count", withheld.length)),
    withheld.length
      ? h("div.cards", withheld.map(hit))
      : h("p.quiet", "No other memory came close."),
  ),
];

const hit = (note) =>
  h(
    "article.card",
    { "data-verdict": note.reason ? "withheld" : "injected" },
    h("h3", noteTitle(note), status(note.status)),
    summary(note),
    note.reason && h("p.reason", `${capital(note.reason)}.`),
    h(
      "details.parts",
      h("summary", `How it scored ${note.score.toFixed(2)}`),
      h("div.facts", Object.entries(note.parts).map(part)),
    ),
  );

const part = ([name, value]) =>
  Math.abs(value) >= 0.005 && h("span.tag", `${name.replaceAll("_", " ")} ${value.toFixed(2)}`);
