"""Outages, races, restores, roles and passwords."""

import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from reflect.workers.open import open_memory
from reflect.workers.schedule import syncing
from reflect.workers.sync import exchange, run, shared_index
from tests.support.machines import machine, notes_of, sync
from tests.support.postgres import PASSWORD
from tests.support.user import files_under

TABLES = ("workspaces", "events", "notes", "passages", "vectors", "centres")


def sync_in_thread(user):
    with open_memory(user.home) as memory:
        return run.sync(memory)


def test_a_server_stopped_mid_sync_loses_nothing(postgres, laptop, desktop, monkeypatch):
    for number in range(6):
        laptop.write_note(f"note-{number}", f"Number {number}")
    batches, index = [], shared_index.replace

    def stop_in_the_second_batch(*args):
        batches.append(args)
        if len(batches) == 2:
            postgres.stop()
        index(*args)

    monkeypatch.setattr(exchange, "PUSH_BATCH", 2)
    monkeypatch.setattr(exchange, "PULL_BATCH", 3)
    monkeypatch.setattr(shared_index, "replace", stop_in_the_second_batch)
    try:
        assert "works locally" in laptop.json("sync", code=1)["error"]
        laptop.write_note("offline", "Written during the outage")
        assert laptop.search("outage") == ["offline"]
        status = laptop.json("sync", "--status")
        assert (status["reachable"], status["to_push"]) == (False, 5)
    finally:
        postgres.start()

    assert sync(laptop)["pushed"] == 5
    assert sync(desktop)["pulled"] == 7
    assert notes_of(desktop) == notes_of(laptop)


def test_eight_machines_push_at_once_to_an_empty_database(workspace, monkeypatch):
    monkeypatch.setattr(exchange, "PUSH_BATCH", 2)
    users = [workspace.machine(f"machine-{number}") for number in range(8)]
    for user in users:
        for number in range(5):
            user.write_note(f"{user.folder.name}-{number}", "Text")

    with ThreadPoolExecutor(8) as pool:
        assert sum(done.pushed for done in pool.map(sync_in_thread, users)) == 40
    sync(*users)

    assert workspace.sql("SELECT count(*), max(position) FROM reflect.events") == [(40, 40)]
    assert len(notes_of(users[0])) == 40
    assert all(notes_of(user) == notes_of(users[0]) for user in users)


def test_a_slow_commit_is_not_skipped(workspace, laptop, desktop, monkeypatch):
    reader = workspace.machine("reader")
    laptop.write_note("slow", "Slow")
    desktop.write_note("quick", "Quick")
    sync(reader)
    index = shared_index.replace
    blocked = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    rivals = []

    def dawdle(*args):
        if not rivals:
            rivals.append(pool.submit(sync_in_thread, desktop))
            while not rivals[0].done() and not workspace.sql(blocked):
                time.sleep(0.01)
            sync_in_thread(reader)
        index(*args)

    monkeypatch.setattr(shared_index, "replace", dawdle)
    with ThreadPoolExecutor(1) as pool:
        sync_in_thread(laptop)
        rivals[0].result()
    sync(reader)

    assert set(notes_of(reader)) == {"documents/slow.md", "documents/quick.md"}


def test_a_server_restored_from_a_backup_is_filled_again(postgres, workspace, laptop, desktop):
    laptop.write_note("early", "Early")
    laptop.write_note("diary", "Gooseberry")
    sync(laptop, desktop)
    backup = postgres.add_database(like=workspace.database)
    laptop.write_note("late", "Late")
    laptop.write_note("diary", "Gooseberry", personal=True)
    sync(laptop, desktop)

    workspace.database = backup
    laptop, desktop, other = map(workspace.machine, ("laptop", "desktop", "other"))
    for number in range(3):  # its events take the lost positions
        other.write_note(f"other-{number}", "Other")
    sync(other)

    assert "restore" in desktop.run("sync").stderr
    sync(laptop, other)
    assert notes_of(other) == notes_of(desktop)
    assert len(notes_of(laptop)) == 6
    assert "Gooseberry" not in workspace.dump()


def test_a_role_bound_to_one_workspace_cannot_use_another(postgres, workspace, laptop):
    laptop.write_note("theirs", "Theirs")
    sync(laptop)
    role, own = postgres.add_role(), str(uuid.uuid4())
    member = workspace.machine("member", role, own)
    assert "--grant" in member.json("sync", code=1)["error"]
    workspace.machine("admin", workspace=own).run("sync", "--grant", role)
    member.write_note("ours", "Ours")

    assert sync(member)["pushed"] == 1
    assert list(notes_of(member)) == ["documents/ours.md"]
    assert "not bound" in workspace.machine("stray", role).json("sync", code=1)["error"]
    with postgres.connect(workspace.database, role) as db:
        for asked in (own, workspace.id):
            db.execute("SELECT set_config('reflect.workspace', %s, false)", [asked])
            for table in TABLES:
                read = f"SELECT FROM reflect.{table} WHERE workspace = %s"
                assert db.execute(read, [workspace.id]).rowcount == 0
            wipe = "UPDATE reflect.events SET data = NULL WHERE workspace = %s"
            assert db.execute(wipe, [workspace.id]).rowcount == 0
            for write in (
                "INSERT INTO reflect.passages VALUES (%s, 'key', 'hash')",
                "INSERT INTO reflect.members VALUES (current_user, %s)",
            ):
                with pytest.raises(psycopg.errors.InsufficientPrivilege):
                    db.execute(write, [workspace.id])


