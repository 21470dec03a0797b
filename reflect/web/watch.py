"""Whether the note folders have changed, at a cost that does not grow with them."""

import ctypes
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from reflect.events.file_ledger import stamp_of
from reflect.notes import layout

# inotify: modify, attrib, moved from, moved to, create, delete, delete self, move self.
_CHANGES = 0x2 | 0x4 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
_CHECK_SECONDS = 10


class Watch:
    """On Linux the kernel queues a notice before a write returns, so silence means no change.

    Elsewhere, and where notes are symbolic links, every question looks at every file.
    """

    def __init__(self, kb: Path) -> None:
        self.kb = kb
        self._notices = _open_notices()
        self._watched: list[int | None] | None = None  # the folders' inodes, if all are heard
        self._stamps: int | None = None
        self._doubted = False
        self._next_check = 0.0

    def close(self) -> None:
        if self._notices is not None:
            os.close(self._notices)

    def changed(self) -> bool:
        """Whether anything differs from when this was last asked. True the first time."""
        folders = [self.kb / folder for folder in layout.FOLDERS.values()]
        present = [folder.stat().st_ino if folder.is_dir() else None for folder in folders]
        noticed = self._drain()
        if not noticed and not self._doubted and present == self._watched:
            if time.monotonic() > self._next_check:
                self._next_check = time.monotonic() + _CHECK_SECONDS
                threading.Thread(target=self._check, daemon=True).start()
            return False
        self._watched, self._doubted = None, False
        heard = all(self._listen(folder) for folder in folders if folder.is_dir())
        before, self._stamps = self._stamps, self._sweep()
        self._watched = present if heard else None
        self._next_check = time.monotonic() + _CHECK_SECONDS
        return noticed or self._stamps != before

    def _check(self) -> None:
        """The kernel misses an edit through a hard link, or from another host of a network disk."""
        with suppress(OSError):
            if self._sweep() == self._stamps:
                return
        self._doubted = True

    def _drain(self) -> bool:
        noticed = False
        with suppress(BlockingIOError):
            while self._notices is not None and os.read(self._notices, 2**16):
                noticed = True
        return noticed

    def _listen(self, folder: Path) -> bool:
        if self._notices is None:
            return False
        added = ctypes.CDLL(None).inotify_add_watch(self._notices, bytes(folder), _CHANGES) >= 0
        with os.scandir(folder) as entries:
            return added and not any(entry.is_symlink() for entry in entries)

    def _sweep(self) -> int:
        listings = (layout.list_folder(self.kb, place) for place in layout.FOLDERS)
        return sum(hash((path, stamp_of(s))) for files in listings for path, s in files.items())


def _open_notices() -> int | None:
    if not sys.platform.startswith("linux"):
        return None
    descriptor: int = ctypes.CDLL(None).inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
    return descriptor if descriptor >= 0 else None
