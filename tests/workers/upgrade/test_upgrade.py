import json
import os
import shutil
import sqlite3
import tarfile
import time
from contextlib import closing

import pytest

from reflect.notes.note import read_note
from reflect.projections import queue
from reflect.workers.memory import open_memory
from reflect.workers.upgrade import due, run, state_files
from tests.support.legacy import DATABASE_NOTES, LEGACY, install_legacy_home
from tests.support.user import files_under, git, make_repository

LEDGERS = ("errors.json", "drain-cost.jsonl", "fleet-ledger.json", "filed_issues.json")
TOKEN = "ghp_" + "b7" * 18


@pytest.fixture
def old(user):
    return install_legacy_home(user)


def old_sql(user, statement, values=()):
    with closing(sqlite3.connect(user.home.log)) as db, db:
        return db.execute(statement, values).fetchall()


def old_tables(user):
    rows = old_sql(user, "SELECT name, sql FROM sqlite_master WHERE type = 'table'")
    return {
        name: (sql, old_sql(user, f"SELECT * FROM {name}"))
        for name, sql in rows
        if not name.startswith("reflect_")
    }


def append(path, record):
    with path.open("a") as file:
        file.write(json.dumps(record) + "\n")


def titles(user, query, *flags):
    return [hit["title"] for hit in user.json("search", query, *flags)["results"]]


def waiting(user):
    with open_memory(user.home) as memory:
        return [entry.trigger for entry in queue.waiting(memory.state)]


def test_first_contact_imports_everything_and_says_so_once(old):
    first = old.run("stats", "--format", "json")
    assert json.loads(first.stdout)["documents"] == 12 + DATABASE_NOTES
    assert "Upgraded from reflect-kb 0.3" in first.stderr
    assert old.run("stats").stderr == ""
    assert old.json("upgrade")["imported"] == {
        "note": 14,
        "database note": DATABASE_NOTES,
        "metric": 12,
        "ingest log": 1,
        "error": 3,
        "cost record": 7,
        "fleet record": 1,
        "filed issue": 2,
        "queued transcript": 3,
    }
    assert not due.is_due(old.home)
    old.run("verify")


def test_no_note_ledger_or_old_table_changes_and_state_files_are_backed_up(old):
    tables, notes = old_tables(old), files_under(old.home.kb)
    old.run("upgrade")
    assert len(tables) == 22 and old_tables(old) == tables
    metrics = notes.pop("metrics.jsonl")
    assert files_under(old.home.kb).items() >= notes.items()
    broken_line = b'{"ts": "2026-06-29T11:59:00\n'
    assert (old.home.kb / "metrics.jsonl").read_bytes() == metrics.replace(broken_line, b"")
    backups = files_under(old.home.state / "backup-0.3")
    assert backups["metrics.jsonl"] == metrics
    for name in (*LEDGERS, "pending_reflections.jsonl"):
        original = (LEGACY / "reflect" / name).read_bytes()
        assert (old.home.state / name).read_bytes() == backups[name] == original
    assert "metrics*" in (old.home.kb / ".gitignore").read_text()


def test_a_rule_that_only_the_database_held_is_found_and_its_superseded_twin_is_not(old):
    rule, twin = (f"{verb} exchange rates in the web process" for verb in ("Never cache", "Cache"))
    found = titles(old, "cache exchange rates")
    assert found[0] == rule and twin not in found
    assert twin in titles(old, "cache exchange rates", "--all")
    assert titles(old, "backfill 2025 invoices")[0] == "Pending items in ledger"
    assert len(titles(old, "webhook idempotency")) == 1


def test_replay_restores_every_projected_file_and_read_model(old):
    old.run("reindex")
    paths = [old.home.kb / "metrics.jsonl", *(old.home.state / name for name in LEDGERS)]
    before = {path: path.read_bytes() for path in paths} | files_under(old.home.documents)
    for path in paths:
        path.unlink()
    shutil.rmtree(old.home.documents)
    shutil.rmtree(old.home.state / "views")
    old.run("replay")
    assert {path: path.read_bytes() for path in paths} | files_under(old.home.documents) == before


