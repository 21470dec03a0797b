"""Which project a folder belongs to. A few small reads, as hooks ask at every tool call."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from reflect.aliases import Projects, Sighting, short_name
from reflect.checkout import Checkout, checkout_at, is_submodule
from reflect.errors import BadInput
from reflect.home import Home
from reflect.scope import NOWHERE, Here, Scope
from reflect.settings.lookup import read_toml

OWN_SETTINGS = ".reflect.toml"


class Project(NamedTuple):
    """A repository, or a plain folder."""

    id: str  # what new notes and events call it
    checkout: Path  # the top of this worktree
    main: Path  # the top of the main checkout
    branch: str
    remote: str
    is_repository: bool
    aliases: list[str]  # all that a note may call it
    inherits: Here  # its top, in the projects whose rules it also gets
    news: dict[str, Any] | None  # the data of a `project.seen`, if one is due
    here: Here = NOWHERE

    def here_at(self, path: str | Path) -> Here:
        """`here`, for work on this file or in this folder."""
        path = Path(os.path.realpath(self.checkout / path))
        below = path.parts[len(self.checkout.parts) :] if path.is_relative_to(self.checkout) else ()
        own = (Scope(name, branch=self.branch) for name in self.aliases)
        return Here(
            Scope(name, "/".join(filter(None, (folder, *below))), branch)
            for name, folder, branch in (*own, *self.inherits)
        )


def find_project(home: Home, folder: str | Path) -> Project | None:
    """None if the place is unknown: no folder is given, or it is gone and was never stored."""
    if not Path(folder).is_absolute():
        return None
    start, known = Path(os.path.realpath(folder)), Projects.load(home)
    project = _Finder(known, home.path("~")).project_of(start)
    return project and project._replace(here=project.here_at(start))


class _Finder(NamedTuple):
    known: Projects
    user: Path

    def project_of(self, start: Path) -> Project | None:
        for top in (start, *self._above(start)):
            if checkout := checkout_at(top):
                return self._repository(checkout)
            if not top.is_dir():
                for seen in self.known.sightings:
                    if seen.folder == str(top):
                        return self._project(Checkout(top, top), seen, NOWHERE)
        return self._plain(start) if start.is_dir() else None

    def _above(self, folder: Path) -> list[Path]:
        """Nearest first. Folders are not related by being in one home, even if git tracks it."""
        return [up for up in folder.parents[:-1] if up != self.user and up not in self.user.parents]

    def _repository(self, checkout: Checkout) -> Project:
        top, upstream, inherits = checkout.top, checkout.upstream, NOWHERE
        parent = next((up for up in top.parents if os.path.lexists(up / ".git")), None)
        if parent and is_submodule(top, parent) and (outer := checkout_at(parent)):
            inherits = self._repository(outer).here_at(top)
        # A fork keeps its name. What was only started from a template is a project of its own.
        if short_name(upstream) != short_name(checkout.remote):
            inherits, upstream = Here((*inherits, *self.known.here_in(Scope(upstream)))), ""
        remotes = list(dict.fromkeys(filter(None, (checkout.remote, upstream))))
        seen = Sighting(str(checkout.main), remotes, checkout.clone, checkout.root, _suggested(top))
        return self._project(checkout, seen, inherits)

    def _plain(self, folder: Path) -> Project:
        outer = next((self._plain(up).here_at(folder) for up in self._above(folder)), NOWHERE)
        seen = Sighting(str(folder), [], suggested=_suggested(folder))
        return self._project(Checkout(folder, folder), seen, outer)

    def _project(self, checkout: Checkout, seen: Sighting, inherits: Here) -> Project:
        is_repository, news = os.path.lexists(checkout.top / ".git"), None
        is_new = (is_repository or seen.suggested) and seen not in self.known.sightings
        moved_from = self._moved_from(seen) if is_new else ""
        if is_new:
            news = seen._asdict() | {"moved_from": moved_from}
        names = self.known.names_of(seen, moved_from)
        aliases = self.known.with_short_names(names) if is_repository else names
        where = (checkout.top, checkout.main, checkout.branch, checkout.remote)
        return Project(names[0], *where, is_repository, aliases, inherits, news)

    def _moved_from(self, seen: Sighting) -> str:
        """A move to another disk is a copy, and then the original is gone."""
        alike = (old for old in self.known.sightings if seen.root and old.root == seen.root)
        return next((old.folder for old in alike if not os.path.lexists(old.folder)), "")


def _suggested(top: Path) -> str:
    with suppress(BadInput, OSError):  # the switch reports it
        own = read_toml(top / OWN_SETTINGS)
        if isinstance(name := own.get("project", own.get("project.name")), str):
            return name.strip().lower()[:200]
    return ""
