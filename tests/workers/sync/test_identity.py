"""Copied state folders, and several knowledge bases."""

import shutil

import pytest

from reflect.events.backups import backups
from reflect.events.database import delete_database
from reflect.events.log import Log
from tests.support.machines import conflicts, machine, notes_of, sync


def copy(workspace, user):
    shutil.copytree(user.folder, workspace.folder / "copy")
    return workspace.machine("copy")


def origin(user):
    with Log.open(user.home.log) as log:
        return log.origin


@pytest.mark.parametrize("synced_before", [True, False])
@pytest.mark.parametrize("copy_goes_first", [True, False])
def test_a_copied_state_folder_is_noticed(workspace, laptop, synced_before, copy_goes_first):
    laptop.write_note("old", "Old")
    laptop.run("sync" if synced_before else "list")
    twin = copy(workspace, laptop)
    laptop.run("remember", "From the laptop")
    twin.run("remember", "From the copy")
    twin.write_note("old", "Old, edited on the copy")

    order = [twin, laptop] if copy_goes_first else [laptop, twin]
    warnings = "".join(user.run("sync").stderr for user in order * 2)

    assert warnings.count("was copied") == 1
    assert origin(laptop) != origin(twin)
    assert notes_of(laptop) == notes_of(twin)
    assert notes_of(laptop)["documents/old.md"] == b"Old, edited on the copy\n"
    assert len(laptop.json("list")) == 3
    assert not conflicts(laptop)
    clashes = "SELECT 1 FROM reflect.events GROUP BY origin, origin_seq HAVING count(*) > 1"
    assert not workspace.sql(clashes)
    laptop.run("verify")
    twin.run("verify")


def test_a_copy_keeps_its_deletions_and_can_undo_them(workspace, laptop):
    path = laptop.write_note("gone", "Gone")
    sync(laptop)
    path.unlink()
    sync(laptop)
    twin = copy(workspace, laptop)
    laptop.run("restore", "gone")
    sync(laptop, twin)

    assert notes_of(twin) == {}
    twin.run("restore", "gone")
    assert notes_of(twin) == {"documents/gone.md": b"Gone\n"}


def test_a_second_knowledge_base_is_not_mixed_into_the_workspace(workspace, laptop):
    laptop.write_note("home", "At home")
    sync(laptop)
    elsewhere = {"GLOBAL_LEARNINGS_PATH": str(laptop.folder / "client")}
    client = machine(laptop.folder, **laptop.overrides | elsewhere)
    client.write_note("client", "Confidential")

    assert str(laptop.home.kb) in client.json("sync", code=1)["error"]
    sync(laptop)
    assert "Confidential" not in workspace.dump()
    assert list(notes_of(client)) == ["documents/client.md"]


def test_a_knowledge_base_that_moved_goes_on(laptop, desktop):
    laptop.write_note("port", "Port 1")
    sync(laptop, desktop)
    folder = laptop.home.kb.rename(laptop.folder / "moved")
    moved = machine(laptop.folder, **laptop.overrides, GLOBAL_LEARNINGS_PATH=str(folder))
    moved.write_note("port", "Port 2")
    sync(moved, desktop)

    assert notes_of(desktop) == {"documents/port.md": b"Port 2\n"}
    assert not conflicts(desktop)
    moved.run("verify")


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_log_restored_to_an_earlier_point_catches_up(workspace, laptop, desktop, by_hand):
    for stem in ("edited", "archived"):
        laptop.write_note(stem, "First")
    sync(laptop)
    laptop.run("schedule", "tick", "backup")
    laptop.write_note("edited", "Second")
    laptop.write_note("new", "New")
    laptop.run("archive", "archived")
    sync(laptop, desktop)
    desktop.write_note("edited", "Third")
    sync(desktop)
    delete_database(laptop.home.log)
    if by_hand:
        shutil.copy(backups(laptop.home)[0], laptop.home.log)
    laptop.write_note("after", "After")

    sync(laptop, desktop, laptop)

    assert notes_of(laptop) == notes_of(desktop)
    assert notes_of(laptop) == {
        "documents/edited.md": b"Third\n",
        "documents/new.md": b"New\n",
        "documents/after.md": b"After\n",
        "archived/archived.md": b"First\n",
    }
    assert not conflicts(laptop)
    laptop.run("verify")
