"""What a person sees before they know any command, and where nothing can be written."""

import re
from pathlib import Path

from reflect.home import Home
from tests.release import reference
from tests.support.user import files_under, git

BAN = "Never run `git push --force`"
REPORTS = (
    "", "brief", "guards", "why {id}", "show {id}", "metrics stats", "status", "cost", "log",
    "cost --quota", "cost --followup", "review list", "projects", "list --project", "stats",
    "schedule status", "fleet status", "issues ledger", "errors list", "cost --injected",
    "drain --dry-run", "backfill --dry-run", "synthesize --dry-run", "forget --dry-run",
    "share {id} --dry-run",
)  # fmt: skip


def listed(help):
    return re.findall(r"(?m)^  ([a-z][a-z-]+)  ", help)


def stored(user):
    """SQLite's readers make side files where they can."""
    files = files_under(user.folder)
    return {path: files[path] for path in files if not path.endswith(("-wal", "-shm"))}


def test_the_help_fits_one_screen_and_help_all_has_every_command_once(user):
    short = user.spawn("--help", env=user.home.env | {"COLUMNS": "80"}).stdout
    assert len(short.splitlines()) < 24
    assert max(map(len, short.splitlines())) <= 80
    assert len(listed(short)) == 12
    public = [one for one in reference.commands() if not one.command.hidden]
    names = [one.info_name for one in public if one.parent.parent is None]
    assert sorted(listed(user.run("--help-all").stdout)) == names


def test_alone_it_says_how_things_stand_and_what_to_do_next(user):
    new = user.run().stdout
    assert "reflect setup" in new
    assert "reflect remember" in new

    user.run("adapter", "install", "claude")
    user.run("remember", BAN)
    user.hook("PreToolUse", tool_name="Bash", tool_input={"command": "git push --force"})
    user.run("errors", "append", "--source", "s", "--kind", "k", "--message", "It broke")
    user.run("off")
    later = " ".join(user.run().stdout.split())
    assert "Notes 1 for this project Brief 1 rule Guards 1, with 1 recent stop" in later
    assert "Clients Claude Code" in later
    assert "run `reflect on`" in later
    assert "reflect errors list 1 error" in later
    assert "reflect setup" not in later


def test_reports_answer_alike_and_write_nothing_where_the_state_is_read_only(
    user, monkeypatch, tmp_path
):
    """tests/stress/test_disks.py has a real read-only disk."""
    id = user.json("remember", BAN)["id"]
    lines = [line.format(id=id).split() for line in REPORTS]
    expected = [user.run(*line).stdout for line in lines]
    monkeypatch.setattr(Home, "is_read_only", True)
    before = stored(user)
    assert [user.run(*line).stdout for line in lines] == expected
    assert stored(user) == before
    assert user.search("push", "--as-of", "0h")
    assert user.json("export", tmp_path / "kept.gz")["events"]
    checks = {one["name"]: one["status"] for one in user.json("doctor", code=1)["checks"]}
    assert [checks[name] for name in ("switch", "queue")] == ["warn", "ok"]
    assert "read-only here" in user.run("remember", "Use pnpm", code=1).stderr


def test_a_project_has_one_name_in_every_command_and_a_local_remote_is_not_it(user):
    here = Path.cwd()
    git(here, "init")
    git(here, "remote", "add", "origin", "../remote.git")
    assert f" in {here}\n" in user.run().stdout
    assert user.json("remember", BAN)["scope"] == str(here)
    user.run("projects", "rename", ".", "shop")
    assert " in shop\n" in user.run().stdout
    assert "is off in shop." in user.run("off", "--project").stdout


def test_a_move_to_a_folder_that_is_not_there_is_pointed_out(user):
    git(Path.cwd(), "init")
    Path("api").mkdir()
    move = ("move", user.json("remember", BAN)["id"], "--to", ".", "--under")
    assert user.run(*move, "api").stderr == ""
    assert "no folder apj" in user.run(*move, "apj").stderr
