import pytest

from reflect import clock
from reflect.notes.note import read_note
from reflect.notes.rewording import reworded
from reflect.workers.curation import actions

PORT = "Always reach the dev database on port 6543"
FIXED = PORT.replace("6543", "7654")
# As 0.4 wrote a rule that it heard.
HEARD = f"""---
title: {PORT}
key_insight: {PORT}
category: preferences
confidence: high
tags: [rule]
taught_at: '2025-01-02T05:46:48.009801Z'
provenance:
  session_id: s
  quote: {PORT}
writer: local
---

> {PORT}
"""
STEM = "always-reach-the-dev-database-on-port-6543-b42c71"


def told(user):
    return user.run("recall", "which port is the dev database on").stdout


@pytest.fixture
def heard(user):
    path = user.write_note(STEM, HEARD.rstrip())
    user.run("reindex")
    return path


@pytest.mark.parametrize("place", ["title: ", "key_insight: ", "quote: ", "> "])
@pytest.mark.parametrize("way", ["file", "editor"])
def test_whichever_copy_is_edited_is_what_the_agent_gets(user, memory, heard, way, place):
    edited = HEARD.replace(place + PORT, place + FIXED)
    if way == "file":
        heard.write_text(edited)
    else:
        actions.rewrite(memory, STEM, edited.encode(), based_on=HEARD.encode(), by="edit")
    assert FIXED in told(user) and "6543" not in told(user)
    assert "6543" not in heard.read_text() + heard.with_suffix(".entities.yaml").read_text()
    user.run("undo")
    assert heard.read_text() == HEARD


def test_an_editor_that_stayed_open_does_not_bring_the_old_words_back(user, heard):
    for port in ("7654", "7654", "8765"):
        heard.write_text(HEARD.replace(f"> {PORT}", f"> {PORT.replace('6543', port)}"))
        assert user.json("show", STEM)["key_insight"].endswith(port)


@pytest.mark.parametrize(
    ("old", "new"),
    [(f"title: {PORT}", "title: Dev database port"), (f"> {PORT}", f"> {PORT}\n\nIt is pooled.")],
)
def test_a_label_or_a_remark_leaves_the_rule_and_the_file_alone(user, heard, old, new):
    heard.write_text(edited := HEARD.replace(old, new))
    assert user.json("show", STEM)["key_insight"] == PORT
    assert heard.read_text() == edited


def test_a_models_rewording_that_git_brings_keeps_its_bytes(user, heard):
    refined = HEARD.replace(f"insight: {PORT}", "insight: Port 6543").replace("local", "claude")
    heard.write_text(refined)
    assert user.json("show", STEM)["key_insight"] == "Port 6543"
    assert heard.read_text() == refined


def test_a_fix_outlasts_the_reading_of_the_session_that_taught_the_old_words(user, repository):
    transcript = user.write_transcript(said := "Always deploy from the release branch.")
    user.prompt(said, "session")
    user.run("catch-up")
    user.run("fix", "deploy release", "Ask Dana before shipping")
    user.run("drain", transcript, "--writer", "local")
    assert [note["key_insight"] for note in user.json("list")] == ["Ask Dana before shipping"]


def test_what_a_writer_stated_for_the_old_words_goes():
    note = b"""---
title: pnpm only
key_insight: Use pnpm, not npm
forbids: [npm]
triggers: [add a package, run pnpm]
provenance: {quote: we are a pnpm shop}
---

Use pnpm, not npm

The lockfile matters.

> we are a pnpm shop
"""
    fixed = read_note(reworded(note, "a", "Use bun"))
    assert (fixed.title, fixed.names("triggers")) == ("Use bun", ["add a package"])
    assert "forbids" not in fixed.fields
    assert fixed.body == "\nUse bun\n\nThe lockfile matters.\n"
    assert read_note(reworded(note, "a", "Use pnpm, not npm, in CI too")).names("forbids")


@pytest.mark.parametrize("codec", ["utf-8", "utf-16", "utf-8-sig"])
def test_a_plain_file_is_fixed_as_it_was_saved(codec):
    saved = "# Ports\r\nThe café is on\r\nport 1.\r\n\r\nMore.\r\n".encode(codec)
    fixed = reworded(saved, "a", r"The café is on port \2.")
    assert fixed == "# Ports\r\nThe café is on port \\2.\r\n\r\nMore.\r\n".encode(codec)


def test_notes_are_named_by_words_and_archived_together(user):
    for rule in ("Sign every release tag", "Sign every commit", "Rebase before merging"):
        user.run("remember", rule)
    assert "fits 2 notes" in user.run("archive", "rebasing", "every", code=1).stderr
    user.run("erase", "rebasing", "--yes", code=1)
    assert len(user.json("archive", "rebasing", "release tags")) == 2
    assert user.run("forget", "commit").stdout.startswith("Forgot [")
    assert user.run("forget", "no such note", code=1).stdout == ""
    user.run("undo")
    user.run("undo")
    assert len(user.json("list")) == 3


@pytest.mark.parametrize(
    ("older", "newer"),
    [("The build server is atlas", "The build server is now borealis"),
     ("Keep the retry limit at 3", "Keep the retry limit at 5")],
)  # fmt: skip
def test_a_later_fact_replaces_the_earlier(user, older, newer):
    user.run("remember", older)
    user.run("remember", newer)
    assert [note["key_insight"] for note in user.json("list")] == [newer]


def test_a_rule_broken_after_delivery_gains_weight_and_is_offered_as_a_guard(user, repository):
    user.run("remember", "Never run `git push --force`")
    for session in ("one", "two"):
        assert "--force" in user.hook("SessionStart", session)
        user.prompt("No! I told you not to run git push --force", session)
    user.run("catch-up")
    assert "proof_count: 3" in user.run("show", "push force").stdout
    [item] = user.json("review", "list")
    user.run("review", "approve", item["id"])
    assert "guard: always" in user.run("show", "push force").stdout


@pytest.mark.parametrize("place", ["Port 6543", "The pooler has 6543", "> use 6543"])
def test_a_figure_changed_anywhere_in_a_models_note_reaches_the_agent(user, place):
    fields = {"title": "Port 6543", "key_insight": PORT, "taught_at": "2025-01-02"}
    path = user.write_note("port", f"{PORT}\n\nThe pooler has 6543.\n\n> use 6543", **fields)
    user.run("reindex")
    path.write_text(path.read_text().replace(place, place.replace("6543", "7654")))
    assert FIXED in told(user) and "6543" not in told(user)


def test_a_repeat_that_only_the_writer_notices_is_counted(user, repository, fake_model):
    note = user.json("remember", "Keep commit subjects short")["id"]
    user.hook("SessionStart", "session")
    said = "hm, these commit subjects could be short"
    fake_model.answers({"notes": [], "reinforce": [{"id": note, "quote": said}]})
    line = {"type": "user", "message": {"content": said}, "timestamp": clock.stamp(clock.now())}
    user.run("drain", user.write_transcript(line), "--writer", "claude")
    assert user.json("status")["repeats"]["after_injection"] == 1
    assert [item["kind"] for item in user.json("review", "list")] == ["pin"]
