"""Copy the plugin's skills into a client that does not have the plugin."""

from importlib.resources import files
from pathlib import Path

from reflect.files import read_if_present
from reflect.workers.adapters.settings_file import Change

BUNDLE = Path(str(files("reflect.plugin")))
_MARK = b"installed-by: reflect"


def bundled() -> dict[str, bytes]:
    return {
        path.parent.name: path.read_bytes() for path in sorted(BUNDLE.glob("skills/*/SKILL.md"))
    }


def installed(folder: Path) -> list[str]:
    found = {name: read_if_present(folder / name / "SKILL.md") for name in bundled()}
    return [name for name, content in found.items() if _MARK in (content or b"")]


def changes(folder: Path, *, wanted: bool) -> tuple[list[Change], list[Path]]:
    """What to change, and the skills that have one of our names but are somebody else's."""
    needed, taken = [], []
    for name, content in bundled().items():
        path = folder / name / "SKILL.md"
        found, goal = read_if_present(path), content if wanted else None
        if found is not None and _MARK not in found:
            taken += [path] if wanted else []
        elif found != goal:
            needed.append(Change(path, goal, None if found == content else found, own_folder=True))
    return needed, taken
