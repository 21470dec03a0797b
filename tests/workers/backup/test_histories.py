"""Whatever happens to the notes, replay gives the same files and the same rows."""

import random
import shutil
from contextlib import closing

import pytest

from reflect.errors import Conflict
from reflect.events.database import connect
from reflect.events.payload import payload_of
from reflect.projections.projection import all_projections
from reflect.workers.backup.replay import replay
from reflect.workers.backup.verify import verify
from reflect.workers.curation import actions
from reflect.workers.notes import adding, note_files
from reflect.workers.notes.indexing import reindex
from reflect.workers.notes.locking import editing
from reflect.workers.open import open_memory
from tests.conftest import EVERY_PART
from tests.support.user import files_under


class Crash(BaseException):
    pass


class History:
    def __init__(self, home, seed, monkeypatch):
        self.home, self.random, self.monkeypatch = home, random.Random(seed), monkeypatch
        self.versions = {}  # path: every content that was seen there
        self.typed = set()  # contents that the person saved and reflect has had a chance to see

    def text(self):
        words = self.random.sample(["cache", "café", "retry", "索引", "lock", "token", "queue"], 3)
        text = f"---\ntitle: {' '.join(words)}\ntags: [{words[0]}]\n---\n{self.random.random()}\n"
        text = text.replace("\n", self.random.choice(["\n", "\r\n"]))
        return text.encode(self.random.choice(["utf-8", "utf-8-sig", "utf-16"]))

    def some_file(self):
        files = sorted(self.home.documents.glob("*.md"))
        return self.random.choice(files) if files else None

    def command(self, work):
        """One run of reflect, which may die before, amid or after its file writes."""
        fuse = self.random.choice([None, None, 0, 1, 2])
        write = note_files._write

        def dying(*args, **options):
            nonlocal fuse
            if fuse == 0:
                if self.random.random() < 0.5:
                    write(*args, **options)
                raise Crash
            fuse = fuse and fuse - 1
            return write(*args, **options)

        self.typed |= {path.read_bytes() for path in self.home.documents.glob("*.md")}
        with self.monkeypatch.context() as patch:
            patch.setattr(note_files, "_write", dying)
            try:
                with open_memory(self.home) as memory, editing(memory, "deleted"):
                    work(memory)
            except (Crash, Conflict):
                pass

    def on_a_note(self, places, operation):
        def work(memory):
            if notes := [note for note in memory.notes.all() if note.place in places]:
                operation(memory, self.random.choice(notes).key, by="test")

        self.command(work)

    def add(self):
        self.command(
            lambda memory: adding.add_all(memory, [adding.Submission("", "", self.text())])
        )

    def archive(self):
        self.on_a_note(["documents"], actions.archive)

    def restore(self):
        self.on_a_note(["archived", "removed"], actions.restore)

    def curate(self):
        self.on_a_note(
            ["documents"], lambda m, key, by: actions.set_confidence(m, key, "low", by=by)
        )

    def reindex(self):
        self.command(reindex)

    def drop_a_file(self):
        self.home.documents.mkdir(parents=True, exist_ok=True)
        (self.home.documents / f"dropped-{self.random.randrange(3)}.md").write_bytes(self.text())

    def edit_by_hand(self):
        if path := self.some_file():
            path.write_bytes(self.text())

    def return_to_an_old_version(self):
        if self.versions:
            path = self.random.choice(sorted(self.versions))
            path.write_bytes(self.random.choice(self.versions[path]))

    def delete(self):
        if path := self.some_file():
            path.unlink()

    def play(self, steps):
        moves = [self.add, self.add, self.archive, self.restore, self.curate, self.reindex,
                 self.drop_a_file, self.edit_by_hand, self.return_to_an_old_version,
                 self.delete]  # fmt: skip
        for _ in range(steps):
            self.random.choice(moves)()
            for path in self.home.documents.glob("*.md"):
                self.versions.setdefault(path, []).append(path.read_bytes())


def rows(home):
    found = {}
    for kind in all_projections():
        with closing(connect(home.kb_views if kind.scope == "kb" else home.state_views)) as db:
            for table in kind.tables:
                found[table] = sorted(db.execute(f"SELECT * FROM {table}"), key=repr)
    return found


@pytest.mark.parametrize("seed", range(16 if EVERY_PART else 3))
def test_replay_reproduces_every_file_and_row(user, monkeypatch, seed):
    home = user.home
    history = History(home, seed, monkeypatch)
    history.play(35)
    with open_memory(home) as memory:
        reindex(memory, missing="deleted")
        assert verify(memory) == []
        logged = {
            getattr(payload_of(event), "content", None) for event in memory.log.read("note.*")
        }
    files, tables = files_under(home.kb), rows(home)
    assert history.typed <= logged
    assert tables["notes"]

    shutil.rmtree(home.kb)
    shutil.rmtree(home.kb_views.parent)
    with open_memory(home) as memory:
        replay(memory)

    assert files_under(home.kb) == files
    assert rows(home) == tables
