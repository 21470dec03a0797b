"""reflect's hooks in Claude Code's user settings."""

import re
import shlex
import sys
from pathlib import Path
from typing import Any

from reflect import process
from reflect.harnesses.claude import EVENTS
from reflect.harnesses.neutral import records_at, text_at
from reflect.home import Home
from reflect.workers.adapters.settings_file import SettingsFile

_OURS = re.compile(r"\breflect'? hook claude \w+")


def settings_path(home: Home) -> Path:
    return home.path(home.env.get("CLAUDE_CONFIG_DIR") or "~/.claude") / "settings.json"


def reflect_command() -> list[str]:
    """How to start this reflect from anywhere, whatever is on PATH there."""
    script = Path(sys.executable).with_name("reflect")
    return [str(script)] if script.is_file() else list(process.REFLECT)


def install(home: Home) -> bool:
    """Returns whether the file changed."""
    file = SettingsFile(settings_path(home))
    hooks = _without_ours(file)
    for event in EVENTS:
        command = shlex.join([*reflect_command(), "hook", "claude", event])
        ours = {"type": "command", "command": command, "timeout": 10}
        hooks.setdefault(event, []).append({"hooks": [ours]})
    file.data["hooks"] = hooks
    return file.save()


def uninstall(home: Home) -> bool:
    file = SettingsFile(settings_path(home))
    if (hooks := _without_ours(file)) != file.data.get("hooks", {}):
        file.data["hooks"] = hooks
        if not hooks:
            del file.data["hooks"]
    return file.save()


def _without_ours(file: SettingsFile) -> dict[str, list[Any]]:
    hooks = file.data.get("hooks", {})
    if not isinstance(hooks, dict) or not all(isinstance(v, list) for v in hooks.values()):
        raise file.malformed("`hooks` is not an object of lists")
    kept = {
        event: [g for g in map(_theirs, groups) if g is not None] for event, groups in hooks.items()
    }
    return {event: groups for event, groups in kept.items() if groups or not hooks[event]}


def _theirs(group: Any) -> Any:
    """A group without our hooks; None if it held nothing else."""
    ours = [hook for hook in records_at(group, "hooks") if _OURS.search(text_at(hook, "command"))]
    if not ours:
        return group
    others = [hook for hook in group["hooks"] if hook not in ours]
    return group | {"hooks": others} if others else None
