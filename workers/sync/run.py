"""Sync as a command and as a job. The driver is loaded only once a server is named."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, NamedTuple

from reflect.errors import ReflectError, Unavailable
from reflect.files import locked
from reflect.home import Home
from reflect.redaction import Redact
from reflect.text import counted
from reflect.workers.memory import Memory
from reflect.workers.notes.embedding import Progress
from reflect.workers.sync.bookmark import Bookmark
from reflect.workers.sync.border import Outgoing, unsent, verdicts
from reflect.workers.sync.target import target_of, why_off
from reflect.workers.team import run as team
from reflect.workers.team.git import is_set_up

if TYPE_CHECKING:
    from reflect.workers.sync.exchange import Exchange


class Held(NamedTuple):
    id: str
    reason: str


class Synced(NamedTuple):
    pulled: int
    pushed: int
    refused: int
    withdrawn: int
    vectors_pulled: int
    vectors_pushed: int
    held: list[Held]

    def summary(self) -> str:
        extras = {
            f"withdrew {counted(self.withdrawn, 'personal note')}": self.withdrawn,
            f"pulled {counted(self.vectors_pulled, 'vector')}": self.vectors_pulled,
            f"pushed {counted(self.vectors_pushed, 'vector')}": self.vectors_pushed,
            f"kept {counted(len(self.held), 'note')} here": self.held,
        }
        events = f"Pulled {counted(self.pulled, 'event')}, pushed {self.pushed:,}"
        return "; ".join([events, *(text for text, any in extras.items() if any)]) + "."


class Status(NamedTuple):
    server: str
    workspace: str
    origin: str
    last_sync: str | None
    to_push: int
    held: list[Held]
    reachable: bool = False
    problem: str | None = None
    to_pull: int | None = None
    row_level_security: bool | None = None  # False for a superuser


def job(memory: Memory) -> str:
    """Sync with whichever of the workspace and the team are set up. One failing stops neither."""

    steps: list[Callable[[], str]] = []
    if not why_off(memory.home):
        steps.append(lambda: sync(memory, scan=False).summary())  # the reindex job scans
    if is_set_up(memory.home):
        steps.append(lambda: team.job(memory))
    done, failures = [], []
    for step in steps:
        try:
            done.append(step())
        except ReflectError as error:
            failures.append(str(error))
    if failures:
        raise Unavailable("; ".join(failures))
    return " ".join(done) or "Nothing is set up to sync with."


def sync(memory: Memory, progress: Progress = lambda *_: None, *, scan: bool = True) -> Synced:
    with _exchange(memory) as exchange:
        return Synced(
            **asdict(exchange.run(progress, scan=scan)), held=_held(memory, exchange.bookmark)
        )


def receive(memory: Memory) -> None:
    """Pull, and send no note: before an erasure, so that it covers what others wrote."""
    with _exchange(memory) as exchange:
        exchange.receive()


def finish_erasure(memory: Memory, redact: Redact) -> int:
    """Sync, and return the number of the server's events that still hold the text."""
    with _exchange(memory) as exchange:
        from reflect.workers.sync.erasing import still_holding

        exchange.run(lambda *_: None)
        return still_holding(exchange.shared, redact)


@contextmanager
def _exchange(memory: Memory) -> Iterator["Exchange"]:
    target = target_of(memory.home)
    from reflect.workers.sync.exchange import Exchange
    from reflect.workers.sync.server import connect

    with locked(memory.home.lock("sync")), connect(target) as server:
        yield Exchange(memory, server)


def status(memory: Memory) -> Status:
    """What the next sync would do. It sends nothing, and an outage is an answer."""
    target = target_of(memory.home)
    from reflect.workers.sync.server import address, connect
    from reflect.workers.sync.shared_log import SharedLog

    memory.refresh()
    bookmark = Bookmark.load(memory.log, target.workspace)
    waiting = verdicts(memory, list(unsent(memory, bookmark.pushed)))
    known = Status(
        server=address(target),
        workspace=str(target.workspace),
        origin=memory.log.origin,
        last_sync=bookmark.synced_at,
        to_push=sum(isinstance(verdict, Outgoing) for _, verdict in waiting),
        held=_held(memory, bookmark),
    )
    try:
        with connect(target) as server:
            shared = SharedLog(server)
            read = bookmark.pulled if shared.continues(*bookmark.tip) else 0
            return known._replace(
                reachable=True,
                to_pull=shared.tip()[0] - read,
                row_level_security=not server.is_exempt(),
            )
    except Unavailable as error:
        return known._replace(problem=str(error))


def grant(home: Home, role: str) -> None:
    target = target_of(home)
    from reflect.workers.sync import schema
    from reflect.workers.sync.server import connect

    with connect(target) as server:
        schema.grant(server.db, role, target.workspace)


def _held(memory: Memory, bookmark: Bookmark) -> list[Held]:
    holds = ((memory.notes.get(key), hold.reason) for key, hold in bookmark.held.items())
    return sorted(Held(note.id, why) for note, why in holds if note and note.place != "removed")
