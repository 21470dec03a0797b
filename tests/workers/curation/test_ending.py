"""Rules that stop by themselves, and what a person asks of the memory in a chat."""

from datetime import datetime, timedelta

import pytest

from reflect import clock
from reflect.signals.cues import find_teachings
from reflect.signals.endings import end_in
from reflect.signals.requests import request_in
from tests.support.sessions import Session
from tests.support.user import git, make_repository

WEDNESDAY = datetime(2026, 11, 18, 12).astimezone()


def rules(user):
    user.run("catch-up")
    return [note["key_insight"] for note in user.json("list")]


@pytest.mark.parametrize(
    ("rule", "day"),
    [("Until 1 December, use npm", "2026-12-01"), ("Do not deploy until Friday.", "2026-11-20"),
     ("Use npm till Jan 5th", "2027-01-05"), ("Until the end of the month use npm", "2026-11-30"),
     ("Use npm until 2027-02-01. OK", "2027-02-01"), ("Use npm until Wednesday", "2026-11-25"),
     ("Always wait until Monday to deploy", None), ("Never deploy from Friday until Monday", None),
     ("Retry until the job ends", None), ("Use npm until 31 February", None)],
)  # fmt: skip
def test_the_last_day_is_read_from_the_words(rule, day):
    end = end_in(rule, WEDNESDAY)
    assert (end and f"{end:%Y-%m-%d}") == day


@pytest.mark.parametrize(
    "task",
    [
        "Fix the tests on this branch",
        "On this branch, add a login page",
        "It can wait until Friday",
    ],
)
def test_a_limit_does_not_make_a_task_a_rule(task):
    assert not [one for one in find_teachings(task) if one.clear]


@pytest.mark.parametrize("way", ["chat", "words", "flag"])
def test_a_rule_ends_on_its_day(user, repository, monkeypatch, way):
    if way == "chat":
        assert "until 2" in Session(user).says("Until Friday, never run `make deploy`").notice
    elif way == "words":
        user.run("remember", "Never run `make deploy` until Friday")
    else:
        assert (
            "until 2" in user.run("remember", "--until", "friday", "Never run `make deploy`").stdout
        )
    assert rules(user) and "make deploy" in Session(user, "two").opens().context
    later = clock.now() + timedelta(days=9)
    monkeypatch.setattr(clock, "now", lambda: later)
    assert not Session(user, "three").opens().context


def test_a_rule_for_a_while_retires_none_that_lasts(user):
    user.run("remember", "Always use pnpm")
    user.run("remember", "--until", "tomorrow", "Always use npm")
    assert len(rules(user)) == 2
    assert "past" in user.run("remember", "--until", "2020-01-01", "Use bun", code=1).stderr


@pytest.mark.parametrize("way", ["chat", "words", "flag"])
def test_a_rule_for_a_branch_holds_on_it_alone(user, repository, way):
    git(repository, "switch", "--create", "spike/x")
    if way == "chat":
        session = Session(user)
        assert "spike/x" in session.says("On this branch, never run `make deploy`.").notice
        user.run("drain", session.transcript, "--writer", "local")
    elif way == "words":
        user.run("remember", "Never run `make deploy` on this branch")
    else:
        user.run("remember", "--branch", "Never run `make deploy`")
    [note] = user.json("list", "--all")
    assert note["scope"].endswith("on branch spike/x")
    assert Session(user, "two").tries("make deploy")
    git(repository, "switch", "main")
    assert not any(
        (Session(user, "three").tries("make deploy"), Session(user, "4").opens().context)
    )
    assert "only for" in user.run("recall", "--explain", "make deploy").stdout


@pytest.mark.parametrize(
    "words",
    ["Forget that rule about pnpm", "Please forget what I said about using `pnpm`.",
     "Actually, forget the pnpm rule", "Forget that rule.", "Forget the rule to always use pnpm"],
)  # fmt: skip
def test_a_rule_is_forgotten_on_request_and_comes_back_by_undo(user, repository, words):
    session = Session(user)
    user.run("remember", "Sign every tag")
    session.says("Always use pnpm.")
    assert len(rules(user)) == 2
    reply = session.says(words)
    assert "will forget: Always use pnpm" in reply.notice and "pnpm" not in reply.context
    user.run("drain", session.transcript, "--writer", "local")
    assert rules(user) == ["Sign every tag"]
    user.run("undo")
    assert len(rules(user)) == 2


@pytest.mark.parametrize(
    "words",
    ["Can you forget the rule about pnpm?", "Forget the pnpm rule please", "Unlearn my pnpm rule",
     "Remove the note about pnpm from your memory", "I take back what I said about pnpm",
     "That rule about pnpm doesn’t apply anymore", "Forget my preference for pnpm",
     "Forget that rule about pnpm and fix the build", "forget the rule about pnpm - it's wrong",
     "Forget the pnpm rule, we moved on", "Disregard what I said about pnpm from now on"],
)  # fmt: skip
def test_the_subject_of_a_request_is_found_in_any_wording(words):
    assert request_in(words).about == "pnpm"
    assert not [one for one in find_teachings(words) if one.kind == "rule"]


