from datetime import UTC, datetime
from itertools import permutations

import pytest

from reflect.notes.lesson import Lesson, Source, in_own_words
from reflect.workers.curation import actions, review
from reflect.workers.notes import learning
from reflect.workers.notes.editor import edit
from reflect.workers.team.sharing import settle_share
from tests.support.draining import live_rules, notes_of, proofs


def store(memory, lesson):
    with edit(memory, "test") as editor:
        return editor.stored(learning.learn(editor, lesson))


def teach(memory, rule, day, *, session=None, project="example.com/acme/shop"):
    source = Source(datetime(2026, 3, day, tzinfo=UTC), session or f"day-{day}", quote=rule)
    return store(memory, in_own_words(rule, source, project))


def test_a_restated_rule_is_reinforced_once_for_each_session(user, memory):
    teach(memory, "Always use pnpm.", 1)
    teach(memory, "Use pnpm, not npm!", 2)
    teach(memory, "Always use pnpm", 3, session="day-2")
    teach(memory, "Always use pnpm", 4, session="day-1")
    assert [proofs(note) for note in notes_of(user)] == [2]


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("one_session", [False, True])
def test_a_decision_can_change_back(user, memory, order, one_session):
    rules = ["Always use npm.", "Always use yarn.", "Always use npm."]
    for day in (*order, *order):
        teach(memory, rules[day], day + 1, session="only" if one_session else None)
    assert live_rules(user) == ["Always use npm."]
    assert len(notes_of(user)) <= 3


def test_rules_that_can_both_hold_stay_without_review(user, memory):
    teach(memory, "Redis holds sessions", 1)
    teach(memory, "Redis also backs the queue", 2)
    assert (len(live_rules(user)), review.pending(memory)) == (2, [])


def test_an_unsure_case_waits_for_a_person(user, memory):
    teach(memory, "Use Adyen for payments", 2)
    teach(memory, "Use Stripe for payments", 1)
    [item] = review.pending(memory)
    assert (item.kind, len(live_rules(user))) == ("contradiction", 2)
    review.decide(memory, item.id, True, settle_share)
    assert live_rules(user) == ["Use Adyen for payments"]


def test_one_project_does_not_retire_a_rule_that_holds_everywhere(user, memory):
    teach(memory, "Always use pnpm.", 1, project=None)
    teach(memory, "Always use yarn.", 2)
    assert (len(live_rules(user)), len(review.pending(memory))) == (2, 1)


def test_an_archived_rule_returns_only_if_it_is_taught_afterwards(user, memory):
    actions.archive(memory, teach(memory, "Never push tags.", 1).key, by="test")
    teach(memory, "Never push tags.", 2)
    assert live_rules(user) == []
    store(memory, Lesson("Tags", "Never push tags.", "Again."))
    assert live_rules(user) == ["Never push tags."]


@pytest.mark.parametrize(("threshold", "held"), [("0.97", True), ("1", False)])
def test_a_near_duplicate_is_held(embedding_model, user, monkeypatch, request, threshold, held):
    monkeypatch.setenv("REFLECT_DEDUP_THRESHOLD", threshold)
    memory = request.getfixturevalue("memory")
    first = "Run the database migrations before starting the integration test suite"
    second = "Run the database migrations before launching the integration test suite"
    for day, rule in enumerate((first, second, second, "Run the linter on the test suite"), 1):
        teach(memory, rule, day)
    assert (second in live_rules(user), len(notes_of(user))) == (not held, 3)
    assert [item.kind for item in review.pending(memory)] == ["duplicate"] * held


def test_titles_alone_do_not_retire_a_rule_for_another_place(user, memory):
    for tool, place in (("pnpm", "storefront"), ("npm", "docs site")):
        lesson = Lesson(f"Use {tool}", f"Use {tool} for the {place}.", "Body.")
        store(memory, lesson)
    assert len(live_rules(user)) == 2


def test_titles_alone_do_not_retire_the_value_of_another_thing(user, memory):
    for port, service in ((8080, "The API"), (9090, "The admin page")):
        store(memory, Lesson(f"Use port {port}", f"{service} listens on port {port}.", "Body."))
    assert len(live_rules(user)) == 2


def test_a_rival_is_found_among_many_notes_that_share_no_word_with_it(user, memory):
    for number in range(120):
        user.write_note(f"filler-{number}", f"Always use ladder {number}.")
    user.write_note("old", "Use npm.", created="2026-01-01")
    teach(memory, "Always use pnpm.", 2)
    assert memory.notes.find("old").retired == "superseded"
