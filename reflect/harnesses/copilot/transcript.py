"""Copilot's transcripts."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path

from reflect.harnesses import folder_of
from reflect.harnesses.authorship import own_words
from reflect.harnesses.neutral import Turn, call_text
from reflect.home import Home
from reflect.records import Record, record_at, text_at

_HEADLESS = "You are running in non-interactive mode"  # how its system prompt says so
_REFUSED = "The user rejected this tool call. User feedback: "


def files_in(home: Home) -> Iterable[Path]:
    return folder_of(home, "copilot").glob("session-state/*/events.jsonl")


def owns(record: Record) -> bool:
    kinds = ("session.start", "user.message", "assistant.message")
    return record.get("type") in kinds and "data" in record


def read_turns(records: Iterable[tuple[Record, int]]) -> Iterator[Turn]:
    session, cwd, scripted = "", "", False
    # The system prompt is written just after the first prompt, so each line waits for the next.
    last: tuple[Record, int] = ({}, 0)
    for (record, end), (following, _) in pairwise(chain(records, [last])):
        kind, data = text_at(record, "type"), record_at(record, "data")
        if following.get("type") == "system.message":
            scripted = _HEADLESS in text_at(following, "data", "content")[:500]
        if kind in ("session.start", "session.resume"):
            session = text_at(data, "sessionId") or session
            cwd = text_at(data, "context", "cwd") or cwd
        blank = Turn("person", "", end, text_at(record, "timestamp"), session, cwd, scripted)
        if not record.get("agentId") and (turn := _turn(kind, data, blank)).text:
            yield turn


def _turn(kind: str, data: Record, turn: Turn) -> Turn:
    if kind == "user.message" and not data.get("source"):
        return turn._replace(text=own_words(text_at(data, "content")))
    if kind == "assistant.message":
        return turn._replace(role="assistant", text=text_at(data, "content"))
    if kind == "tool.execution_start":
        call = call_text(text_at(data, "toolName"), data.get("arguments"))
        return turn._replace(role="tool_call", text=call)
    if kind == "tool.execution_complete":
        if (error := text_at(data, "error", "message")).startswith(_REFUSED):
            return turn._replace(role="refusal", text=own_words(error[len(_REFUSED) :]))
        # `result.content` also holds what hooks injected.
        text = error or text_at(data, "result", "detailedContent")
        failed = data.get("success") is False or record_at(data, "shellExecution").get("exitCode")
        return turn._replace(role="tool_error" if failed else "tool_result", text=text)
    return turn
