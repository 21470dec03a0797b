"""How commands get at the memory: to change it, or only to read it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from reflect.cli.output import tell, warn
from reflect.cli.progress import Bars
from reflect.errors import BadInput, Unavailable
from reflect.home import Home
from reflect.progress import Tell
from reflect.project import Project, find_project
from reflect.projections.catalog import Catalog, reading
from reflect.workers.freshness import freshen

if TYPE_CHECKING:
    from reflect.workers.store import Memory

_PATIENCE = 2  # seconds of work before its progress is shown


@contextmanager
def writable(home: Home, tell: Tell = tell) -> Iterator["Memory"]:
    from reflect.workers.open import open_memory  # readers should not pay for pydantic

    if home.is_read_only:
        raise Unavailable(
            f"{home.state} is read-only here; run this outside any sandbox, as its owner"
        )
    with Bars(_PATIENCE) as bars, open_memory(home, warn=warn, tell=tell, progress=bars) as memory:
        yield memory


def reporting(home: Home) -> AbstractContextManager["Memory"]:
    """For a command that only reports, and so must answer where it cannot write."""
    from reflect.workers.open import open_copy

    return open_copy(home, warn) if home.is_read_only else writable(home)


def writable_unless(dry_run: bool, home: Home) -> AbstractContextManager["Memory"]:
    return reporting(home) if dry_run else writable(home)


@contextmanager
def readable(home: Home) -> Iterator[Catalog]:
    catch_up(home)
    with reading(home) as notes:
        yield notes


def catch_up(home: Home) -> None:
    """Take in hand edits before reading."""
    with Bars(_PATIENCE) as bars:
        freshen(home, warn, tell, bars)


def embed(home: Home, *, fetch: bool = False) -> None:
    """Give new passages their vectors. Only a command that may fetch explains a missing model."""
    from reflect.workers.notes.embedding import embed_missing

    with Bars() as bars:
        obstacle = embed_missing(home, fetch=fetch, progress=partial(bars, "Embedding"))
    if obstacle and fetch:
        warn(obstacle)


def required_project(home: Home) -> Project:
    if project := find_project(home, Path.cwd()):
        return project
    raise BadInput("this folder is gone, so its project is unknown; change to one that exists")


def split(names: str | None) -> tuple[str, ...]:
    """The items of a comma list."""
    return tuple(filter(None, map(str.strip, (names or "").split(","))))
