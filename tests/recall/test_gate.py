import sqlite3
from contextlib import closing

import pytest

from reflect import clock
from reflect.events.database import delete_database
from reflect.events.envelope import draft
from reflect.events.spool import append_or_spool
from reflect.recall.engine import Engine
from reflect.recall.query import Query

MONEY = "Use Decimal, never floats, for money"
RULES = {
    MONEY: "Add a discount to the money calculation",
    "Always use pnpm, never npm": "install lodash with npm",
    "Store all timestamps in UTC": "add a created_at timestamp to the orders table",
    "Never flush Redis: it holds the sessions": "flush redis to clear the cache",
    "Pin Docker base images by digest": "update the base image in the Dockerfile",
}
IDLE = ("rename the CI job", "ok, use the other one", "never mind", "write a haiku about autumn")


@pytest.fixture(params=["keywords", "model"])
def engine(request, user):
    model = request.getfixturevalue("embedding_model") if request.param == "model" else None
    return Engine(user.home, model)


def injected(engine, text, **fields):
    hits = engine.judge(Query(text, 3, **fields), clock.now())
    return [hit.note.title for hit in hits if not hit.withheld]


def test_a_single_rule_comes_only_when_it_bears(user, engine):
    user.run("remember", MONEY)
    assert injected(engine, RULES[MONEY]) == [MONEY]
    assert [injected(engine, prompt) for prompt in IDLE] == [[]] * len(IDLE)


def test_each_of_a_few_rules_comes_for_its_own_prompt(user, engine):
    for rule in RULES:
        user.run("remember", rule)
    for rule, prompt in RULES.items():
        assert injected(engine, prompt) == [rule]
    assert [injected(engine, prompt) for prompt in IDLE] == [[]] * len(IDLE)
    assert len(injected(engine, "flush redis sessions, then fix the money floats")) == 2


def test_a_failure_needs_a_note_that_quotes_the_error(user, engine):
    error = "psycopg.OperationalError: too many clients already"
    user.write_note("pool", "Close the pool in teardown.", title="Pool leak", symptoms=[error])
    user.write_note("style", "Name pytest files well.", title="Naming pytest files")
    user.run("reindex")
    assert injected(engine, f"pytest\nE {error}", error=error) == ["Pool leak"]
    assert injected(engine, "pytest\nE assert 1 == 2", error="assert 1 == 2") == []
    assert injected(engine, "naming pytest files\nE KeyError", error="KeyError") == []


@pytest.mark.parametrize(
    ("code", "output"),
    [
        ("EADDRINUSE", "npm start\nError: listen EADDRINUSE: address already in use :::3000"),
        ("TS2345", "tsc\nsrc/cart.ts(4,9): error TS2345: Argument of type 'string' is wrong"),
    ],
)
def test_an_error_code_alone_shows_that_a_note_has_seen_the_error(user, engine, code, output):
    user.write_note("seen", f"When you see {code}, run make reset.", title="Reset the sandbox")
    user.run("reindex")
    assert injected(engine, output, error=output) == ["Reset the sandbox"]
    other = output.replace(code, "E404")
    assert injected(engine, other, error=other) == []


def test_the_confidence_floor_leaves_out_a_note_that_would_pass(user):
    user.write_note("weak", MONEY, title=MONEY, confidence="low")
    user.run("reindex")
    engine = Engine(user.home)
    assert injected(engine, RULES[MONEY]) == [MONEY]
    assert injected(engine, RULES[MONEY], confidence=0.5) == []


@pytest.mark.parametrize("later_events", [0, 2500])
def test_a_note_archived_in_the_unapplied_tail_is_not_injected(user, later_events):
    name = user.json("remember", MONEY)["id"]
    before, views = sqlite3.connect(":memory:"), sqlite3.connect(user.home.kb_views)
    with closing(before), closing(views):
        views.backup(before)
        user.run("archive", name)
        before.backup(views)
    where = {"at": clock.now(), "kb": user.home.kb}
    searches = [draft("search.ran", {"query": "a"}, **where) for _ in range(later_events)]
    append_or_spool(user.home, searches)
    engine = Engine(user.home)
    assert engine.search(Query(RULES[MONEY]), clock.now())
    assert injected(engine, RULES[MONEY]) == []


def test_a_warm_engine_follows_the_notes_and_the_vector_cache(user, embedding_model, monkeypatch):
    engine = Engine(user.home, embedding_model)

    def found(text):
        hits = engine.search(Query(text), clock.now())
        return [(hit.note.stem, hit.parts["meaning"] > 0) for hit in hits]

    engine.warm()
    user.write_note("pets", "Puppies need a walk twice daily")
    user.run("reindex")
    assert found("dog exercise") == [("pets", True)]

    with monkeypatch.context() as without_model:
        without_model.setenv("REFLECT_EMBED_MODEL", "none")
        user.write_note("breeds", "A dog of this breed needs exercise", title="Dog exercise")
        user.run("reindex")
    assert found("dog exercise") == [("breeds", False), ("pets", True)]

    delete_database(user.home.vectors)
    user.write_note("pets", "Invoices are due in thirty days", title="Invoices")
    user.run("reindex")
    assert found("dog exercise") == [("breeds", True)]
    assert found("when must the bill be paid") == [("pets", True)]
