from pathlib import Path

import pytest

from tests.support.machines import machine
from tests.support.user import files_under, git

PORT = "The dev database is on port 6543"


def live(user):
    user.run("team", "sync")
    return sorted((note["team"], note["key_insight"]) for note in user.json("list"))


def decide(user, verdict, kind):
    [item] = user.json("review", "list")
    assert item["kind"] == kind
    user.run("review", verdict, item["id"])


@pytest.fixture
def shared(founder):
    founder.run("share", founder.json("remember", PORT)["id"])


def test_an_archived_note_does_not_return_as_the_teams(founder, teammate, shared):
    assert "team still has" in founder.run("archive", "database").stderr
    assert (live(founder), live(teammate)) == ([], [(True, PORT)])
    decide(founder, "approve", "unshare")
    assert live(teammate) == []


def test_my_edit_wins_for_me_and_is_offered_to_the_team(founder, teammate, shared):
    founder.run("fix", "database", fixed := PORT.replace("6543", "7654"))
    assert live(founder) == [(False, fixed)]
    decide(founder, "approve", "share")
    assert live(teammate) == [(True, fixed)]


def test_a_muted_note_stays_so_when_its_author_changes_it(founder, teammate, shared):
    live(teammate)
    teammate.run("archive", "database")
    teammate.run("undo")
    assert live(teammate)
    teammate.run("archive", "database")
    founder.run("fix", "database", "The dev database is in Docker")
    founder.run("share", "database")
    assert live(teammate) == founder.json("review", "list") == []
    teammate.run("restore", "database")
    teammate.run("team", "leave")
    assert teammate.json("list") == [] and not teammate.json("team", "status")["configured"]


@pytest.mark.parametrize("mine_first", [True, False])
def test_a_team_note_that_contradicts_mine_waits_in_review(teammate, shared, mine_first):
    if not mine_first:
        live(teammate)
    teammate.run("remember", mine := PORT.replace("6543", "5432"))
    assert live(teammate) == [(False, mine)]
    decide(teammate, "approve", "team")
    assert live(teammate) == [(True, PORT)]


def test_a_git_backup_holds_all_but_what_must_stay_here(user, tmp_path, remote):
    user.run("remember", PORT)
    diary = user.write_note("diary", "Mine", title="Diary")
    user.write_note("key", "ghp_" + "a1B2" * 9)
    user.run("init")
    git(user.home.kb, "remote", "add", "origin", remote)
    assert "key.md was left out" in user.run("backup", "--git").stderr
    diary.write_text("---\npersonal: true\n---\nMine\n")
    user.run("remember", "Sign every tag")
    user.run("schedule", "tick", "sync")
    branch = git(user.home.kb, "branch", "--show-current")
    pushed = git(remote, "ls-tree", "-r", "--name-only", branch, "documents").split()
    assert {Path(path).name[:8] for path in pushed} == {"sign-eve", "the-dev-"}


def test_a_whole_life(founder, teammate, repository, tmp_path):
    claude = founder.folder / ".claude"
    claude.mkdir()
    (claude / "settings.json").write_text('{"model":"opus",  "env": {"A": "1"}}')
    before = files_under(claude), files_under(repository / ".git" / "hooks")
    founder.run("adapter", "install", "claude", "codex", "copilot", "hermes")
    founder.run("git-hook", "install")

    founder.prompt("Always reach the dev database on port 6543.")
    founder.run("catch-up")
    founder.run("fix", "database", rule := "Always reach the dev database on port 7654.")
    founder.run("move", "database", "--to", "everywhere")
    founder.run("share", "database")
    assert live(teammate) == [(True, rule)]
    founder.run("unshare", "database")
    assert (live(teammate), live(founder)) == ([], [(False, rule)])

    settings = '[drain]\nwriter = "local"  # no model\n'
    secret = '[postgres]\ndsn = "postgresql://me:hunter2hunter2@db.invalid/x"\n'
    (founder.home.state / "reflect.toml").write_text(settings + secret)
    founder.run("pause", "--project")
    founder.run("export", archive := tmp_path / "all.jsonl")
    assert "hunter2" not in archive.read_text()
    laptop = machine(tmp_path / "laptop")
    assert len(laptop.json("import", archive)["restored"]) == 3
    status = laptop.json("status")
    assert (status["writer"], status["on_here"]) == ("local", False)
    assert live(laptop) == [(False, rule)]
    laptop.run("resume", "--project")
    assert laptop.json("import", archive)["restored"] == []

    assert "Left: the knowledge base" in founder.run("uninstall").stdout
    assert (files_under(claude), files_under(repository / ".git" / "hooks")) == before
    founder.run("uninstall", "--purge", stdin="n\n", code=1)
    assert founder.json("list")
    founder.run("uninstall", "--purge", stdin="y\n")
    assert list(files_under(founder.folder)) == [".claude/settings.json"]


def test_a_purge_takes_only_notes_from_a_folder_that_the_person_named(user, monkeypatch, tmp_path):
    monkeypatch.setenv("GLOBAL_LEARNINGS_PATH", str(tmp_path / "mine"))
    monkeypatch.setenv("REFLECT_STATE_DIR", str(tmp_path / "state"))
    user.run("remember", PORT)
    (user.home.documents / "tax.pdf").write_text("Not a note")
    for name in ("tax.pdf", "erasing.json", "drain.log", "filed_issues.json"):
        (user.home.state / name).write_text("{}")
    user.run("uninstall", "--purge", "--yes")
    assert list(files_under(user.home.state)) == ["tax.pdf"]
    assert list(files_under(user.home.kb)) == ["documents/tax.pdf"]