@pytest.mark.parametrize("step", ["_import_notes", "_import_database", "_summary"])
def test_an_interrupted_upgrade_is_finished_by_the_next_command(old, monkeypatch, step):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(run, step, interrupt)
        with open_memory(old.home):
            pass
    assert due.is_due(old.home)
    old.run("upgrade")
    assert len(old.events("note.captured")) == 14 + DATABASE_NOTES
    assert len(old.events("metric.imported", "cost.imported")) == 12 + 7
    old.run("verify")


def test_what_the_old_tool_writes_later_is_merged_with_our_own_records(old):
    old.run("errors", "append", "--source", "new", "--kind", "ours", "--message", "m")
    state = old.home.state
    errors = json.loads((state / "errors.json").read_text())
    errors["errors"][1] |= {"count": 5, "ts": "2026-07-02T08:00:00Z"}
    errors["errors"][2]["acked"] = True
    errors["errors"].insert(0, errors["errors"][1] | {"id": "err-000001", "count": 1})
    (state / "errors.json").write_text(json.dumps(errors))
    cost = json.loads((state / "drain-cost.jsonl").read_text().splitlines()[-1])
    append(state / "drain-cost.jsonl", cost)  # an identical line is another run
    fleet = state / "fleet-ledger.json"
    fleet.write_text(fleet.read_text().replace('"count": 3', '"count": 4'))
    issues = json.loads((state / "filed_issues.json").read_text())
    issues["filed_issues"].append({"fingerprint": "later", "gh_issue_number": 43})
    (state / "filed_issues.json").write_text(json.dumps(issues))
    old_sql(old, "INSERT INTO learnings (id, title, created_at) VALUES ('a', 'Pin pandoc', '')")

    old.run("errors", "append", "--source", "new", "--kind", "ours", "--message", "m")
    old.run("replay")

    records = json.loads((state / "errors.json").read_text())["errors"]
    assert [(r["count"], r["acked"]) for r in records] == [
        (1, False), (2, False), (5, False), (1, True), (1, True)
    ]  # fmt: skip
    assert len((state / "drain-cost.jsonl").read_text().splitlines()) == 8
    assert old.json("fleet", "status")["occurrences"] == 4
    assert json.loads((state / "filed_issues.json").read_text()) == issues
    assert titles(old, "pandoc") == ["Pin pandoc"]
    old.run("verify")


def test_a_line_written_while_a_command_runs_is_not_overwritten(old):
    path = old.home.kb / "metrics.jsonl"
    with open_memory(old.home):
        append(path, {"op": "search", "query": f"why is {TOKEN} refused"})
    assert "why is <REDACTED:github_token> refused" in path.read_text()
    assert TOKEN not in json.dumps(old.events())


def test_copied_or_moved_files_are_not_imported_twice(old, monkeypatch, tmp_path):
    old.run("search", "invoice")
    total = old.json("metrics", "stats")["all_time"]["total_events"]
    events = len(old.events())
    for path in due.shared_files(old.home):
        if path.exists():
            os.utime(path, (1, 1))
    old.run("upgrade")
    assert len(old.events()) == events
    old.home.kb.rename(tmp_path / "moved")
    monkeypatch.setenv("GLOBAL_LEARNINGS_PATH", str(tmp_path / "moved"))
    assert old.json("metrics", "stats")["all_time"]["total_events"] == total


@pytest.mark.parametrize("name", ["errors.json", "fleet-ledger.json", "filed_issues.json"])
def test_a_damaged_ledger_is_named_and_kept(old, name):
    old.run("upgrade")
    (old.home.state / name).write_text('{"version": 1,\n"cut')
    warning = old.run("replay").stderr
    assert name in warning and "line 2" in warning
    assert b'{"version": 1,\n"cut' in files_under(old.home.state / state_files.BACKUPS).values()
    assert (old.home.state / name).read_bytes() == (LEGACY / "reflect" / name).read_bytes()


