"""Both generations of Codex's transcripts."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from reflect.harnesses import folder_of
from reflect.harnesses.authorship import own_words
from reflect.harnesses.long_lines import next_line
from reflect.harnesses.neutral import Turn, call_text, shell_failed, texts_in
from reflect.home import Home
from reflect.records import Record, parsed, record_at, text_at

# The older generation's events, by the name of the item that replaced each.
_ITEMS = {
    "user_message": "UserMessage",
    "agent_message": "AgentMessage",
    "exec_command_end": "CommandExecution",
    "patch_apply_end": "FileChange",
}
_HEADLESS = "exec"
_TAIL_BYTES = 2 * 2**20


def files_in(home: Home) -> Iterable[Path]:
    return folder_of(home, "codex").glob("sessions/**/rollout-*.jsonl")


def owns(record: Record) -> bool:
    kinds = ("session_meta", "turn_context", "event_msg", "response_item")
    return record.get("type") in kinds and "payload" in record


def read_turns(records: Iterable[tuple[Record, int]]) -> Iterator[Turn]:
    session, cwd, scripted = "", "", False
    for record, end in records:
        payload = record_at(record, "payload")
        if record.get("type") == "session_meta":
            if "subagent" in (payload.get("thread_source"), *record_at(payload, "source")):
                return  # its prompts are the parent's wording
            session, scripted = text_at(payload, "id"), payload.get("source") == _HEADLESS
        if record.get("type") in ("session_meta", "turn_context"):
            cwd = text_at(payload, "cwd") or cwd
        blank = Turn("person", "", end, text_at(record, "timestamp"), session, cwd, scripted)
        yield from (turn for turn in _turns(*_item(record), blank) if turn.text)


def _item(record: Record) -> tuple[str, Record]:
    """Only `event_msg` lines are read: `response_item` lines repeat them, with injected text."""
    payload = record_at(record, "payload") if record.get("type") == "event_msg" else {}
    if payload.get("type") == "item_completed":
        return text_at(payload, "item", "type"), record_at(payload, "item")
    return _ITEMS.get(text_at(payload, "type"), ""), payload


def _turns(kind: str, item: Record, turn: Turn) -> Iterator[Turn]:
    said = texts_in(item.get("content", item.get("message")))
    if kind == "UserMessage":
        yield turn._replace(text="\n".join(filter(None, map(own_words, said))))
    elif kind == "AgentMessage":
        yield turn._replace(role="assistant", text="\n".join(said))
    elif kind == "CommandExecution":
        command, code = _command_line(item.get("command")), item.get("exit_code")
        yield turn._replace(role="tool_call", text=call_text("Bash", command))
        output = text_at(item, "aggregated_output").strip()
        if shell_failed(command, code):
            yield turn._replace(role="tool_error", text=f"Exit code {code}\n{output}")
        else:
            yield turn._replace(role="tool_result", text=output)
    elif kind == "FileChange":
        paths = list(record_at(item, "changes"))
        yield turn._replace(role="tool_call", text=call_text("apply_patch", paths))
        yield turn._replace(role="tool_error", text=text_at(item, "stderr"))


def _command_line(argv: object) -> str:
    words = list(map(str, argv)) if isinstance(argv, list) else [text_at(argv)]
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else " ".join(words)


def exit_code(payload: Record) -> object:
    """The payload has none, but the transcript already does."""
    call, path = text_at(payload, "tool_use_id"), Path(text_at(payload, "transcript_path"))
    try:
        if not call or not path.is_file():
            return None
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
            lines = file.read().split(b"\n")
    except OSError:
        return None
    wanted = call.encode(errors="replace")
    for line in (line for line in reversed(lines) if wanted in line):
        kind, item = _item(parsed(line.decode(errors="replace")))
        if kind == "CommandExecution" and call in (item.get("id"), item.get("call_id")):
            return item.get("exit_code")
    return None


def opening(path: Path) -> Record:
    """What the first line says of the session; nothing if there is no such file."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return record_at(parsed(next_line(file).decode("utf-8-sig", "replace")), "payload")
    return {}


def is_scripted(path: Path) -> bool:
    return opening(path).get("source") == _HEADLESS
