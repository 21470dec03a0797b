"""Hermes keeps every session in one database. `.../state.db#SESSION` names one as a transcript.

Its offsets are message ids.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from reflect.harnesses import folder_of
from reflect.harnesses.authorship import own_words
from reflect.harnesses.databases import rows_of
from reflect.harnesses.hermes import DATABASE, outcome_of, typed_in
from reflect.harnesses.neutral import Turn, call_text, texts_in, time_of
from reflect.home import Home
from reflect.records import Record, parsed, records_at, text_at

SESSION = r"(.*state\.db)#(.*)"
# What a tool answers after `/deny REASON`.
_REFUSED = r'(?s)BLOCKED: [\w ]{1,60} by user\. Reason given by the user: "(.*)"\. The user has NOT'
_BLOCKS = "\0json:"  # marks content that is a list of blocks


def sessions(database: Path, session: str | None = None) -> Iterator[tuple[Path, int, float]]:
    """Each session that a person held: its path, and the id and time of its last message."""
    query = f"""
        SELECT session_id, max(messages.id) AS last, max(timestamp) AS at
        FROM messages JOIN sessions ON sessions.id = session_id
        WHERE source NOT IN ('subagent', 'cron') {"" if session is None else "AND session_id = ?"}
        GROUP BY session_id
    """
    for row in rows_of(database, query, *([] if session is None else [session])):
        yield Path(f"{database}#{row['session_id']}"), row["last"], row["at"]


def read_records(database: Path, session: str, offset: int = 0) -> Iterator[tuple[Record, int]]:
    about = next(rows_of(database, "SELECT * FROM sessions WHERE id = ?", session), {})
    # Compaction stores the messages that it keeps a second time.
    query = """
        SELECT min(id) AS first, session_id, role, content, tool_calls, timestamp FROM messages
        WHERE session_id = ? GROUP BY timestamp, role, content, tool_calls
        HAVING first > ? ORDER BY first
    """
    for row in rows_of(database, query, session, offset):
        with suppress(ValueError, TypeError):
            if str(row["content"]).startswith(_BLOCKS):
                row["content"] = json.loads(row["content"].removeprefix(_BLOCKS))
            row["tool_calls"] = json.loads(row["tool_calls"])
        yield row | {"cwd": about.get("cwd")}, row["first"]


def files_in(home: Home) -> Iterable[Path]:
    return [folder_of(home, "hermes") / DATABASE]


def owns(record: Record) -> bool:
    return record.get("role") in ("user", "assistant", "tool") and "session_id" in record


def read_turns(records: Iterable[tuple[Record, int]]) -> Iterator[Turn]:
    for message, end in records:
        session, cwd = (text_at(message, key) for key in ("session_id", "cwd"))
        blank = Turn("person", "", end, time_of(message.get("timestamp")), session, cwd)
        yield from (turn for turn in _turns(message, blank) if turn.text)


def _turns(message: Record, turn: Turn) -> Iterator[Turn]:
    # Never `api_content`, which also holds what hooks injected.
    content = message.get("content")
    if message.get("role") == "user":
        yield turn._replace(text=typed_in(content))
    elif message.get("role") == "assistant":
        yield turn._replace(role="assistant", text="\n".join(texts_in(content)))
        for call in records_at(message, "tool_calls"):
            name, given = (text_at(call, "function", key) for key in ("name", "arguments"))
            yield turn._replace(role="tool_call", text=call_text(name, given))
    elif message.get("role") == "tool":
        yield _result(content, turn)


def _result(content: object, turn: Turn) -> Turn:
    if refused := re.match(_REFUSED, text_at(parsed(content), "error")):
        return turn._replace(role="refusal", text=own_words(refused[1]))
    output, failed = outcome_of(content)
    return turn._replace(role="tool_error" if failed else "tool_result", text=output)
