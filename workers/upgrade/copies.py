"""Copies of the files that we are about to write over."""

from pathlib import Path

from reflect.files import digest, private_folder, read_if_present, write_atomic
from reflect.home import Home


def backups(home: Home) -> Path:
    return home.state / "backup-0.3"


def back_up(home: Home, path: Path) -> Path:
    """Keep a file as 0.3 left it."""
    return _copy(path, backups(home))


def set_aside(home: Home, path: Path) -> Path:
    """Keep a file that cannot be read in full."""
    return _copy(path, home.state / "damaged")


def _copy(path: Path, folder: Path) -> Path:
    """Never over an earlier and different copy."""
    content = path.read_bytes()
    copy = private_folder(folder) / path.name
    if read_if_present(copy) not in (None, content):
        copy = copy.with_name(f"{path.name}.{digest(content)[:8]}")
    write_atomic(copy, content, mode=0o600)
    return copy
