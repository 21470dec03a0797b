"""How every command takes a note's name, and shows a note or a project."""

from typing import Any, cast

import click

from reflect import clock
from reflect.aliases import Projects
from reflect.home import Home
from reflect.project import Project
from reflect.projections.catalog import StoredNote, reading
from reflect.secrets import mask
from reflect.text import unframed

_PROJECTS = "reflect.projects"


def shown(text: str) -> str:
    """A note's words for a command to print. Agents run our commands too."""
    return unframed(mask(text))


def described(note: StoredNote) -> dict[str, Any]:
    """A note in every command's JSON."""
    return {
        "id": unframed(note.id),
        "file": note.file,
        "title": shown(note.title),
        "key_insight": shown(note.key_insight),
        "category": shown(note.category),
        "confidence": note.confidence,
        "tags": [shown(tag) for tag in note.tags],
        "project": shown(note.project) or None,
        "scope": shown(scope_of(note)),
        "created": note.created,
        "until": note.expires,
        "team": note.place == "team",
        "status": note.status(clock.now()),
    }


def headline(note: StoredNote) -> str:
    """A note in every command's reply."""
    end = clock.parse_time(note.expires)
    until = f", until {end.astimezone():%Y-%m-%d}" if end and end.year < 9999 else ""
    return f"[{note.id}] {mask(note.title)} ({scope_of(note)}{until})"


def scope_of(note: StoredNote) -> str:
    return mask(str(_projects().labelled(note.scope)))


def name_of(project: Project) -> str:
    """As `reflect projects` shows it, or will once it is stored."""
    known = _projects().by_name.get(project.id)
    unmet = str(project.main) if project.id.startswith("/") else project.id
    return mask(known.name if known else unmet)


def _projects() -> Projects:
    context = click.get_current_context()
    if _PROJECTS not in context.meta:
        context.meta[_PROJECTS] = Projects.load(context.obj)
    return cast(Projects, context.meta[_PROJECTS])


def note_ids(_context: object, _parameter: object, typed: str) -> list[str]:
    """For the shell's completion of a NOTE."""
    with reading(Home()) as notes:
        return [note.id for note in notes.starting_with(typed)]


note_argument = click.argument("name", metavar="NOTE", shell_complete=note_ids)
