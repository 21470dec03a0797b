"""The hooks and timers of reflect-kb 0.3, which would capture and inject a second time."""

import re
import shutil
from pathlib import Path

from reflect import process
from reflect.home import Home
from reflect.workers.adapters.settings_file import Change

_JOBS = ("drain", "idle", "forget", "synthesis", "maintenance")
_PART = re.compile(r"(?:^|[/_-])reflect[/_.-]|/skills/recall/")


def is_hook(command: str) -> bool:
    """Its hooks were scripts, with reflect in their name or their folder's."""
    words = re.split(r"""[\s"';]+""", command)
    scripts = (word for word in words if word.endswith((".py", ".sh")))
    return "reflect_kb" in command or any(map(_PART.search, scripts))


def timers(home: Home) -> list[Path]:
    agents = home.user / "Library" / "LaunchAgents"
    return [path for job in _JOBS if (path := agents / f"com.reflect.{job}.plist").is_file()]


def remove_timer(home: Home, path: Path) -> None:
    if launchctl := shutil.which("launchctl", path=home.env.get("PATH", "")):
        process.run([launchctl, "unload", str(path)], timeout=30, env=home.env)
    Change(path, None, path.read_bytes()).apply()
