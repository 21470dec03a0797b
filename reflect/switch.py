"""Whether the person has switched reflect off. Kept in files, as hooks may never see a variable."""

import re
import time
from pathlib import Path

from reflect.files import digest, private_folder, read_if_present, write_atomic
from reflect.home import Home
from reflect.project import Project

_PAUSES = "pauses"


def is_off(home: Home, project: Project | None = None) -> bool:
    if (home.state / "off").exists():
        return True
    if project is None:
        return False
    some = (home.state / "off-in").is_dir()
    return not project.enabled or (some and any(map(Path.exists, _marks(home, project))))


def switch(home: Home, project: Project | None, *, on: bool) -> None:
    """Switch one project, or with None the whole of reflect. Neither undoes the other."""
    for mark in _marks(home, project) if project else [home.state / "off"]:
        if on and mark.exists():
            pause = f"{mark.name} {mark.stat().st_mtime} {time.time()}\n".encode()
            write_atomic(
                home.state / _PAUSES, (read_if_present(home.state / _PAUSES) or b"") + pause
            )
            mark.unlink()
        elif not on and not mark.exists():
            private_folder(mark.parent)
            write_atomic(mark, f"{project.id if project else 'everywhere'}\n".encode())


def was_ever_off(home: Home) -> bool:
    return (home.state / _PAUSES).exists()


def pauses(home: Home, project: Project | None) -> list[tuple[float, float]]:
    """When each past spell of being off began and ended, here or everywhere."""
    names = ["off", *(mark.name for mark in (_marks(home, project) if project else ()))]
    text = (read_if_present(home.state / _PAUSES) or b"").decode(errors="replace")
    spells = re.findall(r"(?m)^(\w+) (\d+\.\d+) (\d+\.\d+)$", text)
    return [(float(start), float(end)) for name, start, end in spells if name in names]


def _marks(home: Home, project: Project) -> list[Path]:
    """One for each of its names, so that a new remote or another clone stays off too."""
    names = filter(None, (project.id, project.remote, str(project.main)))
    return [home.state / "off-in" / digest(name.encode(errors="replace"))[:16] for name in names]
