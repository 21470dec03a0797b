"""Review, undo, why, forget, skill proposals and the repeat rate."""

import pytest

from reflect.events.types.notes import NoteEdited
from reflect.events.types.reviews import ReviewOpened
from reflect.workers.curation import actions, feedback
from reflect.workers.curation.repeats import record_repeats, repeat_rate
from reflect.workers.notes.editor import edit
from reflect.workers.notes.locking import refresh
from tests.support.sessions import Session
from tests.support.user import files_under

RULE = "Always use Decimal for money, never floats."


def status(user, name):
    return user.json("show", name)["status"]


def hold(memory, kind, *names):
    refresh(memory)
    keys = [memory.notes.find(name).key for name in names]
    return memory.append(ReviewOpened(kind=kind, summary="Held", notes=keys))[0].id


@pytest.mark.parametrize(
    ("kind", "verdict", "after"),
    [
        ("duplicate", "approve", ["superseded", "live"]),
        ("contradiction", "reject", ["live", "live"]),
        ("revert", "approve", ["reverted", "reverted"]),
    ],
)
def test_a_verdict_closes_its_item(user, memory, kind, verdict, after):
    user.write_note("old", "Use npm")
    user.write_note("new", "Use pnpm", quarantine=True)
    item = hold(memory, kind, "old", "new")
    assert [one["id"] for one in user.json("review", "list")] == [item]
    user.run("review", verdict, item[:8])
    assert [status(user, "old"), status(user, "new")] == after
    assert "Nothing waits" in user.run("review", "list").stdout
    user.run("review", verdict, item, code=1)


def test_quarantined_notes_wait_for_review(user):
    for stem in ("good", "bad"):
        user.write_note(stem, "Imported", quarantine="Yes")
    assert "approve: let the note be injected" in user.run("review", "list").stdout
    user.run("review", "approve", "good")
    user.run("review", "reject", "bad")
    assert (status(user, "good"), status(user, "bad")) == ("live", "archived")


@pytest.mark.parametrize(("verdict", "text"), [("approve", "right"), ("reject", "left")])
def test_the_losing_side_of_a_concurrent_edit_waits_for_review(user, memory, verdict, text):
    path = user.write_note("a", "first")
    refresh(memory)
    note = memory.notes.find("a")
    fork = {"key": note.key, "file": "a.md", "parents": [note.head], "generation": 2, "by": "scan"}
    memory.commit(
        memory.draft(NoteEdited(**fork, content=t.encode()), id=t) for t in ("left", "right")
    )
    [item] = user.json("review", "list")
    assert "+left" in item["detail"]["diff"]
    user.run("review", verdict, item["id"])
    assert (path.read_text(), user.json("review", "list")) == (text, [])


def test_a_note_called_wrong_stays_until_a_person_agrees(user, memory):
    user.write_note("a", "Use npm")
    for _ in range(2):
        feedback.give(memory, "a", "wrong", "We moved to pnpm")
    assert (len(user.json("review", "list")), status(user, "a")) == (1, "live")
    user.run("review", "approve", "a")
    assert status(user, "a") == "archived"


@pytest.mark.parametrize(
    ("skill", "after"),
    [("Install with npm\r\n", "Install with pnpm\r\n"),
     ("Steps.\r\n", "Steps.\r\n\r\n## Lessons learned\r\n\r\n- Install with pnpm\r\n")],
)  # fmt: skip
def test_a_changed_lesson_is_proposed_to_skills_and_written_on_approval(user, memory, skill, after):
    header = "---\r\nname: deploy\r\ntags: [package manager]\r\n---\r\n"
    for name, text in (("deploy", header + skill), ("other", "---\ntags: [css]\n---\n")):
        (user.folder / ".claude" / "skills" / name).mkdir(parents=True)
        (user.folder / ".claude" / "skills" / name / "SKILL.md").write_bytes(text.encode())
    path = user.folder / ".claude" / "skills" / "deploy" / "SKILL.md"
    user.write_note("a", "x", title="Our package manager", key_insight="Install with npm")
    actions.set_confidence(memory, "a", "high", by="test")
    assert user.json("review", "list") == []
    with edit(memory, "drain") as editor:
        editor.amend(memory.notes.find("a").key, {"key_insight": "Install with pnpm"})
    [item] = user.json("review", "list")
    assert "Install with pnpm" in item["detail"]["diff"]
    assert path.read_bytes().decode() == header + skill
    user.run("review", "approve", item["id"])
    assert path.read_bytes().decode() == header + after


