"""Stream any client's transcript as turns, in bounded memory."""

import json
from collections.abc import Iterator
from pathlib import Path

from reflect.errors import BadInput
from reflect.harnesses import NAMES, harness
from reflect.harnesses.neutral import Record, Turn

# A longer line is a tool's output or an image, and parsing it would take several times its size.
MOST_LINE_BYTES = 16 * 2**20


def read_turns(path: Path, offset: int = 0) -> Iterator[Turn]:
    """The turns after `offset`, which is the `end` of a turn read earlier."""
    return harness(harness_of(path)).read_turns(read_records(path, offset))


def harness_of(path: Path) -> str:
    for record, _ in read_records(path):
        for name in NAMES:
            if harness(name).owns(record):
                return name
    raise BadInput(f"{path} holds no conversation from {', '.join(NAMES)}")


def read_records(path: Path, offset: int = 0) -> Iterator[tuple[Record, int]]:
    """Each JSON object, with the offset after it. Broken and half-written lines are skipped."""
    with path.open("rb") as file:
        file.seek(offset if offset <= path.stat().st_size else 0)
        while line := file.readline(MOST_LINE_BYTES):
            if len(line) == MOST_LINE_BYTES and not line.endswith(b"\n"):
                while line and not line.endswith(b"\n"):
                    line = file.readline(2**20)
                continue
            try:
                record = json.loads(line.decode("utf-8-sig", "replace"))
            except (ValueError, RecursionError):
                continue
            if isinstance(record, dict):
                yield record, file.tell()
