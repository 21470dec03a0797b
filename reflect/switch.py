"""Whether the person has switched reflect off. Kept in files, as hooks may never see a variable."""

from pathlib import Path

from reflect.files import digest, private_folder, write_atomic
from reflect.home import Home
from reflect.project import Project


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
        if on:
            mark.unlink(missing_ok=True)
        else:
            private_folder(mark.parent)
            write_atomic(mark, f"{project.id if project else 'everywhere'}\n".encode())


def _marks(home: Home, project: Project) -> list[Path]:
    """One for each of its names, so that a new remote or another clone stays off too."""
    names = filter(None, (project.id, project.remote, str(project.main)))
    return [home.state / "off-in" / digest(name.encode(errors="replace"))[:16] for name in names]
