"""Claude Code's format for hook payloads and replies, which Codex has adopted."""

import json
from collections.abc import Callable

from reflect.harnesses.neutral import Kind, Moment, Reply
from reflect.records import Record, text_at

# Context at any other event is dropped or, at Stop, forces more turns.
_INJECTING = (
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "SubagentStart",
)


def moment_in(
    payload: Record, kind: Kind, harness: str, event: str, typed: Callable[[str], str]
) -> Moment:
    """All but the tool. `typed` keeps the person's own words of a prompt."""
    agent = text_at(payload, "agent_id")
    return Moment(
        kind,
        harness,
        event,
        session=text_at(payload, "session_id"),
        cwd=text_at(payload, "cwd"),
        transcript=text_at(payload, "transcript_path"),
        agent=agent,
        source=text_at(payload, "source") or text_at(payload, "trigger"),
        prompt="" if agent else typed(text_at(payload, "prompt")),
        injects=event in _INJECTING,
    )


def write_reply(moment: Moment, reply: Reply) -> str:
    if not moment.injects:
        return ""
    output: Record = {"systemMessage": reply.notice} if reply.notice else {}
    if reply.context:
        specific = {"hookEventName": moment.event, "additionalContext": reply.context}
        output["hookSpecificOutput"] = specific
    return json.dumps(output) if output else ""
