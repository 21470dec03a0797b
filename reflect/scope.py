"""Whether a note is live, and whether it applies here: asked in Python or in SQL, answered once."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple, Protocol

from reflect.clock import stamp

# Conditions on a row of `notes` or `search_notes`. `bindings` gives their parameters.
LIVE = "(retired = '' AND coalesce(expires > :now, true))"
APPLIES = "(only_in = '' OR only_in IN (SELECT value FROM json_each(:here)))"
# The few notes that may fail either. `search_notes` has an index of them, in these very words.
LIMITED = "(retired != '' OR expires NOT NULL OR only_in != '')"

_UNDER = "//"  # no project's name holds it
_ON = "\t"  # nor does a branch's


class Scope(NamedTuple):
    """Where a note holds: everywhere, in a project, or in a folder or on a branch of one."""

    project: str = ""  # any of its names
    folder: str = ""  # from the project's top
    branch: str = ""

    @classmethod
    def from_key(cls, key: str) -> "Scope":
        place, _, branch = key.partition(_ON)
        project, _, folder = place.partition(_UNDER)
        return cls(project, folder, branch)

    @property
    def key(self) -> str:
        """As the column `only_in` holds it."""
        place = f"{self.project}{_UNDER}{self.folder}" if self.folder else self.project
        return f"{place}{_ON}{self.branch}" if self.branch else place

    @property
    def fields(self) -> dict[str, object]:
        """As frontmatter holds it. A lesson from an unknown place waits in review."""
        return {
            "scope": "project" if self.project else "global",
            "project": self.project or None,
            "only_under": self.folder or None,
            "only_on": self.branch or None,
        } | ({"quarantine": True} if self == UNKNOWN else {})

    def __str__(self) -> str:
        if self == UNKNOWN:
            return "an unknown place"
        place = f"{self.folder}/ of {self.project}" if self.folder else self.project or "everywhere"
        return f"{place} on branch {self.branch}" if self.branch else place


EVERYWHERE = Scope()
UNKNOWN = Scope("(unknown)")  # no folder resolves to it, so its notes apply nowhere


class Here(tuple[Scope, ...]):
    """Where the person is, under every name that the place has. Empty if that is unknown."""

    @classmethod
    def from_json(cls, places: Iterable[Sequence[str]]) -> "Here":
        return cls(Scope(*place) for place in places)

    @property
    def projects(self) -> list[str]:
        return [place.project for place in self]

    @property
    def keys(self) -> list[str]:
        """Of every scope that reaches here, but for `EVERYWHERE`."""
        return [
            Scope(project, "/".join(folder.split("/")[:depth]), on).key
            for project, folder, branch in self
            for on in dict.fromkeys(("", branch))
            for depth in range(folder.count("/") + 1 + bool(folder))
        ]

    def is_in(self, scope: Scope) -> bool:
        return scope == EVERYWHERE or scope.key in self.keys


NOWHERE = Here()


class Scoped(Protocol):
    @property
    def scope(self) -> Scope: ...

    def status(self, now: datetime) -> str: ...


def status_of(retired: str, expires: str | None, now: datetime) -> str:
    """`live`, or why the note is never injected."""
    return retired or ("expired" if expires and expires <= stamp(now) else "live")


def why_not(note: Scoped, here: Here, now: datetime, *, tolerated: str = "live") -> str:
    """What keeps the note from being injected here now, or "". `LIVE AND APPLIES`, in Python."""
    if (status := note.status(now)) not in ("live", tolerated):
        return f"it is {status}"
    return "" if here.is_in(note.scope) else f"it is only for {note.scope}"


def bindings(here: Here, now: datetime) -> dict[str, object]:
    return {"here": json.dumps(here.keys), "now": stamp(now)}
