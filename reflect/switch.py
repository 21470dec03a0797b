"""Whether the person has switched reflect off. Kept in files, as hooks may never see a variable.

A mark stands for as long as it is off. When that ends, the spell is added to a list of pauses, so
that what was said during it is never read later.
"""

import re
import time
from pathlib import Path

from reflect.files import digest, private_folder, read_if_present, write_atomic
from reflect.home import Home
from reflect.project import Project

_EVERYWHERE, _IN_PROJECTS, _PAUSES = "off", "off-in", "pauses"


def is_off(home: Home, project: Project | None = None) -> bool:
    if (home.state / _EVERYWHERE).exists():
        return True
    if project is None:
        return False
    some = (home.state / _IN_PROJECTS).is_dir()  # spares most hooks the hashing
    return not project.enabled or (some and any(map(Path.exists, _marks(home, project))))


def switch_off(home: Home, project: Project | None) -> None:
    """One project, or with None the whole of reflect."""
    for mark in _marks(home, project):
        if not mark.exists():
            private_folder(mark.parent)
            write_atomic(mark, f"{project.id if project else 'everywhere'}\n".encode(), mode=0o600)


def switch_on(home: Home, project: Project | None) -> None:
    """Undoes only the `switch_off` of the same scope."""
    for mark in filter(Path.exists, _marks(home, project)):
        pause = f"{mark.name} {mark.stat().st_mtime} {time.time()}\n"
        write_atomic(home.state / _PAUSES, (_past_pauses(home) + pause).encode(), mode=0o600)
        mark.unlink()


def was_ever_off(home: Home) -> bool:
    return any((home.state / name).exists() for name in (_EVERYWHERE, _IN_PROJECTS, _PAUSES))


def pauses(home: Home, project: Project | None) -> list[tuple[float, float]]:
    """When each spell of being off began and ended, here or everywhere. One may still last."""
    marks = {mark.name: mark for mark in (*_marks(home, None), *_marks(home, project))}
    spells = re.findall(r"(?m)^(\w+) (\d+\.\d+) (\d+\.\d+)$", _past_pauses(home))
    past = [(float(start), float(end)) for name, start, end in spells if name in marks]
    return past + [(mark.stat().st_mtime, float("inf")) for mark in marks.values() if mark.exists()]


def _past_pauses(home: Home) -> str:
    return (read_if_present(home.state / _PAUSES) or b"").decode(errors="replace")


def _marks(home: Home, project: Project | None) -> list[Path]:
    """A project has one for each of its names, so that a new remote or a clone stays off too."""
    if project is None:
        return [home.state / _EVERYWHERE]
    names = filter(None, (project.id, project.remote, str(project.main)))
    return [
        home.state / _IN_PROJECTS / digest(name.encode(errors="replace"))[:16] for name in names
    ]
