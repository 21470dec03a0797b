import json
import time

import pytest

from reflect.notes.note import read_note
from reflect.workers.notes.editor import edit
from tests.support.sessions import Session, live_lessons, notes
from tests.support.user import make_repository

RULE = "No, don't use floats for money. Always use Decimal."
RELATED = "Should the money total be a Decimal or one of these floats?"


def teach(user, text, name):
    Session(user, name).says(text)
    user.run("catch-up")


def test_another_session_recalls_a_rule_with_no_drain(user, repository, monkeypatch):
    monkeypatch.delenv("REFLECT_NO_JOBS")
    payload = json.dumps({"session_id": "one", "cwd": str(repository), "prompt": RULE})
    reply = json.loads(user.spawn("hook", "claude", "UserPromptSubmit", stdin=payload).stdout)
    assert reply["systemMessage"] == f"reflect will remember, in this project: {RULE}"
    monkeypatch.setenv("REFLECT_NO_JOBS", "1")
    deadline = time.monotonic() + 120
    while not list(user.home.documents.glob("*.md")) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert "Always use Decimal" in user.prompt(RELATED, "two")


def test_the_note_names_its_signal_and_is_made_once(user, repository):
    teach(user, RULE, "one")
    assert user.json("catch-up") == {"notes": []}
    [path], [signal] = user.home.documents.glob("*.md"), user.events("signal.rule")
    fields = read_note(path.read_bytes()).fields
    assert (fields["writer"], fields["cause"]) == ("local", signal["id"])
    assert fields["project"] == "example.com/acme/shop"


def test_a_rule_stays_in_its_project_unless_it_says_everywhere(user, repository, tmp_path):
    teach(user, RULE, "one")
    teach(user, "Always sign release tags, in all my projects.", "two")
    other = make_repository(tmp_path / "other")
    told = Session(user, "three", other).says(RELATED).context
    assert "release tags" in told and "Decimal" not in told
    assert {note["project"] for note in notes(user)} == {"example.com/acme/shop", None}


def test_a_restated_rule_is_one_note(user, repository):
    teach(user, "Always use Decimal for money.", "one")
    teach(user, "I told you: always use Decimal for money.", "two")
    teach(user, "always use decimal for money", "three")
    assert len(notes(user)) == 1


def test_only_the_latest_of_a_changed_rule_is_live(user, repository):
    for number, tool in enumerate(("npm", "yarn", "npm", "pnpm")):
        Session(user, str(number)).says(f"Always use {tool} to install packages.")
    user.run("catch-up")
    assert live_lessons(user) == ["Always use pnpm to install packages."]


@pytest.mark.parametrize("command", ["drain", "schedule tick"])
def test_with_jobs_off_the_next_worker_makes_the_one_note(user, repository, command):
    session = Session(user)
    session.says(RULE)
    session.stops()
    user.run(*command.split())
    assert live_lessons(user) == ["Don't use floats for money. Always use Decimal."]


def test_an_archived_note_is_not_made_again(user):
    teach(user, RULE, "one")
    user.run("archive", notes(user)[0]["id"])
    user.run("replay")
    user.run("catch-up")
    assert live_lessons(user) == []


def test_instant_notes_can_be_switched_off(user, monkeypatch):
    monkeypatch.setenv("REFLECT_INSTANT_NOTES", "0")
    assert not Session(user).says(RULE).notice
    assert user.json("catch-up") == {"notes": []}


def test_fifty_routine_sessions_and_three_rules_make_three_notes(user, repository):
    routine = ("hi", "Rename total to subtotal", "thanks, never mind the typo", "run the tests",
               "Why does it always rebuild?", "no, the other file", "Don't commit yet")  # fmt: skip
    rules = {7: RULE, 21: "Never push to main.", 40: "From now on, keep migrations reversible."}
    for number in range(50):
        session = Session(user, str(number))
        session.says(rules.get(number, routine[number % len(routine)]))
        session.runs("pytest", "== 3 passed in 0.1s ==")
        session.stops()
    user.run("catch-up")
    assert len(live_lessons(user)) == 3


def test_an_injected_note_that_is_repeated_is_no_new_evidence(user, repository):
    teach(user, RULE, "first")
    before = user.events("signal.*", "note.*")
    for number in range(10):
        session = Session(user, str(number))
        injected = session.says(RELATED).context
        assert "Decimal" in injected
        session.write(("assistant", f"{injected}\n{RULE}"))
        session.says(injected)
        session.stops()
    user.run("catch-up")
    assert user.events("signal.*", "note.*") == before


def test_tests_fixed_after_a_struggle_validate_the_sessions_notes_once(user, memory):
    with edit(memory, "test", session="one") as editor:
        editor.create(b"---\ntitle: Round last\nconfidence: low\n---\nx")
    session = Session(user)
    for number, failed in enumerate((2, 1, 0, 2, 1, 0)):
        session.runs(f"pytest -n {number}", f"== {failed} failed, 1 passed in 0.1s ==")
    user.run("catch-up")
    assert [note["confidence"] for note in notes(user)] == ["medium"]


def test_several_rules_are_told_apart_in_one_line(user, repository):
    reply = Session(user, "one").says("Ground rules:\n- use tabs\n- no semicolons")
    assert reply.notice == "reflect will remember, in this project: use tabs | no semicolons"


def test_the_local_writer_keeps_no_rule_that_points_at_the_conversation(user):
    path = user.write_transcript("Never do that again.", "We should avoid global state.")
    user.run("drain", "--writer", "local", path)
    assert [note["key_insight"] for note in notes(user)] == ["We should avoid global state."]


def test_a_likely_lesson_waits_for_review_until_it_is_said_plainly(user, repository):
    session = Session(user)
    session.says("Fix the cart. Never touch `vendor/`.")
    session.says("hm, let's avoid barrel files")
    user.run("drain", "--writer", "local", str(session.transcript))
    assert live_lessons(user) == []
    waiting = user.run("review", "list").stdout
    assert "vendor" in waiting
    assert "barrel" in waiting

    Session(user, "two").says("Never touch `vendor/`.")
    user.run("catch-up")
    assert live_lessons(user) == ["Never touch `vendor/`."]


def test_a_reproach_waits_for_review_as_the_order_that_it_implies(user, repository):
    said = ("why didn't you run the linter?", "Why are you editing generated files?",
            "Why did you choose Redis?", "why did you do that?")  # fmt: skip
    user.run("drain", "--writer", "local", user.write_transcript(*said))
    waiting = sorted(item["summary"] for item in user.json("review", "list"))
    assert (waiting, live_lessons(user)) == (["Run the linter", "Stop editing generated files"], [])
