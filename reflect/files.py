"""The one way to write a file, and the one way to lock."""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from reflect.errors import Busy

TEMPORARY = ".reflect-tmp-"


def write_atomic(path: Path, data: bytes, *, mode: int = 0o666, durable: bool = True) -> None:
    with replacing(path, mode=mode, durable=durable) as out:
        out.write(data)


@contextmanager
def replacing(
    path: Path,
    *,
    mode: int = 0o666,
    durable: bool = True,
    install: Callable[[Path, Path], object] = Path.replace,
) -> Iterator[BinaryIO]:
    """Replace a file whole or not at all, through any symlink, keeping its permissions."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(TEMPORARY + os.urandom(6).hex())
    try:
        with os.fdopen(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as out:
            if target.exists():
                os.fchmod(out.fileno(), target.stat().st_mode & 0o777)
            yield out
            out.flush()
            if durable:
                os.fsync(out.fileno())
        install(temporary, target)
    except OSError as error:
        error.filename, error.filename2 = str(path), None  # the temporary name would tell nothing
        raise
    finally:
        with suppress(OSError):
            temporary.unlink()
    if durable:
        sync_folder(target.parent)


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def read_if_present(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def identity(path: Path) -> tuple[int, int] | None:
    """Changes when the file is written, replaced or deleted."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def private_folder(path: Path) -> Path:
    """Create a folder, and any missing parents, for its owner alone."""
    if not path.is_dir():
        private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def digest(data: bytes) -> str:
    from hashlib import sha256  # most hooks never need it

    return sha256(data).hexdigest()


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[int]:
    """Hold an exclusive lock, and yield its descriptor. It dies with the process, never stale."""
    private_folder(path.parent)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            raise Busy(f"another {path.stem} is running; try again when it ends") from None
        yield descriptor
    finally:
        os.close(descriptor)


def is_held(lock: Path) -> bool:
    """Whether a process holds this lock. Asking writes nothing."""
    try:
        with lock.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False
