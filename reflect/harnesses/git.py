"""git's `post-commit` hook, which has no payload and takes no reply."""

from pathlib import Path

from reflect.harnesses.neutral import Kind, Moment, Reply
from reflect.home import Home
from reflect.records import Record, text_at

EVENTS: dict[str, Kind] = {"post-commit": "commit"}

# Set in the shell of an agent that commits, so that its commit is recorded once.
_SESSION_VARIABLES = (
    "CLAUDE_SESSION_ID",
    "REFLECT_SESSION_ID",
    "CLAUDE_CODE_SESSION_ID",
    "CODEX_THREAD_ID",
    "COPILOT_AGENT_SESSION_ID",
    "HERMES_SESSION_ID",
)


def read_payload(event: str, payload: Record) -> Moment | None:
    if event not in EVENTS:
        return None
    cwd = text_at(payload, "cwd") or str(Path.cwd())
    return Moment(EVENTS[event], "git", event, text_at(payload, "session_id"), cwd, injects=False)


def complete(home: Home, moment: Moment) -> Moment:
    sessions = (moment.session, *map(home.env.get, _SESSION_VARIABLES))
    return moment._replace(session=next(filter(None, sessions), ""))


def write_reply(moment: Moment, reply: Reply) -> str:
    return ""
