import sys
from pathlib import Path

import pytest

from tests.support.user import files_under, git

NOTE = b"---\r\ntitle: '?!'\r\ncategory: patterns\r\nkey_insight: Retry\r\n---\r\nBody.\r\n"


def saved(content=NOTE, name="lesson.md"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)
    return name


def editor(tmp_path, monkeypatch, code):
    script = tmp_path / "editor.py"
    script.write_text(f"import sys, pathlib\nfile = pathlib.Path(sys.argv[1])\n{code}")
    monkeypatch.setenv("EDITOR", f"{sys.executable} {script}")


def test_help_and_reading_create_nothing(user):
    assert "Teach:" in user.run("--help-all").stdout
    assert user.run("--version").stdout == "reflect, version 0.5.0\n"
    for command in ([], ["add", "--help"], ["list"], ["stats"], ["log"], ["critical-patterns"]):
        user.run(*command)
    assert list(user.folder.iterdir()) == []


def test_init_makes_a_repository_that_ignores_metrics_and_is_safe_to_repeat(user):
    user.run("init")
    user.run("init")
    assert git(user.home.kb, "ls-files", "--others") == ".gitignore"
    assert (user.home.kb / ".gitignore").read_text().count("metrics*\n") == 1
    (user.home.kb / "metrics.jsonl").write_text("")
    git(user.home.kb, "add", "--force", "metrics.jsonl")
    assert "git tracks metrics" in user.run("init").stderr


def test_add_copies_the_note_and_its_sidecar_byte_for_byte(user):
    sidecar = b"entities: [{name: queue}]  # mine\n"
    result = user.run("add", saved(), "--entities", saved(sidecar, "e.yaml"))
    assert files_under(user.home.documents) == {
        "-c7a460.md": NOTE,
        "-c7a460.entities.yaml": sidecar,
    }
    assert (result.stdout, result.stderr.count("Added: ")) == ("", 1)


def test_add_replaces_only_with_force(user):
    user.run("add", saved())
    changed = saved(NOTE.replace(b"Retry", b"Wait"))
    assert "--force" in user.run("add", changed, code=2).stderr
    assert user.json("list")[0]["key_insight"] == "Retry"
    user.run("add", changed, "--force")
    assert [note["key_insight"] for note in user.json("list")] == ["Wait"]


def test_add_infers_missing_keys_unless_strict(user):
    refusal = user.run("add", "-", "--strict", stdin="# Zebra\n\nStripes.", code=1).stderr
    assert "lacks title, category, key_insight" in refusal
    assert "inferred" in user.run("add", "-", stdin="# Zebra\n\nStripes.").stderr
    assert [note["title"] for note in user.json("list")] == ["Zebra"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b" \n", "is empty"), (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is not text"),
     (b"x" * (2**20 + 1), "1 MiB"), (b"---\na: &a [*a]\n---\n", "aliases")],
    ids=["empty", "binary", "huge", "aliases"],
)  # fmt: skip
def test_one_bad_file_in_a_folder_is_named_and_the_rest_are_added(user, content, cause):
    saved(NOTE, "docs/deep/good.md")
    saved(content, "docs/bad.md")
    report = user.json("add", "docs", code=1)
    assert len(report["added"]) == 1
    assert "bad.md" in report["error"]
    assert cause in report["error"]


def test_remember_masks_secrets_and_does_not_repeat_itself(user):
    for _ in range(2):
        note = user.json("remember", "Deploy with ghp_" + "a1" * 18)
    assert note["title"] == "Deploy with <REDACTED:github_token>"
    assert len(user.events("note.captured")) == 1
    assert b"a1a1" not in b"".join(files_under(user.folder).values())
    assert "empty" in user.run("remember", " ", code=1).stderr


def test_a_note_is_found_by_id_stem_or_a_unique_prefix(user):
    user.write_note("retry-jobs", "Zebra", id="lrn-retry")
    user.write_note("retry-mail", "Okapi")
    for name in ("lrn-retry", "retry-jobs", "retry-j", "lrn"):
        assert "Zebra" in user.run("show", name).stdout
    assert "fits 2 notes" in user.run("show", "retry", code=1).stderr
    assert "no note is called" in user.json("show", "%", code=1)["error"]


def test_text_cannot_drive_the_terminal(user):
    user.write_note("a", "\x1b]0;owned\x07 zebra", title="[bold]\x1b[31mred[/]", category="[/x]")
    for command in (["show", "a"], ["list"], ["stats"], ["search", "zebra"]):
        assert "\x1b" not in user.spawn(*command).stdout
    assert "[bold]" in user.run("list").stdout


def test_archiving_the_top_five_makes_the_sixth_first_at_once(user):
    for number in range(6):
        user.write_note(f"n{number}", "zebra " * (6 - number) + f"filler{number} " * 5)
    *top, sixth = user.search("zebra")
    for stem in top:
        user.run("archive", stem)
    assert user.search("zebra") == [sixth]
    assert len(user.search("zebra", "--all")) == 6
    user.run("archive", "unknown", code=1)
    user.run("archive", top[0], code=1)