def test_undo_reverses_an_edit_and_can_itself_be_undone(user):
    path = user.write_note("a", "first")
    user.run("reindex")
    path.write_text("second\n")
    user.run("reindex")
    edited = user.events("note.edited")[0]
    user.run("undo", edited["position"])
    assert path.read_text() == "first\n"
    assert "already" in user.run("undo", edited["id"], code=1).stderr
    user.run("undo", user.events("undo.applied")[0]["id"])
    assert path.read_text() == "second\n"
    assert "no event" in user.run("undo", "zz", code=1).stderr


def test_undo_does_not_discard_a_later_change_unasked(user):
    note = user.json("remember", "Use pnpm")
    (user.home.documents / note["file"]).write_text("Edited since")
    captured = user.events("note.captured")[0]["id"]
    assert "--force" in user.run("undo", captured, code=1).stderr
    user.run("undo", captured, "--force")
    assert (user.home.kb / "archived" / note["file"]).read_text() == "Edited since"


def test_undo_brings_back_a_deleted_file(user):
    path = user.write_note("a", "first")
    user.run("reindex")
    path.unlink()
    user.run("reindex")
    user.run("undo", user.events("note.removed")[0]["id"])
    assert path.read_text() == "first\n"


def test_why_traces_a_drained_note_and_undo_takes_the_run_back(user):
    transcript = user.write_transcript("Add VAT", ("assistant", "Done"), RULE)
    user.run("drain", transcript, "--writer", "local")
    assert "Decimal" in user.prompt("Add a discount to the money calculation", "later")
    [note] = user.json("list")
    story = user.json("why", note["id"])
    assert RULE in story["quote"]
    assert [(run["transcript"], run["cost_usd"]) for run in story["runs"]] == [(str(transcript), 0)]
    assert [use["session"] for use in story["recalls"]] == ["later"]
    assert "note.captured" in user.run("why", note["id"]).stdout
    user.run("undo", user.events("drain.finished")[0]["id"])
    assert user.json("list") == []


def test_a_repeated_correction_records_whether_the_note_had_been_injected(user, memory):
    user.prompt(RULE, "before there was a note")
    user.run("remember", RULE)
    user.prompt("Add a discount to the money calculation", "shown")
    for session in ("shown", "missed"):
        user.prompt("No, don't use floats for money. Always use Decimal.", session)
    user.prompt("Always squash commits before merging.", "new")
    assert (record_repeats(memory), record_repeats(memory)) == (2, 0)
    repeats = {e["session"]: e["data"]["injected"] for e in user.events("correction.repeated")}
    assert repeats == {"shown": True, "missed": False}
    assert repeat_rate(memory.log).rate == 2 / 4


def test_remembering_a_rule_again_is_a_repeat_but_amending_it_is_not(user, memory):
    for words in ([RULE], ["Always sign tags"], [RULE], [RULE.lower()], [RULE, "--tags", "money"]):
        user.run("remember", *words)
    assert (record_repeats(memory), record_repeats(memory)) == (2, 0)
    assert repeat_rate(memory.log).not_recalled == 2
    brief = Session(user).opens().context
    assert brief.index("Decimal") < brief.index("sign tags")


def test_a_like_rule_about_another_tool_is_no_repeat(user, memory):
    user.run("remember", "Always run ruff on changed files before committing")
    Session(user).says("Always run mypy on changed files before committing")
    assert record_repeats(memory) == 0


