"""What Linux's inotify says has changed in some folders.

The kernel queues a notice before a write returns, so silence means no change. The libraries that
watch files hand notices to a thread, a little later, and so cannot promise that.
"""

import ctypes
import os
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

# Modify, attrib, moved from, moved to, create, delete, delete self, move self.
_CHANGES = 0x2 | 0x4 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
_HEAD = struct.Struct("iIII")  # watch, mask, cookie, and the length of the name that follows


class Notices:
    """On other systems it hears nothing, and `listen` says so."""

    def __init__(self) -> None:
        self._descriptor = -1
        self._folders: dict[int, Path] = {}

    def close(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)
        self._descriptor, self._folders = -1, {}

    def listen(self, folders: list[Path]) -> bool:
        """Start again with these folders; return whether all of them can be heard."""
        self.close()
        if sys.platform != "linux":
            return False
        libc = ctypes.CDLL(None)
        self._descriptor = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        for folder in folders:
            self._folders[libc.inotify_add_watch(self._descriptor, bytes(folder), _CHANGES)] = (
                folder
            )
        return -1 not in self._folders and len(self._folders) == len(folders)

    def read(self) -> set[Path] | None:
        """The files changed since the last call. None if a folder did, or notices were lost."""
        notices = set(self._waiting())
        if not all(name for _, name in notices):
            return None
        return {self._folders[watch] / name for watch, name in notices}

    def _waiting(self) -> Iterator[tuple[int, str]]:
        with suppress(BlockingIOError):
            while self._descriptor >= 0:
                data, end = os.read(self._descriptor, 2**16), 0
                while end < len(data):
                    watch, _, _, length = _HEAD.unpack_from(data, end)
                    end += _HEAD.size + length
                    yield watch, os.fsdecode(data[end - length : end].rstrip(b"\0"))
