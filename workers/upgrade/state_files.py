"""Import the records that another program wrote to a ledger, before we write over it."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from reflect.errors import BadInput
from reflect.events.database import transaction
from reflect.events.envelope import Draft
from reflect.events.types.errors import ErrorsImported
from reflect.events.types.fleet import FleetEntryImported
from reflect.events.types.ingest import IngestLogImported
from reflect.events.types.issues import IssueImported
from reflect.events.types.ledgers import CostImported, ImportedLine, MetricImported
from reflect.events.types.model_calls import QuotaObserved
from reflect.files import digest, locked, private_folder, read_if_present, write_atomic
from reflect.harnesses.neutral import record_at
from reflect.notes.lesson import masked
from reflect.projections import error_sink, fleet, ingested, issues, journal
from reflect.projections.file_marks import has_news, last_look, look, mark
from reflect.secrets import mask
from reflect.text import decode
from reflect.workers.upgrade import due

if TYPE_CHECKING:
    from reflect.workers.memory import Memory

BACKUPS = "backup-0.3"

_BATCH = 500


def take_in(memory: "Memory", paths: Iterable[Path]) -> Counter[str]:
    """Import what is new in these files; count the records by kind."""
    counts: Counter[str] = Counter()
    for path in paths:
        if has_news(memory.log, path):
            with locked(memory.home.lock("publish")):
                # The news may have been a write of our own, which is marked by now.
                if has_news(memory.log, path):
                    kind, read = _READERS[path.name]
                    counts[kind] += take_in_file(memory, path, read)
    return +counts


def take_in_file(
    memory: "Memory", path: Path, read: Callable[["Memory", Path], Iterator[Draft]]
) -> int:
    """The events and the file's mark are committed together, so an interruption costs nothing."""
    memory.catch_up()
    try:
        with transaction(memory.log.db):
            seen = look(path)
            if not last_look(memory.log, path):
                back_up(memory, path)
            records = _append_all(memory, path, read(memory, path))
            mark(memory.log, path, seen)
    except OSError as error:
        memory.warn(f"{path} is left alone, as it cannot be imported: {error.strerror}")
        return 0
    memory.catch_up()
    return records


def _append_all(memory: "Memory", path: Path, drafts: Iterator[Draft]) -> int:
    records = 0
    try:
        while batch := list(islice(drafts, _BATCH)):
            records += sum(len(new.data.get("records", [1])) for new in memory.log.append(batch))
    except (BadInput, ValueError, RecursionError) as fault:
        memory.warn(f"{path}: {fault}; a copy is kept as {back_up(memory, path)}")
    return records


def back_up(memory: "Memory", path: Path) -> Path:
    """Copy a file to the backup folder, never over an earlier and different copy."""
    content = path.read_bytes()
    copy = private_folder(memory.home.state / BACKUPS) / path.name
    if read_if_present(copy) not in (None, content):
        copy = copy.with_name(f"{path.name}.{digest(content)[:8]}")
    write_atomic(copy, content, mode=0o600)
    return copy


def stable_id(*parts: object) -> str:
    """The same event id for the same import, so that repeating one adds nothing."""
    return digest(json.dumps(parts).encode())[:32]


def _errors(memory: "Memory", path: Path) -> Iterator[Draft]:
    ours = error_sink.ErrorSink(memory.state).records()
    theirs = masked(error_sink.parse(path.read_bytes()))
    # Records with one id are told apart by their order, so they are imported together.
    changed = {record["id"] for record in theirs if record not in ours}
    if records := [record for record in theirs if record["id"] in changed]:
        yield memory.draft(ErrorsImported(records=records))


def _fleet(memory: "Memory", path: Path) -> Iterator[Draft]:
    ours = fleet.tallies(memory.state)
    for hash, entry in _member(path, "entries", dict).items():
        try:
            theirs = FleetEntryImported(**entry | {"hash": hash})
        except (TypeError, ValidationError):
            memory.warn(f"{path}: entry {hash} is unreadable; see {back_up(memory, path)}")
            continue
        if hash not in ours or theirs.count > ours[hash].times:
            yield memory.draft(theirs)