def test_forget_sweeps_expired_notes_unchanged_and_restore_revives_them(user):
    path = user.write_note("freeze", "No deploys to Redis", forget_after="2020-05-01")
    user.write_note("later", "x", forget_after="2999-01-01")
    user.write_note("unreadable", "x", forget_after="soon")
    (user.home.documents / ".forgotten").mkdir()
    (user.home.documents / ".forgotten" / "freeze.md").write_text("An older namesake")
    content = path.read_bytes()
    assert "will not expire" in user.run("reindex").stderr
    assert user.json("forget", "--now", "2020-04-30")["expired"] == 0
    assert (user.json("forget", "--dry-run")["expired"], path.exists()) == (1, True)

    assert user.json("forget")["archived"] == 1

    forgotten = files_under(user.home.documents / ".forgotten")
    assert (forgotten["freeze.1.md"], path.exists()) == (content, False)
    assert "freeze.1.entities.yaml" in forgotten
    assert user.json("restore", "freeze.1")["status"] == "live"
    user.run("forget", "--now", "never", code=1)


def test_undo_never_puts_a_note_over_another(user):
    user.write_note("a", "first")
    user.run("archive", "a")
    path = user.write_note("a", "second")
    refusal = user.run("undo", user.events("note.archived")[0]["id"], code=1)
    assert "another note" in refusal.stderr
    assert path.read_text() == "second\n"


def test_a_verdict_never_archives_a_note_over_another(user):
    user.write_note("a", "first")
    user.run("archive", "a")
    user.write_note("a", "second", quarantine=True)
    user.run("review", "reject", "a", code=1)
    assert (user.home.kb / "archived" / "a.md").read_text() == "first\n"


def test_a_run_can_be_undone_after_a_part_of_it(user):
    user.run("drain", user.write_transcript(RULE, "Never push to main."), "--writer", "local")
    first, _ = user.events("note.captured")
    user.run("undo", first["id"])
    user.run("undo", user.events("drain.started")[0]["id"])
    assert user.json("list") == []


def test_a_change_of_mind_is_not_a_repeat(user, memory):
    user.run("remember", "Always squash commits before merging.")
    user.prompt("Never squash commits before merging.")
    assert user.events("signal.rule")
    assert record_repeats(memory) == 0


def test_an_unreadable_skill_does_not_hold_up_reviews(user):
    (user.folder / ".claude" / "skills" / "odd" / "SKILL.md").mkdir(parents=True)
    user.write_note("a", "Imported", quarantine=True)
    assert len(user.json("review", "list")) == 1


@pytest.mark.parametrize("named", ["note.superseded", "note.revised", "review.closed"])
def test_any_part_of_a_verdict_undoes_all_of_it_and_asks_again(user, memory, named):
    user.write_note("old", "Use npm")
    user.write_note("new", "Use pnpm", quarantine=True)
    user.run("review", "approve", hold(memory, "duplicate", "old", "new"))
    user.run("undo", user.events(named)[-1]["id"])
    assert [status(user, "old"), status(user, "new")] == ["live", "quarantined"]
    assert [item["kind"] for item in user.json("review", "list")] == ["duplicate"]


def test_undoing_again_steps_further_back(user):
    for tool in ("npm", "yarn", "pnpm"):
        user.run("remember", f"Use {tool}")
    for live in (["Use yarn"], ["Use npm"], []):
        user.run("undo")
        assert [note["title"] for note in user.json("list")] == live
    assert "nothing to undo" in user.run("undo", code=1).stderr


def test_a_notes_history_offers_the_change_before_one_that_was_undone(user):
    for text in ("first", "second", "third"):
        path = user.write_note("a", text)
        user.run("reindex")
    for text in ("second\n", "first\n"):
        [offered] = [one for one in user.json("why", "a")["revisions"] if one["undo_next"]]
        user.run("undo", offered["event"])
        assert path.read_text() == text
