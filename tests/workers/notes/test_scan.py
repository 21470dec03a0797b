import json
import os
import shutil

import pytest

from reflect.files import TEMPORARY
from tests.support.user import files_under

NOTE = "---\n# a comment\ntitle: Café retries\nodd_key: [1, 2]\n---\nRetry the zebra queue.\n"
MANGLED = {
    "bom": NOTE.encode("utf-8-sig"),
    "crlf": NOTE.replace("\n", "\r\n").encode(),
    "utf16": NOTE.encode("utf-16"),
    "latin1": NOTE.encode("latin-1"),
    "date-title": b"---\ntitle: 2026-06-29\n---\nzebra",
    "broken": b"---\ntitle: Broken\nsymptoms:\n  - `zebra` fails: badly\n---\nText",
    "unclosed": b"---\ntitle: zebra\n",
    "bare": b"zebra",
    "aliases": b"---\na: &a [*a]\n---\nzebra",
}


def kinds(user):
    return [e["type"] for e in user.events("note.*") if e["data"].get("by") != "sidecar"]


def test_mangled_files_keep_every_byte_through_indexing_and_replay(user):
    user.home.documents.mkdir(parents=True)
    for stem, content in MANGLED.items():
        (user.home.documents / f"{stem}.md").write_bytes(content)
    assert "broken.md: line 4: not valid YAML" in user.run("reindex").stderr
    assert set(user.search("zebra")) == set(MANGLED)
    shutil.rmtree(user.home.documents)
    user.run("replay")
    assert {stem: (user.home.documents / f"{stem}.md").read_bytes() for stem in MANGLED} == MANGLED


def test_a_search_sees_new_edited_deleted_and_returned_files(user):
    user.write_note("other", "Something else")
    path = user.write_note("a", "zebra")
    assert user.search("zebra") == ["a"]
    path.write_text("okapi\n")
    assert (user.search("zebra"), user.search("okapi")) == ([], ["a"])
    path.unlink()
    assert user.search("okapi", "--all") == []
    path.write_text("okapi\n")
    assert user.search("okapi") == ["a"]
    assert kinds(user)[2:] == ["note.edited", "note.removed", "note.restored"]


def test_a_deleted_file_can_be_restored_with_its_sidecar(user):
    note = user.json("remember", "Use pnpm")
    before = files_under(user.home.documents)
    (user.home.documents / note["file"]).unlink()
    user.run("restore", note["id"])
    assert files_under(user.home.documents) == before


def test_moving_a_file_by_hand_archives_it(user):
    path = user.write_note("a", "Redis")
    user.run("reindex")
    (user.home.kb / "archived").mkdir()
    path.rename(user.home.kb / "archived" / "a.md")
    user.run("reindex")
    assert kinds(user) == ["note.captured", "note.archived"]
    assert sorted(files_under(user.home.kb / "archived")) == ["a.entities.yaml", "a.md"]


@pytest.mark.parametrize("whole_folder", [True, False])
def test_the_scan_stops_when_every_note_vanishes(user, whole_folder):
    paths = [user.write_note(stem, "zebra") for stem in "abc"]
    user.run("reindex")
    for path in paths:
        path.unlink()
    if whole_folder:
        shutil.rmtree(user.home.documents)
    assert "reflect replay" in user.run("reindex", code=1).stderr
    assert len(user.search("zebra")) == 3
    user.run("reindex", "--accept-deletions")
    assert user.search("zebra") == []


def test_files_that_cannot_be_stored_are_named_and_cost_no_other(user):
    user.write_note("good", "zebra")
    huge = user.write_note("huge", "x" * 2**20)
    (user.home.documents / os.fsdecode(b"caf\xe9.md")).write_text("zebra")
    (user.home.documents / "folder.md").mkdir()
    (user.home.documents / "dangling.md").symlink_to("nowhere")
    warnings = user.run("reindex").stderr
    assert "huge.md: not indexed: it is over the limit of 1 MiB" in warnings
    assert "its name is not UTF-8" in warnings
    assert user.search("zebra") == ["good"]
    assert huge.exists()
    user.run("verify")


def test_a_broken_sidecar_is_reported_and_kept(user):
    user.write_note("a", "zebra")
    sidecar = user.home.documents / "a.md.entities.yaml"
    sidecar.write_text("entities:\n  - name: [\n")
    assert "a.md.entities.yaml: line 3" in user.run("reindex").stderr
    assert [event["data"]["source"] for event in user.events("error.raised")] == ["parse"]
    user.run("archive", "a")
    assert (user.home.kb / "archived" / sidecar.name).read_text() == "entities:\n  - name: [\n"


def test_a_secret_in_a_persons_file_is_kept_there_and_masked_on_the_way_out(user):
    token = "ghp_" + "a1" * 18
    path = user.write_note("a", f"Deploy with {token}")
    assert "may hold a secret (github_token)" in user.run("reindex").stderr
    shown = [user.run(*args).stdout for args in (["show", "a"], ["list"], ["search", "deploy"])]
    assert token in path.read_text()
    assert token not in "".join(shown)


def test_replay_keeps_an_edit_that_was_not_yet_scanned(user):
    path = user.write_note("a", "zebra")
    user.run("reindex")
    path.write_text("okapi")
    assert "documents/a.md differs" in user.run("verify", code=1).stdout
    user.run("replay")
    assert path.read_text() == "okapi"
    user.run("verify")


def test_replay_until_shows_the_past_in_another_folder(user, tmp_path):
    path = user.write_note("a", "zebra")
    user.run("reindex")
    then = user.events()[-1]
    path.write_text("okapi")
    user.run("reindex")
    for name, until in (("by-position", then["position"]), ("by-time", then["at"])):
        user.run("replay", "--until", until, "--into", tmp_path / name)
        assert (tmp_path / name / "documents" / "a.md").read_text() == "zebra\n"
    assert path.read_text() == "okapi"
    assert "not an empty" in user.run("replay", "--into", user.home.kb, code=1).stderr
    assert "choose from" in user.run("replay", "nonsense", code=1).stderr
    user.run("replay", "--until", "1", code=2)


def test_real_notes_are_indexed_with_no_byte_changed_and_none_dropped(user, corpus):
    lines = (corpus / "eval" / "learnings" / "notes.jsonl").read_text().split("\n")[:-1]
    notes = {f"{note['id']}.md": note["markdown"].encode() for note in map(json.loads, lines)}
    user.home.documents.mkdir(parents=True)
    for name, content in notes.items():
        (user.home.documents / name).write_bytes(content)
    assert user.json("reindex")["documents"] == len(notes) == 1500
    assert files_under(user.home.documents).items() >= notes.items()


def test_the_next_write_removes_what_a_killed_writer_left(user):
    leftover = user.write_note("kept", "Text").with_name(f"{TEMPORARY}abc")
    leftover.write_text("Half a no")
    user.run("remember", "Use pnpm")
    assert not leftover.exists()