def test_a_ledger_that_cannot_be_read_or_written_fails_no_command(user):
    for path in (user.home.kb / "metrics.jsonl", user.home.state / "errors.json"):
        path.mkdir(parents=True)
    assert "metrics.jsonl is left alone" in user.run("remember", "Use pnpm").stderr
    user.run("search", "pnpm")
    user.run("errors", "append", "--source", "s", "--kind", "k", "--message", "m")
    (user.home.state / "errors.json").rmdir()
    (user.home.kb / "metrics.jsonl").rmdir()
    (user.home.kb / "metrics.jsonl").symlink_to(user.home.log / "nowhere")
    assert "metrics.jsonl is not up to date" in user.run("errors", "ack").stderr
    assert '"acked": true' in (user.home.state / "errors.json").read_text()


def test_odd_lines_cost_no_other_line(user):
    odd = ('{"op": "\\ud800"}', '{"hits": NaN, "ts": 5}', '{"a": ' + "[" * 400 + "]" * 400 + "}")
    user.home.kb.mkdir()
    (user.home.kb / "metrics.jsonl").write_text("\r\n".join([*odd, '{"op": "recall"}']))
    assert user.json("metrics", "stats")["all_time"]["recall_events"] == 1
    user.run("verify")


def test_the_queue_is_left_alone_until_the_old_drain_is_gone(old):
    timer = old.folder / "Library" / "LaunchAgents" / "com.reflect.drain.plist"
    timer.parent.mkdir(parents=True)
    timer.write_text("<plist/>")
    assert "its queue is left alone" in old.run("upgrade").stdout
    assert waiting(old) == []
    timer.unlink()
    assert waiting(old) == waiting(old) == ["stop", "session_end", "idle"]


def test_retirement_and_expiry_move_from_rows_to_frontmatter_once(old):
    old_sql(old, "UPDATE learnings SET status = 'reverted' WHERE title LIKE 'Webhook%'")
    old_sql(old, "UPDATE learnings SET forget_after = '2026-01-01' WHERE title LIKE 'Never%'")
    assert titles(old, "webhook idempotency") == titles(old, "exchange") == []
    (note,) = old.home.documents.glob("webhook*.md")
    note.write_text(note.read_text().replace("status: reverted\n", ""))
    old_sql(old, "INSERT INTO learnings (id, title, created_at) VALUES ('a', 'Pin pandoc', '')")
    old.run("upgrade")
    assert len(titles(old, "webhook idempotency")) == 1


def test_a_database_rule_is_masked_and_scoped_to_its_repository(old, tmp_path):
    make_repository(tmp_path / "my_app.v2", "git@example.com:acme/app.git")
    folder = "".join(c if c.isalnum() else "-" for c in str(tmp_path / "my_app.v2"))
    old_sql(
        old,
        """INSERT INTO learnings (id, title, scope, source_path, source_quote, created_at)
           VALUES ('a', 'Pin pandoc', 'project', ?, ?, '')""",
        [f"/home/dev/.claude/projects/{folder}/one.jsonl", f"use {TOKEN}"],
    )
    old.run("upgrade")
    (path,) = old.home.documents.glob("pin-pandoc*.md")
    assert read_note(path.read_bytes()).only_in == "example.com/acme/app"
    assert "> use <REDACTED:github_token>" in path.read_text()