def test_restore_never_overwrites(user):
    user.write_note("a", "first")
    user.run("archive", "a")
    path = user.write_note("a", "second")
    assert "already exists" in user.run("restore", "a", code=1).stderr
    assert path.read_text() == "second\n"
    user.run("verify")


def test_edit_saves_through_the_editor(user, tmp_path, monkeypatch):
    path = user.write_note("a", "zebra")
    editor(tmp_path, monkeypatch, "file.write_text('okapi')")
    user.run("edit", "a")
    assert (path.read_text(), user.search("okapi")) == ("okapi", ["a"])


def test_an_edit_that_collides_keeps_both_texts(user, tmp_path, monkeypatch):
    path = user.write_note("a", "zebra")
    editor(tmp_path, monkeypatch, f"file.write_text('mine'); open({str(path)!r}, 'w').write('its')")
    message = user.run("edit", "a", code=1).stderr
    assert path.read_text() == "its"
    assert Path(message.split("your text is in ")[1].strip()).read_text() == "mine"


def test_stats_and_critical_patterns_read_every_spelling_of_confidence(user):
    user.write_note("a", "On queues", category="patterns", confidence="HIGH", language="Rust")
    user.write_note("b", "x", category="patterns", confidence=0.9, tags="rust, db")
    user.write_note("c", "x", category="patterns", confidence="high", superseded_by="a")
    user.write_note("d", "x")

    def critical(*flags):
        return [note["id"] for note in user.json("critical-patterns", *flags)["patterns"]]

    assert user.json("stats")["confidence"] == {"high": 3, "unknown": 1}
    assert critical() == critical("-l", "RUST") == ["a", "b"]
    assert critical("-l", "rust", "-d", "queue") == ["a"]


def test_generate_sidecars_keeps_those_that_exist_unless_forced(user):
    user.write_note("a", "Uses Redis")
    user.write_note("b", "Uses Kafka")
    (mine := user.home.documents / "a.entities.yaml").write_text("entities: []\n")
    assert user.json("generate-sidecars") == {"generated": 1, "skipped": 1, "failed": 0}
    assert mine.read_text() == "entities: []\n"
    user.run("generate-sidecars", "--force")
    assert "redis" in mine.read_text()


def test_a_state_folder_that_cannot_be_made_is_one_clear_line(user, monkeypatch):
    monkeypatch.setenv("REFLECT_STATE_DIR", saved())
    [line] = user.spawn("remember", "Use pnpm", code=1).stderr.splitlines()
    assert line.startswith("Error: ")
    assert "lesson.md" in line


@pytest.mark.parametrize("code", ["file.write_text('\\n')", "file.unlink()"])
def test_an_emptied_note_abandons_the_edit(user, tmp_path, monkeypatch, code):
    path = user.write_note("a", "zebra")
    editor(tmp_path, monkeypatch, code)
    assert "nothing was changed" in user.run("edit", "a", code=1).stderr
    assert path.read_text() == "zebra\n"


def test_the_editor_may_have_a_space_in_its_path_but_not_half_a_quote(user, tmp_path, monkeypatch):
    path, program = user.write_note("a", "zebra"), tmp_path / "my editor"
    program.write_text('#!/bin/sh\necho okapi > "$1"')
    program.chmod(0o755)
    monkeypatch.setenv("EDITOR", str(program))
    user.run("edit", "a")
    assert path.read_text() == "okapi\n"
    monkeypatch.setenv("EDITOR", 'vi "')
    assert "cannot run the editor" in user.run("edit", "a", code=1).stderr


def test_no_confirmation_prints_a_secret_from_a_title(user):
    note = saved(b"---\nid: key\ntitle: Deploy ghp_" + b"a1" * 18 + b"\n---\nBody")
    for command in (["add", note], ["archive", "key"], ["restore", "key"]):
        assert "ghp_a1" not in user.run(*command).output


def test_restore_explains_a_note_that_is_superseded(user):
    user.write_note("a", "zebra", superseded_by="b")
    assert "reflect undo" in user.run("restore", "a", code=1).stderr
    user.run("archive", "a")
    assert "still superseded" in user.run("restore", "a").stderr


def test_a_note_is_not_archived_beside_a_stray_sidecar_of_its_name(user):
    path = user.write_note("a", "zebra")
    saved(b"entities: []", user.home.kb / "archived" / "a.md.entities.yaml")
    assert "already exists" in user.run("archive", "a", code=1).stderr
    assert path.exists()


def test_the_log_takes_a_bare_subject_and_any_limit(user):
    user.run("remember", "Use pnpm")
    user.search("pnpm")
    found = user.json("log", "--type", "note", "--since", "yesterday", "--limit", 10**30)
    assert [event["type"] for event in found] == ["note.captured"]
