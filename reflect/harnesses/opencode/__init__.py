"""OpenCode. It has no hook commands, so `data/reflect.js` runs ours, in the shared format."""

import json
from collections.abc import Mapping
from pathlib import Path

from reflect.harnesses import hook_format
from reflect.harnesses.neutral import (
    Kind,
    Moment,
    Reply,
    Tool,
    patched_paths,
    shell_failed,
    todos_in,
)
from reflect.harnesses.opencode.transcript import REFUSED, database, is_scripted
from reflect.home import Home
from reflect.records import Record, record_at, records_at, text_at

TITLE = "OpenCode"
FOLDER = ("XDG_CONFIG_HOME", "~/.config", "opencode")
MARKS = ("OPENCODE_PID",)
SESSION_VARIABLES = ()
EVENTS: dict[str, Kind] = {
    "session.created": "session_start",
    "chat.message": "prompt",
    "tool.execute.before": "before_tool",
    "tool.execute.after": "after_tool",
    "message.part.updated": "after_tool",  # only when a tool has failed
    "session.idle": "turn_end",
    "experimental.session.compacting": "before_compact",
}


def read_payload(event: str, payload: Record) -> Moment | None:
    if (kind := EVENTS.get(event)) is None or text_at(payload, "error").startswith(REFUSED):
        return None
    moment = hook_format.moment_in(payload, kind, "opencode", event)._replace(
        tool=_tool(payload), injects=event in ("chat.message", "tool.execute.after"), notifies=False
    )
    if moment.agent and kind == "prompt":
        task = Tool("agent", "task", command=text_at(payload, "prompt"))
        return moment._replace(kind="subagent_start", tool=task)
    return moment._replace(kind="subagent_stop") if moment.agent and kind == "turn_end" else moment


def _tool(payload: Record) -> Tool | None:
    if not (name := text_at(payload, "tool_name")):
        return None
    given, response = record_at(payload, "tool_input"), record_at(payload, "tool_response")
    command, error = text_at(given, "command"), text_at(payload, "error")
    failed = bool(error) or shell_failed(command, response.get("exit"))
    tool = Tool("other", name, given, output=error or text_at(response, "output"), failed=failed)
    if name == "bash":
        return tool._replace(kind="shell", command=command)
    if name == "task":
        return tool._replace(kind="agent", command=text_at(given, "prompt"))
    if name == "todowrite":
        return tool._replace(kind="todo", todos=todos_in(records_at(given, "todos"), "content"))
    if name == "apply_patch":
        return tool._replace(kind="edit", paths=patched_paths(text_at(given, "patchText")))
    if name in ("read", "edit", "write") and (path := text_at(given, "filePath")):
        return tool._replace(kind="read" if name == "read" else "edit", paths=(path,))
    return tool


def complete(home: Home, moment: Moment) -> Moment:
    if not moment.session:
        return moment
    return moment._replace(transcript=f"{database(home)}#{moment.session}")


def write_reply(moment: Moment, reply: Reply) -> str:
    if reply.stop:
        return json.dumps({"stop": reply.stop})
    return json.dumps({"context": reply.context}) if moment.injects and reply.context else ""


def instruction_files(own: Path, folders: list[Path]) -> list[Path]:
    """In a project with no `AGENTS.md` it reads Claude's file."""
    name = "AGENTS.md" if any((top / "AGENTS.md").exists() for top in folders) else "CLAUDE.md"
    return [own / "AGENTS.md", *(folder / name for folder in folders)]


def is_headless(env: Mapping[str, str], transcript: str) -> bool:
    return is_scripted(Path(transcript))
