"""Codex."""

from collections.abc import Mapping
from pathlib import Path

from reflect.harnesses import hook_format
from reflect.harnesses.codex.transcript import exit_code, is_scripted
from reflect.harnesses.neutral import Kind, Moment, Tool, patched_paths, shell_failed, todos_in
from reflect.records import Record, record_at, records_at, text_at

TITLE = "Codex"
FOLDER = ("CODEX_HOME", "~/.codex")
MARKS = ("CODEX_CLI", "CODEX_THREAD_ID")
SESSION_VARIABLES = ("CODEX_THREAD_ID",)
EVENTS: dict[str, Kind] = {
    "SessionStart": "session_start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "PermissionRequest": "permission_request",
    "SubagentStart": "subagent_start",
    "SubagentStop": "subagent_stop",
    "Stop": "turn_end",
    "Interrupt": "turn_end",
    "PreCompact": "before_compact",
    "SessionEnd": "session_end",
}


def read_payload(event: str, payload: Record) -> Moment | None:
    if (kind := EVENTS.get(event)) is None:
        return None
    moment = hook_format.moment_in(payload, kind, "codex", event)
    return moment._replace(tool=_tool(kind, payload))


def _tool(kind: Kind, payload: Record) -> Tool | None:
    if not (name := text_at(payload, "tool_name")):
        return None
    given = record_at(payload, "tool_input")
    command = text_at(given, "command")
    tool = Tool("other", name, given, output=text_at(payload, "tool_response"))
    if name == "Bash":
        failed = kind == "after_tool" and shell_failed(command, exit_code(payload))
        return tool._replace(kind="shell", command=command, failed=failed)
    if name == "apply_patch":
        return tool._replace(kind="edit", paths=patched_paths(command))
    if name == "update_plan":
        return tool._replace(kind="todo", todos=todos_in(records_at(given, "plan"), "step"))
    if name == "spawn_agent":
        return tool._replace(kind="agent", command=text_at(given, "message"))
    return tool


write_reply = hook_format.write_reply


def instruction_files(own: Path, folders: list[Path]) -> list[Path]:
    overrides = (folder / "AGENTS.override.md" for folder in (own, *folders))
    return [path if path.is_file() else path.with_name("AGENTS.md") for path in overrides]


def is_headless(env: Mapping[str, str], transcript: str) -> bool:
    return is_scripted(Path(transcript))
