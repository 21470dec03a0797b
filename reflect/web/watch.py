"""Which note files may have changed, at a cost that does not grow with their number."""

import os
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from reflect.events.file_ledger import stamp_of
from reflect.notes import layout
from reflect.web.notices import Notices

CHECK_SECONDS = 10

Stamps = dict[str, int]  # by path from the knowledge base's root


class Watch:
    """Without the kernel's notices, or where notes are symbolic links, it looks at every file."""

    def __init__(self, kb: Path, check_seconds: float = CHECK_SECONDS) -> None:
        self._kb, self._check_seconds = kb, check_seconds
        self._notices = Notices()
        self._folders: dict[Path, int] | None = None  # with their inodes
        self._hears_all = False
        self._stamps: Stamps = {}
        self._checker = ThreadPoolExecutor(1)
        self._check: Future[Stamps] | None = None
        self._next_check = 0.0

    def close(self) -> None:
        self._notices.close()
        self._checker.shutdown()

    def changes(self) -> set[str] | None:
        """The paths that may differ since the last call. None if any may, as the first time."""
        heard = self._notices.read()
        if heard is None or self._folders != self._present() or any(map(Path.is_symlink, heard)):
            self._start()
            return None
        if not self._hears_all:
            return self._differences(self._sweep())
        paths = {
            str(path.relative_to(self._kb))
            for path in heard
            if layout.is_note_or_sidecar(path.name)
        }
        return paths | self._unheard()

    def _present(self) -> dict[Path, int]:
        folders = (self._kb / folder for folder in layout.FOLDERS.values())
        return {folder: folder.stat().st_ino for folder in folders if folder.is_dir()}

    def _start(self) -> None:
        self._folders, folders = None, self._present()  # unset until nothing more can fail
        self._hears_all = self._notices.listen(list(folders)) and not any(map(_has_links, folders))
        self._stamps, self._check = self._sweep(), None
        self._next_check = time.monotonic() + self._check_seconds
        self._folders = folders

    def _unheard(self) -> set[str]:
        """The kernel misses an edit through a hard link, or from another host of a network disk."""
        if self._check and self._check.done():
            check, self._check = self._check, None
            return set() if check.exception() else self._differences(check.result())
        if not self._check and time.monotonic() >= self._next_check:
            self._check = self._checker.submit(self._sweep)
            self._next_check = time.monotonic() + self._check_seconds
        return set()

    def _sweep(self) -> Stamps:
        listings = (layout.list_folder(self._kb, place) for place in layout.FOLDERS)
        return {path: stamp_of(status) for files in listings for path, status in files.items()}

    def _differences(self, stamps: Stamps) -> set[str]:
        before, self._stamps = self._stamps, stamps
        return {path for path, _ in before.items() ^ stamps.items()}


def _has_links(folder: Path) -> bool:
    with os.scandir(folder) as entries:
        return any(entry.is_symlink() for entry in entries)
