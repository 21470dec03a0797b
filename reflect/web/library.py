"""What the server keeps between requests."""

import threading

from reflect.daemon import client
from reflect.home import Home
from reflect.projections.catalog import Catalog
from reflect.web.card import Card
from reflect.web.card_reader import CardReader
from reflect.web.matching import WordIndex
from reflect.web.shelf import Shelf
from reflect.web.watch import Watch
from reflect.workers.history.recovery import repair
from reflect.workers.memory import Memory, Warn
from reflect.workers.notes.embedding import FEW_PASSAGES, embed_missing


class Library:
    """Shared by all threads. Each request opens a `Memory` of its own and passes it in."""

    def __init__(self, home: Home, warn: Warn = lambda _: None) -> None:
        self.home, self.warn = home, warn
        self._lock = threading.Lock()
        self._watch = Watch(home.kb)
        self._unscanned = True
        self._reader = CardReader(home.kb)
        self._shelf = Shelf([], WordIndex())
        self._edition: object = None

    def close(self) -> None:
        self._watch.close()

    def repair(self) -> None:
        """Mend a damaged database, unless another request or a command just has."""
        with self._lock:
            if repair(self.home, self.warn):
                client.stop(self.home)  # it has the damaged files open
            self._unscanned = True

    def shelf(self, memory: Memory) -> Shelf:
        """The notes as they are on disk now. Changes made by hand become events first."""
        with self._lock:
            self._unscanned |= self._watch.changed()
            if self._unscanned:  # stays set if the scan fails, so that the next request tries again
                memory.refresh()
                # No later reader will see this change as new, so its vectors are ours to make.
                embed_missing(self.home, most=FEW_PASSAGES)
                self._unscanned, self._edition = False, None
            edition = memory.notes.db.execute("SELECT event FROM cards_edition").fetchall()
            if edition != self._edition:
                self._shelf, self._edition = self._updated(memory.notes), edition
            return self._shelf

    def _updated(self, notes: Catalog) -> Shelf:
        def body_of(card: Card) -> str:
            return notes.heads(card.key)[0].note.body

        everything = self._reader.read(notes.db)
        listed = [card for card in everything if card.place == "documents"]
        return Shelf(everything, self._shelf.words.updated(listed, body_of))
