import re

import pytest

from reflect import clock
from reflect.recall.reminders import preview

PROMPT = "Add a discount to the money calculation"
TOKEN = "ghp_" + "a1" * 18
BODY = f"""## Problem
Totals drift by a cent.

## Solution
Quantize once, with {TOKEN}.
```sh
# not a heading
```

## Context
**How to apply:** Wrap each literal in Decimal().
"""


def cited(text):
    return re.findall(r"\*\*\[(.+?)\]\*\*", text)


@pytest.fixture(autouse=True)
def money(user):
    title, insight = "Money calculation", "Use Decimal for money and any discount, never floats"
    user.write_note("money", BODY, title=title, key_insight=insight, confidence=0.6, rule="Decimal")
    user.write_note("lint", "# The linter runs through make")


def test_a_rule_gets_no_second_heading(user):
    user.run("remember", "Staging listens on port 5433", "--trigger", "connect to staging")
    _, frame, rule = user.run("recall", "connect to staging").stdout.splitlines()
    assert frame == "The user's standing instructions:"
    assert rule.endswith("port 5433")


def test_it_prints_what_the_hook_injects(user):
    heading, *rest = user.run("recall", *PROMPT.split()).stdout.splitlines()
    assert heading == f"## Prior learnings relevant to `{PROMPT}`"
    assert rest == user.prompt(PROMPT).removeprefix("## Prior learnings\n").splitlines()
    assert rest[-1] == "  How to apply: Wrap each literal in Decimal()."
    assert preview(user.home, PROMPT, clock.now()).text == user.prompt(PROMPT, session="two")


@pytest.mark.parametrize("label", ["**How to apply**: ", "How to apply: ", "## How to Apply\n\n"])
def test_how_to_apply_may_be_a_label_or_a_heading(user, label):
    user.write_note("money", f"# Use Decimal for money\n\n{label}Quantize once.")
    assert user.json("recall", PROMPT)["results"][0]["how_to_apply"] == "Quantize once."


def test_nothing_relevant_prints_nothing(user):
    assert user.run("recall", "rename the CI job").stdout == ""
    assert user.json("recall", "rename the CI job")["results"] == []
    assert "the query is empty" in user.run("recall", " ", code=2).stderr


def test_json_has_the_keys_that_programs_read(user):
    report = user.json("recall", PROMPT)
    assert report.keys() == {
        "query", "mode", "count", "ood_gated", "temporal", "field", "economics", "results"
    }  # fmt: skip
    (result,) = report["results"]
    assert (result["id"], result["confidence"], result["confidence_num"]) == (
        "money",
        "MEDIUM",
        0.6,
    )
    assert result["economics"].keys() == {"discovery_tokens", "read_tokens", "savings_pct", "glyph"}
    assert report["economics"]["saved_tokens"] > 0
    assert report["temporal"] is None
    assert user.json("recall", "money in June 2026")["temporal"]["start"] == "2026-06-01"


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("rule", "Decimal"),
        ("problem", "Totals drift by a cent."),
        ("fix", "Quantize once, with <REDACTED:github_token>.\n```sh\n# not a heading\n```"),
        ("root_cause", "Use Decimal for money and any discount, never floats"),
    ],
)
def test_a_field_falls_back_to_its_section_then_the_insight(user, field, value):
    assert user.json("recall", PROMPT, "--field", field)["results"][0]["field_value"] == value
    assert " ".join(value.split()) in user.run("recall", PROMPT, "--field", field).stdout


def test_confidence_is_a_floor(user):
    assert user.json("recall", PROMPT, "--confidence", "medium")["count"] == 1
    assert user.json("recall", PROMPT, "--confidence", "HIGH")["count"] == 0


def test_a_budget_leaves_out_advice_before_it_cuts_the_lesson(user, monkeypatch):
    text, seen = user.run("recall", PROMPT).stdout, []
    while text:
        seen.append(("How to apply" in text, "never floats" in text))
        budget = len(text) - 1
        text = user.run("recall", PROMPT, "--max-chars", budget).stdout
        assert len(text) <= budget
    assert seen == [(True, True), (False, True), *[(False, False)] * len(seen[2:])]
    assert user.run("recall", PROMPT, "--max-tokens", 10).stdout == ""
    monkeypatch.setenv("REFLECT_RECALL_MAX_CHARS", "40")
    assert "does not fit" in user.run("recall", PROMPT, "--explain").stdout


def test_explain_says_what_was_withheld_and_why(user):
    user.write_note("discount", "# Apply a discount before tax in the money calculation")
    report = user.json("recall", PROMPT, "--limit", 1, "--explain")
    (result,), (withheld,) = report["results"], report["withheld"]
    assert {result["id"], withheld["id"]} == {"money", "discount"}
    assert result["explain"]["parts"]["keywords"] > 0
    text = user.run("recall", PROMPT, "--limit", 1, "--explain").stdout
    assert f"[{withheld['id']}] withheld, as {withheld['withheld']}" in text


def test_fleet_context_groups_by_authority_and_shows_quarantined_notes(user):
    title = "# Apply a discount before tax in the money calculation"
    user.write_note("imported", title, quarantine=True, authority="law")
    user.write_note("old", "# Add a money discount by hand", superseded_by="money")
    text = user.run("recall", PROMPT, "--format", "fleet-context").stdout
    assert "<!-- fleet-context/v1 -->" in text
    assert re.findall(r"### (\w+)", text) == ["Law", "Advisory"]
    assert cited(text) == ["imported", "money"]
    assert cited(user.run("recall", PROMPT).stdout) == ["money"]


def test_a_superseded_twin_does_not_crowd_a_live_note_out_of_fleet_context(user):
    rule = "# Round every invoice line before adding the lines up"
    user.write_note("twin-a", rule, confidence="low")
    user.write_note("twin-b", rule, confidence="high", superseded_by="twin-a")
    text = user.run("recall", "round the invoice lines", "--format", "fleet-context").stdout
    assert cited(text) == ["twin-a"]


def test_each_recall_is_an_event_without_secrets(user):
    out = user.run("recall", PROMPT, TOKEN, "--tags", "vat", "--session-id", "s1").stdout
    (event,) = user.events("recall.served")
    assert (event["session"], event["data"]["tags"]) == ("s1", ["vat"])
    assert [note["id"] for note in event["data"]["notes"]] == cited(out) == ["money"]
    assert "ghp_" not in out + str(event)
    user.run("verify")
