import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import click

from reflect.cli.opening import described, embed, writable
from reflect.cli.output import format_option, say_json, tell, warn
from reflect.errors import BadInput
from reflect.home import Home
from reflect.notes import layout
from reflect.projections.catalog import StoredNote
from reflect.workers import adding
from reflect.workers.memory import Memory

SECTION = "Teach"


@click.command("add")
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True, path_type=Path)
)
@click.option("-e", "--entities", type=click.File("rb"), help="A sidecar for the one note.")
@click.option("-f", "--force", is_flag=True, help="Replace a note with the same id without asking.")
@click.option(
    "--strict", is_flag=True, help="Refuse a note without title, category or key_insight."
)
@format_option("text", "json", short=False)
@click.pass_obj
def command(
    home: Home,
    paths: tuple[Path, ...],
    entities: BinaryIO | None,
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
    with writable(home) as memory:
        wanted = [new for new in accepted if force or _may_write(memory, new)]
        with memory.editing():
            added = [adding.add(memory, new) for new in wanted]
        for note in added if format == "text" else ():
            _report(memory, note)
    embed(home)
    if format == "json":
        failure = {"error": "; ".join(errors)} if errors else {}
        say_json({"added": [described(note) for note in added]} | failure)
    for error in errors:
        tell(f"Error: {error}")
    unasked = len(wanted) < len(accepted) and not sys.stdin.isatty()
    sys.exit(1 if errors else 2 if unasked else 0)


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    inside = (file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file())
    notes = [
        path / file
        for file in inside
        if layout.is_note(file.name) and not any(part.startswith(".") for part in file.parts)
    ]
    if not notes:
        raise BadInput(f"{path} holds no markdown files")
    yield from notes


def _accept(
    files: list[Path], entities: BinaryIO | None, strict: bool
) -> tuple[list[adding.Submission], list[str]]:
    """One bad file does not keep out the others."""
    accepted, errors = {}, []
    for file in files:
        try:
            new = _read(file, entities)
            for warning in adding.check(new, strict=strict):
                warn(warning)
            accepted[new.file] = new
        except BadInput as error:
            errors.append(str(error))
        except OSError as error:
            errors.append(f"{file}: {error.strerror}")
    return list(accepted.values()), errors


def _read(file: Path, entities: BinaryIO | None) -> adding.Submission:
    enough = layout.MOST_BYTES + 1
    with click.open_file(str(file), "rb") as stream:
        content = stream.read(enough)
    sidecar = entities.read(enough) if entities else None
    if str(file) == "-":
        return adding.Submission("standard input", "note", content, sidecar)
    return adding.Submission(str(file), file.stem, content, sidecar)


def _may_write(memory: Memory, new: adding.Submission) -> bool:
    if not adding.is_taken(memory, new):
        return True
    if sys.stdin.isatty():
        return click.confirm(f"{new.file} already exists. Replace it?", err=True)
    tell(f"Error: {new.file} already exists; --force replaces it")
    return False


def _report(memory: Memory, note: StoredNote) -> None:
    tell(f"Added: {memory.home.documents / note.file}")
    tell(f"Title: {note.title}\nCategory: {note.category}")
    entities, links = (
        memory.notes.db.execute(
            f"SELECT count(*) FROM {table} WHERE note = ?", [note.number]
        ).fetchone()[0]
        for table in ("mentions", "relations")
    )
    if entities:
        tell(f"Entities: {entities}, Relationships: {links}")
