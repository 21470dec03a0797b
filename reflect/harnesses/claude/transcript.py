"""Claude Code's transcripts."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from reflect.harnesses import folder_of
from reflect.harnesses.authorship import own_words, without_blocks
from reflect.harnesses.claude import HEADLESS, own_answers
from reflect.harnesses.neutral import Turn, call_text, texts_in
from reflect.home import Home
from reflect.records import Record, record_at, records_at, text_at

_REFUSED = "The user doesn't want to proceed with this tool use."


def files_in(home: Home) -> Iterable[Path]:
    """Older versions keep subagents beside the sessions."""
    paths = folder_of(home, "claude").glob("projects/*/*.jsonl")
    return (path for path in paths if not path.name.startswith("agent-"))


def owns(record: Record) -> bool:
    return record.get("type") in ("user", "assistant") and "message" in record


def read_turns(records: Iterable[tuple[Record, int]]) -> Iterator[Turn]:
    for record, end in records:
        if record.get("isSidechain") or record.get("isMeta") or record.get("isCompactSummary"):
            continue
        at, session, cwd = (text_at(record, key) for key in ("timestamp", "sessionId", "cwd"))
        scripted = record.get("entrypoint") == HEADLESS
        blank = Turn("person", "", end, at, session, cwd, scripted)
        yield from (turn for turn in _turns(record, blank) if turn.text)


def _turns(record: Record, turn: Turn) -> Iterator[Turn]:
    blocks = records_at(record, "message", "content")
    if record.get("type") == "user":
        results = [block for block in blocks if block.get("type") == "tool_result"]
        yield from (_result(record, block, turn) for block in results)
        if not results and _is_human(record):
            yield turn._replace(text=_typed_in(record_at(record, "message").get("content")))
    elif record.get("type") == "assistant" and not record.get("isApiErrorMessage"):
        for block in blocks:
            if block.get("type") == "tool_use":
                call = call_text(text_at(block, "name"), block.get("input"))
                yield turn._replace(role="tool_call", text=call)
            else:
                yield turn._replace(role="assistant", text=text_at(block, "text"))
    elif text_at(record, "attachment", "type") == "queued_command":
        queued = record_at(record, "attachment")
        if _is_human(queued) and text_at(queued, "commandMode") in ("", "prompt"):
            yield turn._replace(text=_typed_in(queued.get("prompt")))


def _is_human(record: Record) -> bool:
    return text_at(record, "origin", "kind") in ("", "human")


def _result(record: Record, block: Record, turn: Turn) -> Turn:
    text = "\n".join(texts_in(block.get("content")))
    if answers := own_answers(record_at(record, "toolUseResult")):
        return turn._replace(text=answers)
    if not block.get("is_error"):
        return turn._replace(role="tool_result", text=without_blocks(text))
    # A tool's own output may quote the marker; only the client's refusal opens with this sentence.
    said = text.partition("the user said:\n")[2] if text.startswith(_REFUSED) else ""
    if feedback := text_at(record, "userFeedback") or said:
        return turn._replace(role="refusal", text=without_blocks(feedback))
    return turn._replace(role="tool_error", text=without_blocks(text))


def _typed_in(content: object) -> str:
    return "\n".join(filter(None, map(own_words, texts_in(content))))
