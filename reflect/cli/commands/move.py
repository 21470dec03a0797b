from pathlib import Path

import click

from reflect.cli.naming import described, headline, note_argument
from reflect.cli.opening import writable
from reflect.cli.output import answer, format_option, warn
from reflect.home import Home
from reflect.text import well_formed
from reflect.workers import projects
from reflect.workers.curation.actions import rescope


@click.command("move")
@note_argument
@click.option("--to", required=True, help="A project's name or folder, or `everywhere`.")
@click.option("--under", default="", help="Only this folder of the project, from its top.")
@format_option("text", "json")
@click.pass_obj
def command(home: Home, name: str, to: str, under: str, format: str) -> None:
    """Change where a note holds.

    \b
    reflect move use-pnpm --to everywhere
    reflect move use-pnpm --to . --under packages/web
    """
    with writable(home) as memory:
        scope = projects.scope_named(memory, well_formed(to), well_formed(under))
        note = rescope(memory, name, scope, by="cli")
        checkouts = projects.find(memory, well_formed(to)).sightings if under else []
    if checkouts and not any(Path(seen.folder, note.scope.folder).is_dir() for seen in checkouts):
        warn(f"that project has no folder {note.scope.folder}; `reflect undo` moves the note back")
    answer(format, described(note), f"Moved {headline(note)}")