def _issues(memory: "Memory", path: Path) -> Iterator[Draft]:
    ours = issues.filed(memory.state)
    for record in _member(path, "filed_issues", list):
        if isinstance(record, dict) and record not in ours:
            yield memory.draft(IssueImported(record=record))


def _ingest_log(memory: "Memory", path: Path) -> Iterator[Draft]:
    if (text := mask(decode(path.read_bytes()))) != ingested.log_text(memory.notes.db):
        yield memory.draft(IngestLogImported(text=text))


def _quota(memory: "Memory", path: Path) -> Iterator[Draft]:
    content = _loaded(path)
    for window in content if isinstance(content, dict) else ():
        snapshot = record_at(content, window)
        if 0 < (seconds := journal.number(snapshot, "observed_at") or 0) < 1e10:
            observed = QuotaObserved(window=window, snapshot=snapshot)
            at, id = datetime.fromtimestamp(seconds, UTC), stable_id(window, snapshot)
            yield observed.draft(at=at, kb=memory.home.kb, id=id)


def _loaded(path: Path) -> object:
    try:
        return json.loads(decode(path.read_bytes()).strip() or "{}", parse_constant=str)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"not valid JSON: {error}") from None


def _member(path: Path, key: str, kind: type) -> Any:
    content = _loaded(path)
    if not isinstance(content, dict) or not isinstance(member := content.get(key, kind()), kind):
        raise BadInput(f"it has no `{key}`")
    return member


def _metrics(memory: "Memory", path: Path) -> Iterator[Draft]:
    for new in _lines(memory, path, MetricImported):
        # A knowledge base that was moved has a new id, and must not lose its lines to the old.
        if (known := memory.log.find(new.id)) and known[0].kb != memory.kb:
            yield new._replace(id=stable_id(new.id, memory.kb))
        else:
            yield new


def _costs(memory: "Memory", path: Path) -> Iterator[Draft]:
    return _lines(memory, path, CostImported)


def _lines(memory: "Memory", path: Path, kind: type[ImportedLine]) -> Iterator[Draft]:
    """A line of ours names its event. Any other is known by its text and its count so far."""
    start = _unchanged_bytes(memory, path)
    met: Counter[str] = Counter()
    for record in journal.in_file(path, start):
        record |= {key: mask(str(record[key])) for key in ("query", "error") if record.get(key)}
        if not isinstance(id := record.get(journal.OWN_MARK), str):
            text = stable_id(kind.TYPE, record)
            met[text] += 1
            while start and memory.log.find(stable_id(text, met[text])):
                met[text] += 1  # its twins lie before `start`
            id = stable_id(text, met[text])
        with suppress(ValueError):  # too deep to store, so as good as a broken line
            yield memory.draft(kind(record=record), id=id)


def _unchanged_bytes(memory: "Memory", path: Path) -> int:
    """Where to resume in a file that has only been appended to; else 0."""
    if not (before := last_look(memory.log, path).split()):
        return 0
    size, status = int(before[0]), path.stat()
    if not 0 < size < status.st_size or int(before[1]) != status.st_ino:
        return 0
    with path.open("rb") as file:
        file.seek(size - 1)
        return size if file.read(1) == b"\n" else 0


_READERS = {
    due.ERRORS: ("error", _errors),
    due.METRICS: ("metric", _metrics),
    due.COSTS: ("cost record", _costs),
    due.OLD_COSTS: ("cost record", _costs),
    due.FLEET: ("fleet record", _fleet),
    due.INGEST_LOG: ("ingest log", _ingest_log),
    due.QUOTA: ("quota window", _quota),
    due.ISSUES: ("filed issue", _issues),
}