@pytest.mark.parametrize(
    "words",
    ["Don't forget the rule about pnpm", "Did you forget the rule about pnpm?",
     "Don't store anything in the session", "You always forget that rule", "Forget about tests",
     "Forget that rule about tests for now", "Forget the lint rule, just disable it",
     "Forget the rule about pnpm here", "Forget the rule about pnpm for a second",
     "Forget the rule about pnpm if the install fails", "Drop the eslint rule about semicolons",
     "Forget the rule about pnpm and you'll break it", "Remove the session from memory",
     "Ignore the rule about pnpm", 'Add a test for "Forget that rule about pnpm"'],
)  # fmt: skip
def test_other_talk_of_forgetting_asks_for_nothing(words):
    assert request_in(words) is None


def test_nothing_is_forgotten_when_several_notes_fit(user, repository):
    user.run("remember", "Sign every tag")
    user.run("remember", "Push each tag at once")
    assert "several" in Session(user).says("Forget that rule about tags").notice
    assert len(rules(user)) == 2


@pytest.mark.parametrize(
    ("old", "new"),
    [("The build server is atlas", "The build server is now borealis."),
     ("Keep the retry limit at 3", "keep the retry limit at 5"),
     ("Batch size should be 500", "Batch size should be 1000")],
)  # fmt: skip
def test_a_fact_that_changes_in_passing_is_followed_with_no_model(user, repository, old, new):
    user.run("remember", old)
    said = user.write_transcript(new, "The tests are now green.", "What if the retry limit is 9")
    user.run("drain", said, "--writer", "local")
    assert (rules(user), user.json("review", "list")) == ([new], [])


def test_an_order_that_may_be_for_once_replaces_a_fact_only_when_approved(user, repository):
    old, new = "Run the dev server on port 3000", "Run the dev server on port 4000"
    user.run("remember", old)
    user.run("drain", user.write_transcript(new), "--writer", "local")
    assert rules(user) == [old]
    [item] = user.json("review", "list")
    user.run("review", "approve", item["id"])
    assert rules(user) == [new]


def test_of_two_like_facts_the_newer_is_never_hidden_by_the_older(user):
    fact = "The nightly export job for the billing warehouse supports schema {} of the ledger"
    for stem, schema, day in (("old", 3, "2026-01-01"), ("new", 4, "2026-02-01")):
        user.write_note(stem, fact.format(schema), created=day)
    user.run("reindex")
    for asked in ("schema 3", "schema 4", "a schema"):
        told = Session(user, asked).says(f"Does the nightly billing export job support {asked}?")
        assert "schema 4" in told.context and "schema 3" in told.context


@pytest.mark.parametrize("way", ["chat", "command"])
def test_all_that_a_session_taught_is_taken_back(user, repository, way):
    user.run("remember", "Always use npm")
    session = Session(user)
    session.says("Always use pnpm.")
    session.says("Never push to main.")
    assert "Always use npm" not in rules(user)
    if way == "chat":
        assert "off" in session.says("Don't remember anything from this session.").notice
    else:
        assert len(user.json("undo", "--session", "one")["notes"]) == 3
    session.says("Always sign tags.")
    user.run("drain", session.transcript, "--writer", "local")
    assert rules(user) == ["Always use npm"]
    assert Session(user, "two").says("Always sign tags.").notice


def test_a_pause_is_shown_where_one_would_look(user, repository):
    user.run("pause", "--project")
    status = user.json("status")
    assert (status["on_here"], status["off_in"]) == (False, ["example.com/acme/shop"])
    assert "is off in" in user.run("recall", "money").stderr
    user.run("resume", "--project")
    assert user.json("status")["off_in"] == []


def test_it_says_why_a_note_was_not_given_and_what_was(user, repository, tmp_path, monkeypatch):
    note = user.json("remember", "Always use Decimal for money")["id"]
    given = Session(user).opens().context
    assert f"[{note}]" in user.run("log", "--session", "one").stdout
    assert user.json("cost", "--injected") == {"tokens": len(given) // 4, "sessions": 1}
    assert user.json("cost", "--injected", "--state-dir", tmp_path / "other")["tokens"] == 0
    monkeypatch.chdir(make_repository(tmp_path / "bank"))
    why = user.run("recall", "--explain", "Decimal or float for money").stdout
    assert f"[{note}] withheld, as it is only for example.com/acme/shop" in why


def test_a_rule_that_contradicts_a_rules_file_is_mentioned_once(user, repository):
    (repository / "CLAUDE.md").write_text("# Tools\n\n- Always use npm.\n")
    Session(user).says("Always use pnpm.")
    assert rules(user)
    assert 'contradicts "Always use npm"' in Session(user, "two").opens().notice
    assert not Session(user, "three").opens().notice
    [item] = user.json("review", "list")
    user.run("review", "reject", item["id"])
    assert not rules(user)


@pytest.mark.parametrize(
    "words",
    ["Don't deploy to staging until Friday.", "Until Friday, skip the e2e tests.",
     "Forget that rule about pnpm, from now on use yarn"],
)  # fmt: skip
def test_a_rule_is_heard_beside_a_day_or_a_request(words):
    assert [one for one in find_teachings(words) if one.clear]
