"""Tokens and subagents in the current session, from Claude Code's or Copilot's transcript."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from reflect.cli.timeline.scene import Mark, Scene, seconds
from reflect.records import Record, record_at, records_at, text_at

_MOST_LINE_BYTES = 4 * 2**20
_FIRST_STEP = 2**19


class Reply(NamedTuple):
    """One answer of the model, and the tokens that it took."""

    at: float
    model: str
    input: int
    write_5m: int
    write_1h: int
    read: int
    output: int
    after: str = ""  # what came before it that may have spoilt the cache

    @property
    def weight(self) -> float:
        """Its price, in input tokens."""
        writes = 1.25 * self.write_5m + 2 * self.write_1h
        return self.input + writes + 0.1 * self.read + 5 * self.output


class Usage:
    """Reads on from `offset`. A reply spans several lines, so both tables are by id."""

    def __init__(self, scene: Scene, offset: int = 0) -> None:
        self.replies: dict[str, Reply] = {}
        self.agents: dict[str, Mark] = {}
        self.offset, self._after = offset, ""
        if scene.transcript:
            with scene.transcript.open("rb") as file:
                size = file.seek(0, 2)
                file.seek(offset if 0 < offset <= size else _start(file, size, scene.since))
                self._read(file)

    def _read(self, file: BinaryIO) -> None:
        while line := file.readline(_MOST_LINE_BYTES):
            if line.endswith(b"\n"):
                self.offset = file.tell()
            if b'"usage"' in line or b'"subagent.started"' in line or b'"tool_use"' in line:
                with suppress(ValueError, TypeError, OverflowError, RecursionError):
                    self._take(record_at(json.loads(line)))
            elif b'"deferred_tools_delta"' in line:
                self._after = "tool definitions changed"
            elif b"<system-reminder>" in line:
                self._after = self._after or "injected reminder"

    def _take(self, record: Record) -> None:
        at, kind = seconds(record.get("timestamp")), record.get("type")
        message, data = record_at(record, "message"), record_at(record, "data")
        id = text_at(message, "id") or text_at(record, "id") or str(at)
        if kind == "subagent.started":
            self.agents[id] = Mark(at, text_at(data, "agentDescription"))
        elif kind == "session.usage_record":
            self.replies[id] = _copilot_reply(at, record_at(data, "usage"))
        elif kind == "assistant":
            if "usage" in message:
                after = self.replies[id].after if id in self.replies else self._after
                self.replies[id], self._after = _claude_reply(at, message)._replace(after=after), ""
            for call in records_at(message, "content"):
                if call.get("name") in ("Task", "Agent"):
                    about = (text_at(call, "input", k) for k in ("subagent_type", "description"))
                    self.agents[text_at(call, "id") or id] = Mark(at, " ".join(about).strip())


def _claude_reply(at: float, message: Record) -> Reply:
    usage = record_at(message, "usage")
    kinds = ("input", "cache_creation_input", "cache_read_input", "output")
    given, written, read, output = (int(usage.get(f"{kind}_tokens") or 0) for kind in kinds)
    split = record_at(usage, "cache_creation")
    brief, long = (int(split.get(f"ephemeral_{life}_input_tokens") or 0) for life in ("5m", "1h"))
    brief = max(brief, written - long)
    return Reply(at, text_at(message, "model"), given, brief, long, read, output)


def _copilot_reply(at: float, usage: Record) -> Reply:
    kinds = ("input", "cacheWrite", "cacheRead", "output")
    given, written, read, output = (int(usage.get(f"{kind}Tokens") or 0) for kind in kinds)
    return Reply(at, text_at(usage, "model"), given, written, 0, read, output)


def _start(file: BinaryIO, size: int, since: float) -> int:
    """An offset before the window opens, found without reading a long session's past."""
    step = _FIRST_STEP
    while step < size:
        file.seek(size - step)
        found = re.search(rb'"timestamp": ?"([^"]{19,40})"', file.read(2**16))
        if found and 0 < seconds(found[1].decode(errors="replace")) < since:
            return size - step
        step *= 2
    return 0


def described(replies: list[Reply]) -> Iterator[Mark]:
    for before, reply in zip([None, *replies], replies, strict=False):
        text = (
            f"input {reply.input:,}; cache write {reply.write_5m:,} (5m), {reply.write_1h:,} (1h); "
            f"cache read {reply.read:,}; output {reply.output:,}"
        )
        written = reply.write_5m + reply.write_1h
        if written > 5000 and reply.read < 0.3 * (reply.input + written + reply.read):
            text += f"; cache thrash: {_cause(before, reply)}"
        yield Mark(reply.at, text, reply.weight)


def _cause(before: Reply | None, reply: Reply) -> str:
    if before is None:
        return "cold start"
    if before.model != reply.model:
        return "model switch"
    if reply.at - before.at > (3600 if before.write_1h else 300):
        return "cache expiry"
    return reply.after or "large input"
