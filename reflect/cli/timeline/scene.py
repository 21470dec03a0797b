"""The place and time that a timeline is about."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from reflect.home import Home
from reflect.project import Project, find_project

WINDOW = 2 * 3600
_TAIL_BYTES = 256 * 2**10


class Mark(NamedTuple):
    """One thing that happened. Its text is not masked yet."""

    at: float
    text: str = ""
    weight: float = 1


class Scene:
    def __init__(self, home: Home, now: float, folder: str, transcript: str = "") -> None:
        self.home, self.now, self.since = home, now, now - WINDOW
        self._folder, self._transcript = folder, transcript

    @cached_property
    def project(self) -> Project | None:
        return find_project(self._folder)

    @cached_property
    def sessions(self) -> list[Path]:
        """Claude Code's folders for the main checkout and for this folder."""
        projects = (
            self.home.path(self.home.env.get("CLAUDE_CONFIG_DIR") or "~/.claude") / "projects"
        )
        places = (str(self.project.main) if self.project else self._folder, self._folder)
        names = (re.sub(unsafe, "-", place) for place in places for unsafe in (r"[/.]", r"\W|_"))
        return [projects / name for name in dict.fromkeys(names) if (projects / name).is_dir()]

    @cached_property
    def transcript(self) -> Path | None:
        if self._transcript:
            given = Path(self._transcript)
            found = [given, given / "events.jsonl"]  # Copilot names the session's folder
        elif session := self.home.env.get("REFLECT_TIMELINE_SESSION_ID"):
            found = [folder / f"{session}.jsonl" for folder in self.sessions]
        else:
            found = [path for folder in self.sessions for path in folder.glob("*.jsonl")]
        return max(filter(Path.is_file, found), key=lambda path: path.stat().st_mtime, default=None)

    def lines(self, path: Path) -> list[str]:
        """The last lines of a file, if it changed within the window."""
        if not path.is_file() or (stat := path.stat()).st_mtime < self.since:
            return []
        with path.open("rb") as file:
            if file.seek(max(0, stat.st_size - _TAIL_BYTES)):
                file.readline()
            return file.read().decode(errors="replace").splitlines()

    def records(self, path: Path) -> Iterator[dict[str, Any]]:
        for line in self.lines(path):
            with suppress(ValueError):
                if isinstance(record := json.loads(line), dict):
                    yield record


def seconds(time: object) -> float:
    """An ISO time as seconds of the epoch, or 0. One without a zone is local."""
    try:
        return datetime.fromisoformat(str(time)).timestamp()
    except (ValueError, OverflowError):
        return 0
