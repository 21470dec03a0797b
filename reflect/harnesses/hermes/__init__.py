"""Hermes."""

import json
from collections.abc import Mapping
from pathlib import Path

from reflect.harnesses import folder_of
from reflect.harnesses.authorship import own_words, started_with
from reflect.harnesses.neutral import Kind, Moment, Reply, Tool, shell_failed, texts_in, todos_in
from reflect.home import Home
from reflect.records import Record, parsed, record_at, records_at, text_at
from reflect.scratch import Scratch

TITLE = "Hermes"
FOLDER = ("HERMES_HOME", "~/.hermes")
DATABASE = "state.db"
MARKS = SESSION_VARIABLES = ("HERMES_SESSION_ID",)
IN_FLEETS = True
EVENTS: dict[str, Kind] = {
    "on_session_start": "session_start",
    "pre_llm_call": "prompt",
    "pre_tool_call": "before_tool",
    "post_tool_call": "after_tool",
    "pre_approval_request": "permission_request",
    "post_llm_call": "turn_end",
    "on_session_finalize": "session_end",
}
_NOT_TYPED = ("[IMPORTANT:", "Review the conversation above and ")  # in other clients, they may be


def read_payload(event: str, payload: Record) -> Moment | None:
    kind, extra = EVENTS.get(event), record_at(payload, "extra")
    if kind is None or _is_gatekeeping(extra):
        return None
    session = text_at(payload, "session_id") or text_at(extra, "session_key")
    opening = kind == "session_start" or extra.get("is_first_turn") is True
    moment = Moment(
        kind,
        "hermes",
        event,
        session=session,
        cwd=text_at(payload, "cwd"),
        source="startup" if opening else "",
        prompt=typed_in(extra.get("user_message")) if kind == "prompt" else "",
        tool=_asked_about(extra) if kind == "permission_request" else _tool(payload),
        injects=kind == "prompt",
        history=_history(extra) if kind == "turn_end" else (),
    )
    return _in_subagent(moment) if extra.get("platform") == "subagent" else moment


def _is_gatekeeping(extra: Record) -> bool:
    """A request that a model answers, not the person; or the result of a call that never ran."""
    blocked = text_at(parsed(extra.get("result")), "error").startswith("BLOCKED")
    return blocked or extra.get("status") == "blocked" or extra.get("surface") == "smart"


def _in_subagent(moment: Moment) -> Moment:
    """It has a session of its own, whose prompt is the parent's wording of the task."""
    task = Tool("agent", "delegate_task", command=moment.prompt)
    moment = moment._replace(agent=moment.session, prompt="")
    if moment.kind == "prompt":
        return moment._replace(kind="subagent_start", tool=task)
    return moment._replace(kind="subagent_stop") if moment.kind == "turn_end" else moment


def _history(extra: Record) -> tuple[Record, ...]:
    last_turn = (
        {"role": "user", "content": extra.get("user_message")},
        {"role": "assistant", "content": extra.get("assistant_response")},
    )
    return tuple(records_at(extra, "conversation_history")) or last_turn


def _asked_about(extra: Record) -> Tool:
    command = text_at(extra, "command")
    return Tool("shell", "terminal", {"command": command}, command)


def _tool(payload: Record) -> Tool | None:
    if not (name := text_at(payload, "tool_name")):
        return None
    given, extra = record_at(payload, "tool_input"), record_at(payload, "extra")
    command = text_at(given, "command")
    output, failed = outcome_of(extra.get("result"), command)
    tool = Tool("other", name, given, output=output, failed=failed)
    if name == "terminal":
        return tool._replace(kind="shell", command=command)
    tool = tool._replace(failed=failed or extra.get("status") == "error")
    if name == "todo":
        # An update may name an item by its id alone; the result has the whole list.
        items = records_at(parsed(extra.get("result")), "todos") or records_at(given, "todos")
        return tool._replace(kind="todo", todos=todos_in(items, "content"))
    if name == "delegate_task":
        return tool._replace(kind="agent", command=text_at(given, "goal"))
    if name in ("read_file", "write_file", "patch") and (path := text_at(given, "path")):
        return tool._replace(kind="read" if name == "read_file" else "edit", paths=(path,))
    return tool


def outcome_of(result: object, command: str = "") -> tuple[str, bool]:
    """A tool's output, and whether it failed. Results are strings of JSON."""
    fields = parsed(result)
    error = text_at(fields, "error")
    output = "\n".join(filter(None, (text_at(fields, "output"), error)))
    failed = bool(error) or shell_failed(command, fields.get("exit_code"))
    return output if "output" in fields or error else text_at(result), failed


def complete(home: Home, moment: Moment) -> Moment:
    """Point at the session in Hermes's database or, failing that, at a copy of our own."""
    if not moment.session or moment.agent:
        return moment._replace(history=())
    if (database := folder_of(home, "hermes") / DATABASE).is_file():
        return moment._replace(transcript=f"{database}#{moment.session}", history=())
    copy = Scratch(home, moment.session, "hermes").path.with_suffix(".jsonl")
    return moment._replace(transcript=str(copy))


def write_reply(moment: Moment, reply: Reply) -> str:
    if reply.stop:
        return json.dumps({"decision": "block", "reason": reply.stop})
    return json.dumps({"context": reply.context}) if moment.injects and reply.context else ""


def instruction_files(own: Path, folders: list[Path]) -> list[Path]:
    """It loads only the first of the project's that it finds."""
    files = [folder / name for folder in folders for name in (".hermes.md", "HERMES.md")]
    files += [folders[0] / name for name in ("AGENTS.md", "CLAUDE.md", ".cursorrules")]
    return [own / "SOUL.md", *[path for path in files if path.is_file()][:1]]


def typed_in(content: object) -> str:
    text = own_words("\n".join(texts_in(content)))
    return "" if text.startswith(_NOT_TYPED) else text


def is_headless(env: Mapping[str, str], transcript: str) -> bool:
    return started_with("hermes", "-q", "--query", "-z", "--oneshot")
