"""Follow a session's tool calls for failures and their fixes, loops, test results and todos."""

import json
import re
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from reflect.harnesses.neutral import Tool
from reflect.signals.runners import find_outcome
from reflect.text import head_and_tail, one_line

LAPSE_SECONDS = 6 * 3600

_EXAMINED = 40_000
_QUOTED = 300
_MOST_FAILURES = 10
_MOST_TODOS = 100
_MOST_FILES = 30
# These only show what is there: an old test log is no test run, and finding a file is no fix.
_VIEWERS = ("cat", "head", "tail", "less", "grep", "rg", "ls", "find", "sed", "which", "git")


class Finding(NamedTuple):
    kind: str  # the signal's type, after `signal.`
    data: dict[str, Any]
    id: str | None = None  # to give the event, so that a later finding can name it
    cause: str | None = None


def subject_of(tool: Tool) -> str:
    """What a call was about, masked and short."""
    return _quoted(tool.command or " ".join(tool.paths) or _as_json(tool.input))


class Activity:
    """`state` is JSON that the caller keeps between calls. It holds only masked text."""

    def __init__(self, state: dict[str, Any], now: float) -> None:
        if now - state.get("at", now) > LAPSE_SECONDS:
            state.clear()
        state["at"] = now
        self.state, self.now = state, now

    def follow(self, tool: Tool, agent: str, id: str) -> list[Finding]:
        """`id` is a fresh event id, for the failure if this call is one."""
        return [
            *self._failures(tool, id),
            *self._loops(tool, agent),
            *self._tests(tool),
            *self._todos(tool),
        ]

    def _failures(self, tool: Tool, id: str) -> Iterator[Finding]:
        failures = self.state.get("failures", [])
        if not tool.failed and not any(failure["tool"] == tool.name for failure in failures):
            return
        call = {"tool": tool.name, "input": subject_of(tool)}
        if tool.failed:
            failure = call | {"error": _quoted(tool.output)}
            others = [old for old in failures if old | call != old]
            self.state["failures"] = [*others, failure | {"id": id}][-_MOST_FAILURES:]
            yield Finding("tool_failure", failure, id)
        elif fixed := [old for old in failures if _mends(tool, call["input"], old)]:
            self.state["failures"] = [old for old in failures if old not in fixed]
            before = {"failed_input": fixed[-1]["input"], "error": fixed[-1]["error"]}
            yield Finding("tool_fix", call | before, cause=fixed[-1]["id"])

    def _loops(self, tool: Tool, agent: str) -> Iterator[Finding]:
        if tool.kind == "todo":
            return
        call = f"{tool.name} {tool.command or _as_json(tool.input)}".encode(errors="replace")
        # Subagents work at the same time, each in its own sequence.
        recent = self.state.setdefault("calls", {}).setdefault(agent[:100], [])
        recent[:] = [*recent[-4:], zlib.crc32(call)]
        if (pattern := _loop(recent)) and pattern != _loop(recent[:-1]):
            data = {"tool": tool.name, "input": subject_of(tool), "pattern": pattern}
            yield Finding("tool_loop", data)

    def _tests(self, tool: Tool) -> Iterator[Finding]:
        if tool.kind != "shell" or _only_views(tool.command):
            return
        if not (outcome := find_outcome(head_and_tail(tool.output, _EXAMINED))):
            return
        runs = self.state.setdefault("failing_runs", {})
        before = runs.get(outcome.runner)
        runs[outcome.runner] = (before or 0) + 1 if outcome.failed else 0
        data = outcome._asdict() | {"command": subject_of(tool)}
        if outcome.failed and not before:
            yield Finding("tests_failing" if before is None else "tests_regressed", data)
        elif before and not outcome.failed:
            yield Finding("tests_fixed", data | {"failing_runs": before})

    def _todos(self, tool: Tool) -> Iterator[Finding]:
        unfinished = self.state.setdefault("todos", {})
        if tool.kind == "edit" and not tool.failed and unfinished:
            edited = [_quoted(path) for path in tool.paths[:_MOST_FILES]]
            for todo in unfinished.values():
                todo["files"] = list(dict.fromkeys([*todo["files"], *edited]))[:_MOST_FILES]
        for text, done in () if tool.failed else tool.todos[:_MOST_TODOS]:
            task = _quoted(text)
            if not done and task and len(unfinished) < _MOST_TODOS:
                unfinished.setdefault(task, {"since": self.now, "files": []})
            elif done and (todo := unfinished.pop(task, None)):
                seconds = round(self.now - todo["since"])
                yield Finding(
                    "todo_done", {"task": task, "seconds": seconds, "files": todo["files"]}
                )


def _loop(calls: list[int]) -> str:
    if len(calls) >= 3 and len({*calls[-3:]}) == 1:
        return "repeat"
    return "alternation" if len(calls) >= 4 and calls[-4:-2] == calls[-2:] else ""


def _mends(tool: Tool, subject: str, failure: dict[str, str]) -> bool:
    """The same call, or a command with words added, with one changed, or by another program."""
    if tool.name != failure["tool"] or tool.kind != "shell" or subject == failure["input"]:
        return tool.name == failure["tool"] and subject == failure["input"]
    failed, passed = failure["input"].split(), subject.split()
    dropped = [word for word in failed if word not in passed]
    if not dropped:
        return bool(failed)
    swapped = len(dropped) == 1 and len(failed) > (1 if dropped == failed[:1] else 2)
    return swapped and not _only_views(subject)


def _only_views(command: str) -> bool:
    steps = (step.split() for step in re.split(r"&&|[;\n]", command[:2000]))
    return all(step[0] in (*_VIEWERS, "cd") for step in steps if step)


def _as_json(value: object) -> str:
    return json.dumps(value, sort_keys=True, ensure_ascii=False) if value else ""


def _quoted(text: str) -> str:
    from reflect.secrets import mask  # an uneventful call never needs it

    return one_line(mask(text, _QUOTED))