def test_even_the_owner_sees_nothing_until_it_names_a_workspace(postgres, workspace, laptop):
    laptop.write_note("one", "One")
    sync(laptop)
    with postgres.connect(workspace.database, "owner") as db:
        assert not any(db.execute(f"SELECT FROM reflect.{table}").rowcount for table in TABLES)
    unguarded = """SELECT relname FROM pg_class WHERE relnamespace = 'reflect'::regnamespace
                   AND relkind = 'r' AND NOT (relrowsecurity AND relforcerowsecurity)"""
    assert workspace.sql(unguarded) == []


def test_a_superuser_keeps_workspaces_apart_too_and_is_warned(workspace):
    one, other = (workspace.machine(name, "admin", str(uuid.uuid4())) for name in ("one", "other"))
    one.write_note("one", "One")

    assert sync(one, other)["pulled"] == 0
    assert "exempt from row-level security" in other.run("sync", "--status").stderr


def test_a_schema_from_a_later_release_is_refused(workspace, laptop):
    sync(laptop)
    workspace.sql("INSERT INTO reflect.migrations VALUES ('9999_later')")
    assert "reflect update" in laptop.json("sync", code=1)["error"]


def test_a_missing_extension_names_the_remedy(workspace, laptop):
    workspace.sql("DROP EXTENSION vector")
    assert "CREATE EXTENSION vector" in laptop.json("sync", code=1)["error"]
    workspace.sql("CREATE SCHEMA more; GRANT USAGE ON SCHEMA more TO owner")
    workspace.sql("CREATE EXTENSION vector SCHEMA more")
    laptop.write_note("one", "One")
    assert sync(laptop)["pushed"] == 1


@pytest.mark.parametrize(
    "dsn",
    [
        "postgresql://owner:{password}@/{database}?host={folder}",
        "postgresql://owner:{password}x@/{database}?host={folder}",
        "postgresql://owner:{password}@/absent?host={folder}/absent",
        "postgresql://owner:%zz{password}@/{database}?host={folder}",
        "postgresql://owner:{password}/x@/{database}?host={folder}",
        "postgresql://owner:x@{password}@/{database}",
        "host={folder} user=owner password=two {password}",
        "host={folder} user=owner dbname=absent password={password}",
    ],
)
def test_the_password_is_never_printed_or_stored(postgres, workspace, laptop, dsn):
    facts = {"password": PASSWORD, "database": workspace.database, "folder": postgres.folder}
    laptop.overrides["REFLECT_PG_DSN"] = dsn.format(**facts)
    laptop.write_note("one", "One")
    works = dsn.startswith("postgresql://owner:{password}@/{database}")

    said = laptop.run("sync", code=0 if works else 1).output
    said += laptop.run("sync", "--status", code=int("connection string" in said)).output

    assert PASSWORD not in said
    assert not any(PASSWORD.encode() in data for data in files_under(laptop.folder).values())


def test_it_is_off_unless_both_variables_are_set(tmp_path):
    dsn, id = f"postgresql:///x?host={tmp_path}", str(uuid.uuid4())
    user = machine(tmp_path / "a", DATABASE_URL=dsn, REFLECT_WORKSPACE_ID=id)

    assert "set REFLECT_PG_DSN, or postgres.dsn in" in user.json("sync", code=1)["error"]
    assert user.json("sync", "--status")["enabled"] is False
    with open_memory(user.home) as memory:
        assert syncing.job(memory) == "Nothing is set up to sync with."
    user.overrides |= {"REFLECT_PG_DSN": dsn, "REFLECT_WORKSPACE_ID": "acme"}
    assert "must be a UUID" in user.json("sync", code=1)["error"]


def test_a_missing_driver_is_an_error(tmp_path, monkeypatch):
    dsn, id = f"postgresql:///x?host={tmp_path}", str(uuid.uuid4())
    user = machine(tmp_path / "a", REFLECT_PG_DSN=dsn, REFLECT_WORKSPACE_ID=id)
    monkeypatch.setitem(sys.modules, "psycopg", None)

    assert "[postgres]" in user.json("sync", code=1)["error"]


def in_supabases_layout(workspace, owner):
    workspace.sql(f"CREATE SCHEMA extensions AUTHORIZATION {owner}")
    workspace.sql("ALTER EXTENSION vector SET SCHEMA extensions")
    workspace.sql("GRANT USAGE ON SCHEMA extensions TO owner")


def test_a_grant_reaches_pgvector_in_a_schema_of_its_own(postgres, workspace, laptop):
    in_supabases_layout(workspace, "owner")
    laptop.run("sync", "--grant", role := postgres.add_role())
    with postgres.connect(workspace.database, role) as db:
        assert db.execute("SELECT extensions.vector_dims('[1,2]'::extensions.vector)").rowcount
    member = workspace.machine("member", role)
    member.write_note("ours", "Ours")
    assert sync(member)["pushed"] == 1
    workspace.sql(f"REVOKE USAGE ON SCHEMA extensions FROM {role}")
    assert "GRANT USAGE ON SCHEMA extensions" in member.json("sync", code=1)["error"]


def test_a_grant_that_is_not_ours_to_give_is_refused(postgres, workspace, laptop):
    in_supabases_layout(workspace, "admin")
    said = laptop.run("sync", "--grant", postgres.add_role(), code=1).stderr
    assert "GRANT USAGE ON SCHEMA extensions" in said