def test_shards_policies_and_the_oldest_knowledge_base_become_notes(user):
    sources = {
        ".learnings/shards/ledger/documents/tip.md": "# Round per line",
        ".learnings/shards/ledger/branches/vat/documents/tip.md": "# Store cents",
        ".claude/global-learnings/documents/early.md": "# Squash before merging",
        ".claude/global-learnings/archived/gone.md": "# Use subversion",
        ".reflect/policy-rules.jsonl": '{"tool": "Bash", "pattern": "mkfs", "decision": "deny"}',
    }
    for name, text in sources.items():
        (user.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (user.folder / name).write_text(text)
    user.run("upgrade")
    notes = [read_note(path.read_bytes()) for path in user.home.documents.glob("*.md")]
    assert {note.title: note.only_in for note in notes} == {
        "Round per line": "ledger",
        "Store cents": "ledger",
        "Squash before merging": "",
        "Deny Bash `mkfs`": "",
    }
    assert (user.home.kb / "archived" / "gone.md").exists()
    assert all((user.folder / name).read_text() == text for name, text in sources.items())


def test_what_the_old_tool_wrote_beside_a_moved_knowledge_base_is_found(old, monkeypatch, tmp_path):
    usual, moved = old.home.kb, tmp_path / "kb"
    (moved / "documents").mkdir(parents=True)
    for path in (usual / "documents").glob("[!l]*"):
        path.rename(moved / "documents" / path.name)
    monkeypatch.setenv("GLOBAL_LEARNINGS_PATH", str(moved))
    assert old.json("metrics", "stats")["all_time"]["total_events"] == 12
    assert old.json("stats")["documents"] == 12 + DATABASE_NOTES


def test_a_second_knowledge_base_gets_none_of_the_old_database(old, monkeypatch, tmp_path):
    old.run("upgrade")
    monkeypatch.setenv("GLOBAL_LEARNINGS_PATH", str(tmp_path / "team"))
    old.run("upgrade")
    assert old.json("stats")["documents"] == 0


def test_tracked_metrics_are_warned_about(old):
    make_repository(old.home.kb)
    git(old.home.kb, "add", "--all")
    assert "git tracks metrics" in old.run("upgrade").stderr


def test_a_new_home_has_no_upgrade_and_no_empty_ledgers(user):
    user.run("remember", "Use pnpm")
    assert user.json("upgrade")["upgraded_at"] is None
    assert not [path for path in due.shared_files(user.home) if path.exists()]


def test_a_snapshot_that_the_old_tool_exported_is_imported(user, tmp_path):
    with tarfile.open(tmp_path / "snapshot.tar", "w") as tar:
        tar.add(LEGACY / "learnings" / "documents", "documents")
        tar.add(LEGACY / "reflect" / "reflect.db", "reflect.db")
    assert user.json("import", tmp_path / "snapshot.tar")["documents"] == 12 + DATABASE_NOTES
    assert user.json("import", tmp_path / "snapshot.tar")["imported"] == 0


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.parametrize("command", [("search", "vat"), ("log",), ("list",)])
def test_a_reader_upgrades_a_home_that_has_no_notes(user, command):
    shutil.copytree(LEGACY / "reflect", user.home.state, copy_function=shutil.copyfile)
    user.home.state.chmod(0o755)
    assert "Upgraded from" in user.run(*command).stderr


def test_a_hook_starts_the_upgrade_in_the_background(old, monkeypatch):
    monkeypatch.delenv("REFLECT_NO_JOBS")
    old.hook("PreToolUse", tool_name="Read")
    eventually(lambda: not due.is_due(old.home))
    assert len(list(old.home.documents.glob("*.md"))) == 12 + DATABASE_NOTES


def test_qmd_is_refreshed_in_the_background_when_notes_change(user, tmp_path, monkeypatch):
    program, calls = tmp_path / "bin" / "qmd", tmp_path / "qmd-calls"
    program.write_text(f'#!/bin/sh\necho "$@" >> {calls}\n')
    program.chmod(0o755)
    monkeypatch.delenv("REFLECT_NO_JOBS")
    user.spawn("remember", "Use pnpm")
    eventually(lambda: calls.exists() and calls.read_text() == "update\nembed\n")
    program.write_text("#!/bin/sh\nexit 3\n")
    user.run("refresh-qmd", code=1)
    assert user.json("errors", "list")[0]["message"] == "qmd update failed: exit 3"
