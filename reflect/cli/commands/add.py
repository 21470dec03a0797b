import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import click

from reflect.cli.naming import described
from reflect.cli.opening import embed, writable
from reflect.cli.output import format_option, say_json, tell, warn
from reflect.errors import BadInput
from reflect.home import Home
from reflect.notes import layout
from reflect.projections.catalog import StoredNote
from reflect.secrets import mask
from reflect.text import well_formed
from reflect.workers.notes import adding
from reflect.workers.notes.locking import editing, refresh
from reflect.workers.store import Memory


@click.command("add")
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True, path_type=Path)
)
@click.option(
    "-e",
    "--entities",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A sidecar for the one note.",
)
@click.option("-f", "--force", is_flag=True, help="Replace a note with the same id without asking.")
@click.option(
    "--strict", is_flag=True, help="Refuse a note without title, category or key_insight."
)
@format_option("text", "json", short=False)
@click.pass_obj
def command(
    home: Home,
    paths: tuple[Path, ...],
    entities: Path | None,
    force: bool,
    strict: bool,
    format: str,
) -> None:
    """Add markdown files, or folders of them, byte for byte.

    \b
    reflect add lesson.md
    reflect add docs/solutions
    pbpaste | reflect add -
    """
    files = [file for path in paths for file in _files(path)]
    if entities and len(files) > 1:
        raise click.UsageError("--entities goes with exactly one note")
    accepted, errors = _accept(files, entities, strict)
    with writable(home) as memory, ExitStack() as held:
        if sys.stdin.isatty():
            refresh(memory)  # nobody should wait on the lock while a person thinks
        else:
            held.enter_context(editing(memory))
        wanted, clashes = _choose(memory, accepted, force)
        added = adding.add_all(memory, wanted)
        held.close()  # writes the files
        for note in added if format == "text" else ():
            _report(memory, note)
    embed(home)
    if format == "json":
        failure = {"error": "; ".join(errors + clashes)} if errors or clashes else {}
        say_json({"added": [described(note) for note in added]} | failure)
    for error in errors + clashes:
        tell(f"Error: {error}")
    sys.exit(1 if errors else 2 if clashes else 0)


def _choose(
    memory: Memory, accepted: list[adding.Submission], force: bool
) -> tuple[list[adding.Submission], list[str]]:
    """The notes to store, and a message for each that would replace one unasked."""
    wanted: dict[str, adding.Submission] = {}
    clashes = []
    for new in accepted:
        rival = wanted.get(new.file)
        if rival and rival.content == new.content:
            continue
        if force or not (rival or adding.is_taken(memory, new)):
            wanted[new.file] = new
        elif not sys.stdin.isatty():
            clashes.append(f"{new.source}: {new.file} already exists; --force replaces it")
        elif click.confirm(f"{new.file} already exists. Replace it?", err=True):
            wanted[new.file] = new
    return list(wanted.values()), clashes


class _File(NamedTuple):
    path: Path
    sidecar: Path | None = None


def _files(path: Path) -> list[_File]:
    """The notes in a folder come with the sidecars that lie beside them."""
    if not path.is_dir():
        return [_File(path)]
    inside = (file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file())
    notes = [
        path / file
        for file in inside
        if layout.is_note(file.name) and not any(part.startswith(".") for part in file.parts)
    ]
    if not notes:
        raise BadInput(f"{path} holds no markdown files; name a .md file, or a folder of them")
    return [_File(note, _sidecar_beside(note)) for note in notes]


def _sidecar_beside(note: Path) -> Path | None:
    return next(filter(os.path.isfile, map(note.with_name, layout.sidecar_names(note.name))), None)


def _accept(
    files: list[_File], entities: Path | None, strict: bool
) -> tuple[list[adding.Submission], list[str]]:
    """One bad file does not keep out the others."""
    accepted, errors = [], []
    for path, sidecar in files:
        try:
            new = _submission(path, entities or sidecar)
            for warning in adding.check(new, strict=strict):
                warn(warning)
            accepted.append(new)
        except BadInput as error:
            errors.append(str(error))
        except OSError as error:
            errors.append(f"{error.filename or path}: {error.strerror}")
    return accepted, errors


def _submission(path: Path, sidecar: Path | None) -> adding.Submission:
    source, stem = ("standard input", "note") if str(path) == "-" else (str(path), path.stem)
    entities = _read(sidecar) if sidecar else None
    return adding.Submission(source, well_formed(stem), _read(path), entities)


def _read(path: Path) -> bytes:
    with click.open_file(str(path), "rb") as stream:
        return bytes(stream.read(layout.MOST_BYTES + 1))


def _report(memory: Memory, note: StoredNote) -> None:
    tell(f"Added: {memory.home.documents / note.file}")
    tell(mask(f"Title: {note.title}\nCategory: {note.category}"))
    entities, links = (
        memory.notes.db.execute(
            f"SELECT count(*) FROM {table} WHERE note = ?", [note.number]
        ).fetchone()[0]
        for table in ("mentions", "relations")
    )
    if entities:
        tell(f"Entities: {entities}, Relationships: {links}")
