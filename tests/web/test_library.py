import sqlite3
from contextlib import closing

import pytest

from reflect.web import matching
from reflect.web.library import Library
from reflect.workers.memory import open_memory


def scores(user, library, *asked):
    with open_memory(user.home) as memory:
        shelf = library.shelf(memory)
    found = shelf.words.scores([word] for word in asked)
    return dict(zip((card.id for card in shelf.cards), found, strict=True))


def test_a_change_reads_only_its_own_notes_and_scores_as_a_fresh_start_does(user, monkeypatch):
    paths = {name: user.write_note(name, f"pear {name * 2} " * 3, title="Fruit") for name in "bcde"}
    read, entries = [], matching._entries
    with closing(Library(user.home)) as library, closing(Library(user.home)) as fresh:
        scores(user, library, "pear")
        monkeypatch.setattr(matching, "_entries", lambda *it: read.append(it[0].id) or entries(*it))
        user.write_note("a", "plum", title="Fruit")
        paths["c"].unlink()
        paths["d"].write_text(paths["d"].read_text().replace("pear", "plum"))
        updated = scores(user, library, "plum", "cc", "ee")
        assert read == ["a", "d"]
        assert [name for name, score in updated.items() if score] == ["a", "d", "e"]
        assert updated == scores(user, fresh, "plum", "cc", "ee")


def damage(path, table):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        [size] = db.execute("PRAGMA page_size").fetchone()
        [page] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table]).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


@pytest.mark.parametrize("broken", ["log", "read model"])
def test_a_request_repairs_a_damaged_database(user, api, broken):
    user.write_note("kept", "Use pnpm.")
    assert api.ids("memories") == ["kept"]
    if broken == "log":
        user.home.log.write_bytes(b"not a database" * 1000)
    else:
        damage(user.home.kb_views, "note_heads")
    assert api.read("memories/kept")["body"] == "Use pnpm."
    assert api.ids("search", q="pnpm") == ["kept"]
    user.run("verify")
