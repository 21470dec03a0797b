"""What the server keeps between requests."""

import threading

from reflect.home import Home
from reflect.web.card import load_cards
from reflect.web.shelf import Shelf
from reflect.web.watch import Watch
from reflect.workers.embedding import FEW_PASSAGES, embed_missing
from reflect.workers.memory import Memory


class Library:
    """Shared by all threads. Each request opens a `Memory` of its own and passes it in."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self._lock = threading.Lock()
        self._watch = Watch(home.kb)
        self._unscanned = True
        self._shelf: Shelf | None = None
        self._edition: object = None

    def close(self) -> None:
        self._watch.close()

    def shelf(self, memory: Memory) -> Shelf:
        """The notes as they are on disk now. Changes made by hand become events first."""
        with self._lock:
            self._unscanned |= self._watch.changed()
            if self._unscanned:  # stays set if the scan fails, so that the next request tries again
                memory.refresh()
                # No later reader will see this change as new, so its vectors are ours to make.
                embed_missing(self.home, most=FEW_PASSAGES)
                self._unscanned, self._shelf = False, None
            edition = memory.notes.db.execute("SELECT event FROM cards_edition").fetchone()
            if self._shelf is None or edition != self._edition:
                self._shelf = Shelf(load_cards(memory.notes.db, self.home.kb))
                self._edition = edition
            return self._shelf
