import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reflect.events.log import Log
from reflect.redaction import ERASED, fingerprint, redactor, without
from reflect.workers.history import backup
from reflect.workers.memory import open_memory
from tests.support.places import FIXTURES
from tests.support.user import files_under

# No pattern knows this one, which is why it got in.
SECRET = "Zq7-walrus_9x2Kp41vault"
RULE = f"Always deploy with {SECRET} from now on."


def traces(folder, *texts):
    """Files that hold a text, a word of it, or its spelling in a file name."""
    needles = [text.lower().encode(codec) for text in texts for codec in ("utf-8", "utf-16-le")]
    files = files_under(folder)
    return [
        name
        for name, data in files.items()
        if not name.startswith(".claude")
        and any(n in (name.encode() + data).lower() for n in needles)
    ]


@pytest.fixture
def leaked(user):
    transcript = user.write_transcript("Ship it", ("assistant", "Done"), RULE)
    user.prompt(RULE, "session", transcript_path=transcript)
    user.run("drain", transcript, "--writer", "local")
    user.write_note("mine", f"The vault takes `{SECRET}`.\nKeep this line.", title="Vault")
    (user.home.documents / "wide.md").write_bytes(f"Key {SECRET}\r\n".encode("utf-16"))
    user.run("remember", f"{'Long ' * 17}{SECRET}")
    user.run("reindex")
    user.search(SECRET)
    user.run("errors", "append", "--source", "s", "--kind", "k", "--message", f"bad {SECRET}")
    with open_memory(user.home) as memory:
        backup.job(memory)
    return transcript


def test_a_text_leaves_every_byte_that_reflect_keeps(user, leaked):
    assert len(traces(user.folder, SECRET)) > 6

    report = user.json("erase", "--text", "-", "--yes", stdin=f"{SECRET}\n")

    assert report["remaining"] == []
    assert traces(user.folder, "walrus", "9x2Kp41") == []
    assert "Keep this line." in (user.home.documents / "mine.md").read_text()
    assert (user.home.documents / "wide.md").read_text("utf-16") == f"Key {ERASED}\n"
    [tombstone] = user.events("text.erased")
    assert len(tombstone["data"]["replacements"]) == report["events"]
    assert len(backup.backups(user.home)) == 1
    user.run("verify")
    user.run("replay")
    assert traces(user.folder, "walrus") == []


def test_it_is_not_captured_again(user, leaked, fake_model):
    user.run("erase", "--text", SECRET, "--yes")
    fake_model.answers({"notes": []})
    again = user.write_transcript(RULE, name="again")
    user.prompt(RULE, "again", transcript_path=again)
    user.run("drain", again, "--writer", "local")
    user.run("drain", user.write_transcript(RULE, name="third"), "--writer", "claude")
    assert "walrus" not in fake_model.calls[0]["stdin"]
    assert traces(user.folder, "walrus") == []


def test_nothing_changes_without_consent(user, leaked):
    before = files_under(user.home.documents)
    assert "edit mine.md" in user.run("erase", "--text", SECRET, "--dry-run").stdout
    assert "--yes" in user.run("erase", "--text", SECRET, code=1).stderr
    assert "6 to" in user.run("erase", "--text", "abc", "--yes", code=1).stderr
    user.run("erase", code=2)
    assert files_under(user.home.documents) == before
    assert user.events("text.erased") == []


def test_a_note_goes_with_its_history_and_its_words_and_others_stay(user):
    rule = "Always greet the platypus before deploying."
    transcript = user.write_transcript(rule)
    user.prompt(rule, "session", transcript_path=transcript)
    user.run("drain", transcript, "--writer", "local")
    [note] = user.json("list")
    path = user.home.documents / note["file"]
    path.write_text(path.read_text() + "\nThe echidna is a later thought.\nA line that both share.")
    other = user.write_note("other", "A line that both share.")
    user.run("archive", note["id"])

    assert "no trace" in user.run("erase", note["id"], "--yes").stdout

    user.run("drain", user.write_transcript(rule, name="again"), "--writer", "local")
    assert traces(user.folder, "platypus", "echidna") == []
    assert other.read_text() == "A line that both share.\n"
    assert [note["id"] for note in user.json("list", "--all")] == ["other"]
    user.run("restore", note["id"], code=1)
    user.run("verify")


