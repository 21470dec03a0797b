"""Stream any client's transcript as turns, in bounded memory."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from reflect.clock import parse_time
from reflect.errors import BadInput
from reflect.harnesses import NAMES, part_of, transcripts_of
from reflect.harnesses.long_lines import next_line
from reflect.harnesses.neutral import Turn
from reflect.home import Home
from reflect.records import Record
from reflect.settings import capture
from reflect.switch import Pauses


class Extent(NamedTuple):
    end: int  # the offset that follows all that is there now
    modified: datetime


class Stored(NamedTuple):
    """A session in a client's database."""

    client: str
    database: Path
    session: str


def _stored(path: Path, client: str = "") -> Stored | None:
    for name in ([client] if client else NAMES) if "#" in str(path) else ():
        pattern = getattr(transcripts_of(name), "SESSION", None)
        if pattern and (found := re.fullmatch(pattern, str(path))):
            return Stored(name, Path(found[1]), found[2])
    return None


def extent_of(path: Path, client: str = "") -> Extent | None:
    """None if the transcript is gone. Ask this, not the file system: not every one is a file."""
    if stored := _stored(path, client):
        sessions = part_of(stored.client, "transcript").sessions(stored.database, stored.session)
        found = ((last, at) for _, last, at in sessions)
    else:
        stats = [path.stat()] if path.is_file() else []
        found = ((stat.st_size, stat.st_mtime) for stat in stats)
    return next((Extent(end, datetime.fromtimestamp(at, UTC)) for end, at in found), None)


def read_turns(path: Path, offset: int = 0, client: str = "") -> Iterator[Turn]:
    """The turns after `offset`, which is the `end` of a turn read earlier.

    A hook names its `client`, so that no other is imported.
    """
    reader = transcripts_of(client := client or harness_of(path))
    if stored := _stored(path, client):
        rows = part_of(client, "transcript").read_records(stored.database, stored.session, offset)
        return reader.read_turns(rows)
    offset = offset if 0 < offset <= path.stat().st_size else 0
    # The first line may say whose session this is, and in which folder.
    records = chain(islice(read_records(path), 1 if offset else 0), read_records(path, offset))
    turns = (turn for turn in reader.read_turns(records) if turn.end > offset)
    if project_of := getattr(reader, "project_of", None):
        cwd = project_of(path)
        return (turn._replace(cwd=cwd) for turn in turns)
    return turns


def turns_while_on(
    home: Home, path: Path, offset: int = 0, folder: str = "", session: str = "", client: str = ""
) -> Iterator[Turn]:
    """`read_turns`, without what scripts said or reflect was off for. All learning comes by here.

    A turn that does not say where it was typed is taken to be where the one before it was.
    """
    pauses, extent = Pauses(home), extent_of(path, client)
    from_scripts = home.settings[capture.LEARN_FROM_SCRIPTS]
    for turn in read_turns(path, offset, client):
        if turn.scripted and not from_scripts:
            continue
        folder, session = turn.cwd or folder, turn.session or session
        at = parse_time(turn.at) or (extent.modified if extent else datetime.now(UTC))
        if pauses.may_read(folder, at.timestamp(), session):
            yield turn


def harness_of(path: Path) -> str:
    if stored := _stored(path):
        return stored.client
    for record, _ in read_records(path):
        for name in NAMES:
            if transcripts_of(name).owns(record):
                return name
    raise BadInput(f"{path} holds no conversation from {', '.join(NAMES)}; name a transcript")


def read_records(path: Path, offset: int = 0) -> Iterator[tuple[Record, int]]:
    """Each JSON object, with the offset after it. Broken and half-written lines are skipped."""
    with path.open("rb") as file:
        file.seek(offset if offset <= path.stat().st_size else 0)
        while line := next_line(file):
            try:
                record = json.loads(line.decode(errors="replace").removeprefix("\ufeff"))
            except (ValueError, RecursionError):
                continue
            if isinstance(record, dict):
                yield record, file.tell()
