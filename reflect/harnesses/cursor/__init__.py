"""Cursor. It also runs Claude Code's hooks, with these same payloads and replies."""

import json
from collections.abc import Mapping
from pathlib import Path

from reflect.harnesses import hook_format
from reflect.harnesses.neutral import Kind, Moment, Reply, Tool, shell_failed
from reflect.records import Record, parsed, record_at, text_at

TITLE = "Cursor"
FOLDER = ("", "~/.cursor")
MARKS = ("CURSOR_AGENT",)
SESSION_VARIABLES = ()
EVENTS: dict[str, Kind] = {
    "sessionStart": "session_start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "before_tool",
    "postToolUse": "after_tool",
    "postToolUseFailure": "after_tool",
    "stop": "turn_end",
    "preCompact": "before_compact",
    "sessionEnd": "session_end",
}
_RENAMED = {"UserPromptSubmit": "beforeSubmitPrompt"}  # the others differ in their first letter


def read_payload(event: str, payload: Record) -> Moment | None:
    own = _RENAMED.get(event) or event[:1].lower() + event[1:]
    if (kind := EVENTS.get(own)) is None or payload.get("failure_type") == "permission_denied":
        return None
    roots = payload.get("workspace_roots")
    moment = hook_format.moment_in(payload, kind, "cursor", own)
    return moment._replace(
        session=text_at(payload, "conversation_id") or moment.session,
        cwd=moment.cwd or (text_at(roots[0]) if roots and isinstance(roots, list) else ""),
        tool=_tool(payload),
        injects=kind in ("session_start", "prompt", "before_tool", "after_tool"),
        notifies=False,
        borrowed=own != event,
    )


def _tool(payload: Record) -> Tool | None:
    if not (name := text_at(payload, "tool_name")):
        return None
    given, result = record_at(payload, "tool_input"), parsed(payload.get("tool_output"))
    command, error = text_at(given, "command"), text_at(payload, "error_message")
    output = error or text_at(result, "output") or text_at(payload, "tool_output")
    failed = bool(error) or shell_failed(command, result.get("exitCode"))
    tool = Tool("other", name, given, output=output, failed=failed)
    if name == "Shell":
        return tool._replace(kind="shell", command=command)
    if name in ("Read", "Write", "Delete") and (path := text_at(given, "file_path")):
        return tool._replace(kind="read" if name == "Read" else "edit", paths=(path,))
    return tool


def write_reply(moment: Moment, reply: Reply) -> str:
    if reply.stop:
        reasons = {"user_message": reply.stop, "agent_message": reply.stop}
        return json.dumps({"permission": "deny"} | reasons)
    if not (moment.injects and reply.context):
        return ""
    return json.dumps({"additional_context": reply.context})


def instruction_files(own: Path, folders: list[Path]) -> list[Path]:
    return [folders[-1] / "AGENTS.md", folders[-1] / "CLAUDE.md"]


def is_headless(env: Mapping[str, str], transcript: str) -> bool:
    return False  # there it runs no hook at a prompt or at the end of a turn
