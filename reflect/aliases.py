"""The projects that this machine has met, each with every name that a note may call it by."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, count
from typing import Any, NamedTuple

from reflect.home import Home
from reflect.scope import EVERYWHERE, Here, Scope


class Sighting(NamedTuple):
    """A main checkout or a plain folder, as it was found."""

    folder: str
    remotes: list[str]
    clone: str = ""
    root: str = ""
    suggested: str = ""  # by its `.reflect.toml`


class StoredProject(NamedTuple):
    id: str
    label: str  # the name that the person chose, if any
    names: list[str]  # the latest first
    sightings: list[Sighting]  # the latest of each checkout

    @classmethod
    def from_json(cls, row: list[Any]) -> "StoredProject":
        return cls(row[0], row[1], row[2], [Sighting(*seen) for seen in row[3]])

    @property
    def name(self) -> str:
        """A remote that is a bare folder on this disk says less than the checkout's own path."""
        bare = {url for seen in self.sightings for url in seen.remotes if url.startswith("/")}
        bare -= {seen.folder for seen in self.sightings}
        return self.label or min(self.names, key=bare.__contains__)


class Projects:
    """No two hold one name."""

    def __init__(self, stored: Iterable[StoredProject] = ()) -> None:
        self.all = list(stored)
        self.by_name = {name: project for project in self.all for name in project.names}

    @classmethod
    def load(cls, home: Home) -> "Projects":
        """As last published. Until the file is rebuilt, a project goes by its present names."""
        with suppress(OSError, ValueError):
            return cls(map(StoredProject.from_json, json.loads(home.projects.read_bytes())))
        return cls()

    @property
    def sightings(self) -> list[Sighting]:
        return [seen for project in self.all for seen in project.sightings]

    def holding(self, names: Iterable[str]) -> list[StoredProject]:
        return [self.by_name[name] for name in names if name in self.by_name]

    def owners(self, seen: Sighting, moved_from: str = "") -> list[StoredProject]:
        """The projects that it belongs to. More than one, and it has shown them to be the same."""
        return [
            project
            for project in self.all
            if any(name in project.names for name in seen.remotes)
            or (seen.folder in project.names and not project.sightings)  # joined by name alone
            or any(_is_same_place(old, seen, moved_from) for old in project.sightings)
        ]

    def names_of(self, seen: Sighting, moved_from: str = "") -> list[str]:
        """First the name for new notes, which is the one that other machines know it by."""
        held = [name for project in self.owners(seen, moved_from) for name in project.names]
        # Another project may once have lived in this folder.
        paths = chain([seen.folder], (f"{seen.folder} ({number})" for number in count(2)))
        path = next(path for path in paths if path in held or path not in self.by_name)
        granted = seen.suggested in held or self._is_unclaimed(seen.suggested, held)
        return list(dict.fromkeys([*[seen.suggested] * granted, *seen.remotes, path, *held]))

    def with_short_names(self, names: list[str]) -> list[str]:
        """A note may say `shop` for `example.com/acme/shop`, unless a project is called that."""
        shorts = map(short_name, [name for name in names if name[0] != "/"] or names)
        return list(dict.fromkeys([*names, *(name for name in shorts if name not in self.by_name)]))

    def here_in(self, scope: Scope) -> Here:
        """What `here` is for someone who works within this scope."""
        if scope == EVERYWHERE:
            return Here()
        names = known.names if (known := self.by_name.get(scope.project)) else [scope.project]
        return Here(scope._replace(project=name) for name in self.with_short_names(names))

    def labelled(self, scope: Scope) -> Scope:
        """As it is shown, whichever name it used."""
        known = self.by_name.get(scope.project)
        return scope._replace(project=known.name) if known else scope

    def are_same(self, one: Scope, other: Scope) -> bool:
        return self.labelled(one) == self.labelled(other)

    def _is_unclaimed(self, name: str, own: list[str]) -> bool:
        if not (name and is_plain_name(name)):
            return False
        others = (other for other in self.by_name if other not in own)
        return all(name not in (other, short_name(other)) for other in others)


def is_plain_name(name: str) -> bool:
    """Neither a remote nor a path, which may be that of a project not yet met here."""
    return bool(re.fullmatch(r"\w[\w .@+-]*|[\w@-]+(/[\w .@+-]+)+", name))


def short_name(name: str) -> str:
    return name.rpartition("/")[2].lower()


def _is_same_place(old: Sighting, seen: Sighting, moved_from: str) -> bool:
    """A folder that held a clone of some remote may be used again for another."""
    if seen.clone and old.clone == seen.clone:
        return True
    return old.folder in (seen.folder, moved_from) and not old.remotes