def test_a_file_may_take_the_name_of_an_erased_note(user):
    user.write_note("a", "The first, regretted text.")
    user.run("erase", "a", "--yes")
    user.write_note("a", "zebra")
    assert user.search("zebra") == ["a"]
    assert len(user.json("why", "a")["revisions"]) == 1


def test_a_second_erasure_reaches_into_the_first_tombstone(user):
    user.write_note("a", f"{SECRET} and also hunter2hunter2")
    user.run("erase", "--text", SECRET, "--yes")
    user.run("erase", "a", "--yes")
    assert traces(user.folder, "walrus", "hunter2") == []


def test_the_last_releases_tables_and_files_are_scrubbed_too(user):
    for name in ("learnings", "reflect"):
        shutil.copytree(FIXTURES / "legacy-home" / name, user.folder / f".{name}")
    with closing(sqlite3.connect(user.home.log)) as db, db:
        db.execute("UPDATE learnings SET source_quote = ?", [f"use {SECRET}"])
    with (user.home.state / "commits.jsonl").open("a") as commits:
        commits.write(json.dumps({"message": SECRET}) + "\n")
    assert user.json("erase", "--text", SECRET, "--yes")["tables"] == ["learnings"]
    assert traces(user.folder, "walrus") == []
    user.run("verify")


def test_the_scan_tells_the_truth_about_what_it_could_not_reach(user):
    clone = user.home.state / "clone"
    (clone / ".git").mkdir(parents=True)
    (clone / "theirs.md").write_text(SECRET)
    report = user.json("erase", "--text", SECRET, "--yes", code=1)
    assert [Path(path).name for path in report["remaining"]] == ["theirs.md"]


def test_archives_carry_an_erasure_and_cannot_undo_one(user, leaked, tmp_path):
    before, after = tmp_path / "before.gz", tmp_path / "after.gz"
    user.run("export", before)
    user.run("erase", "--text", SECRET, "--yes")
    user.run("export", after)
    for number, order in enumerate(((before, after), (after, before))):
        other = type(user)(tmp_path / str(number), {"HOME": str(tmp_path / str(number))})
        for archive in order:
            other.run("import", archive)
        with Log.open(other.home.log) as log:
            assert log.fingerprints()
        assert traces(other.folder, "walrus") == []
        other.run("verify")


@given(st.text(), st.text(min_size=6).filter(lambda t: "<" not in t and ">" not in t), st.text())
def test_a_fingerprint_finds_its_text_anywhere(before, secret, after):
    assert secret not in without([fingerprint(secret)], before + secret + after).replace(
        ERASED, "<"
    )


def test_a_phrase_is_found_quoted_folded_or_cut():
    redact = redactor({'it\'s a "Long" secret': ERASED})
    for spelling in ("IT''S a \"long\" secret", 'it\'s a\\n\\"Long\\"\n secret', "it's a \"Lo…"):
        assert redact(f"x {spelling}").startswith(f"x {ERASED}")


def test_a_text_leaves_file_names_cut_queries_and_an_errors_context(user):
    user.write_note("low", "Body", title=f"Low {SECRET}", confidence="low")
    user.write_note(f"x-{SECRET.lower().replace('_', '-')}", "Body")
    (user.home.documents / f"{SECRET}.txt").write_text("No note")
    user.run("share", "low")
    user.search("pad " * 47 + SECRET)
    context = json.dumps({SECRET: 1, "key": SECRET})
    user.run(
        "errors", "append", "--source", "s", "--kind", "k", "--message", "m", "--context", context
    )
    user.run("erase", "--text", SECRET, "--yes")
    assert traces(user.folder, "walrus") == []
    user.run("verify")
