"""Copilot, which has two dialects of hooks."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from reflect.harnesses import folder_of
from reflect.harnesses.authorship import own_words, started_with
from reflect.harnesses.databases import rows_of
from reflect.harnesses.neutral import Kind, Moment, Reply, Tool, shell_failed
from reflect.home import Home
from reflect.records import Record, parsed, record_at, text_at

TITLE = "Copilot"
FOLDER = ("COPILOT_HOME", "~/.copilot")
MARKS = ("GITHUB_COPILOT", "COPILOT_CLI")
SESSION_VARIABLES = ("COPILOT_AGENT_SESSION_ID",)
EVENTS: dict[str, Kind] = {
    "sessionStart": "session_start",
    "userPromptSubmitted": "prompt",
    "preToolUse": "before_tool",
    "postToolUse": "after_tool",
    "postToolUseFailure": "after_tool",
    "notification": "permission_request",  # `permissionRequest` fires when nobody is asked, too
    "subagentStart": "subagent_start",
    "subagentStop": "subagent_stop",
    "agentStop": "turn_end",
    "preCompact": "before_compact",
    "sessionEnd": "session_end",
}
# Copilot also answers to Claude Code's event names. The others differ only in their first letter.
_RENAMED = {"UserPromptSubmit": "userPromptSubmitted", "Stop": "agentStop"}
_INJECTING = ("session_start", "prompt", "before_tool", "after_tool", "subagent_start")
_ASKS_TO_RUN = "Run command: "


def read_payload(event: str, payload: Record) -> Moment | None:
    kind = EVENTS.get(_RENAMED.get(event) or event[:1].lower() + event[1:])
    payload = _snake_case(payload)
    unasked = payload.get("notification_type") != "permission_prompt"
    if kind is None or (kind == "permission_request" and unasked):
        return None
    agent, source = text_at(payload, "agent_id"), text_at(payload, "source")
    return Moment(
        "subagent_stop" if kind == "turn_end" and agent else kind,
        "copilot",
        event,
        # Inside a subagent, `sessionId` is the subagent's own.
        session=text_at(payload, "parent_agent_id") or text_at(payload, "session_id"),
        cwd=text_at(payload, "cwd"),
        transcript=text_at(payload, "transcript_path"),
        agent=agent,
        source="startup" if source == "new" else source or text_at(payload, "trigger"),
        prompt="" if agent else own_words(text_at(payload, "prompt")),
        tool=_asked_about(payload) if kind == "permission_request" else _tool(payload),
        injects=kind in _INJECTING,
    )


def _snake_case(record: Record) -> Record:
    return {re.sub("[A-Z]", r"_\g<0>", key).lower(): value for key, value in record.items()}


def _asked_about(payload: Record) -> Tool:
    message = text_at(payload, "message")
    if message.startswith(_ASKS_TO_RUN):
        command = message.removeprefix(_ASKS_TO_RUN)
        return Tool("shell", "bash", {"command": command}, command)
    return Tool("other", message.partition(":")[0][:80], {"message": message})


def _tool(payload: Record) -> Tool | None:
    if not (name := text_at(payload, "tool_name")):
        return None
    given = parsed(payload.get("tool_args", payload.get("tool_input")))
    result, error = _snake_case(record_at(payload, "tool_result")), text_at(payload, "error")
    failed = bool(error) or result.get("result_type") == "failure"
    output = error or text_at(result, "text_result_for_llm")
    tool, name = Tool("other", name, given, output=output, failed=failed), name.lower()
    if name in ("bash", "powershell"):
        command, (output, code) = text_at(given, "command"), _without_status(output)
        failed = failed or shell_failed(command, code)
        return tool._replace(kind="shell", command=command, output=output, failed=failed)
    if name in ("task", "agent"):
        return tool._replace(kind="agent", command=text_at(given, "prompt"))
    if name == "sql" and "todos" in text_at(given, "query").lower():
        return tool._replace(kind="todo")
    if name in ("view", "read", "edit", "create", "write") and (path := text_at(given, "path")):
        return tool._replace(kind="read" if name in ("view", "read") else "edit", paths=(path,))
    return tool


def _without_status(output: str) -> tuple[str, int | None]:
    """A shell's output, and the exit code that Copilot writes after it."""
    before, _, last = output.rstrip().rpartition("<")
    status = re.fullmatch(r"[^>]{0,80}with exit code (-?\d{1,9})>", last)
    return (before.rstrip(), int(status[1])) if status else (output, None)


def complete(home: Home, moment: Moment) -> Moment:
    if not re.fullmatch(r"[\w-]{1,200}", moment.session):
        return moment
    folder = folder_of(home, "copilot") / "session-state" / moment.session
    if moment.kind == "after_tool" and moment.tool and moment.tool.kind == "todo":
        moment = moment._replace(tool=moment.tool._replace(todos=_todos(folder / "session.db")))
    return moment._replace(transcript=moment.transcript or str(folder / "events.jsonl"))


def _todos(database: Path) -> tuple[tuple[str, bool], ...]:
    """Copilot changes its todos with SQL, which names only their ids."""
    rows = rows_of(database, "SELECT title, status FROM todos")
    return tuple((str(row["title"]), row["status"] == "done") for row in rows)


def write_reply(moment: Moment, reply: Reply) -> str:
    if reply.stop:
        return json.dumps({"permissionDecision": "deny", "permissionDecisionReason": reply.stop})
    if not (moment.injects and reply.context):
        return ""
    return json.dumps({"additionalContext": reply.context})


def instruction_files(own: Path, folders: list[Path]) -> list[Path]:
    names = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md")
    return [own / "copilot-instructions.md", *(top / name for top in folders for name in names)]


def is_headless(env: Mapping[str, str], transcript: str) -> bool:
    return started_with("copilot", "-p", "--prompt")
