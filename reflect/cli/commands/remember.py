from pathlib import Path
from typing import Any

import click

from reflect import clock
from reflect.cli.naming import described, headline
from reflect.cli.opening import embed, split, writable
from reflect.cli.output import answer, format_option, tell
from reflect.home import Home
from reflect.notes.applies import stated
from reflect.project import find_project
from reflect.recall.announcing import announce
from reflect.recall.rulebook import bans_of
from reflect.text import well_formed
from reflect.workers import projects
from reflect.workers.notes.adding import ending, remember


@click.command("remember")
@click.argument("text", nargs=-1, required=True)
@click.option(
    "--project/--global",
    default=None,
    help="Only for the project or folder that you are in, or for everywhere.",
)
@click.option("--branch", is_flag=True, help="Only on the branch that is checked out.")
@click.option("--until", metavar="DAY", help="Its last day: Friday, '1 December', 2027-01-31.")
@click.option("-t", "--tags", help="A comma list.")
@click.option(
    "--applies", type=click.Choice(["always", "when"]), help="`always` opens every session."
)
@click.option("--command", "commands", multiple=True, help="A command that it bears on.")
@click.option("--forbids", multiple=True, metavar="COMMAND", help="A command that it rules out.")
@click.option("--file", "files", multiple=True, metavar="GLOB", help="Files that it bears on.")
@click.option("--protects", multiple=True, metavar="GLOB", help="Files that must not be edited.")
@click.option("--trigger", "triggers", multiple=True, help="A request that should bring it up.")
@format_option("text", "json")
@click.pass_obj
def command(
    home: Home,
    /,
    text: tuple[str, ...],
    project: bool | None,
    branch: bool,
    until: str | None,
    tags: str | None,
    format: str,
    **when: Any,
) -> None:
    """Make a note from one sentence.

    In a repository it holds there alone, unless its words or --global say otherwise.
    What it bears on and rules out is read from its wording, unless options say so.
    It supersedes a note that it plainly contradicts. An unsure case goes to `reflect review`.

    \b
    reflect remember "Use Decimal, never floats, for money"
    reflect remember --global "Sign every release tag"
    """
    if branch and project is False:
        raise click.UsageError("a branch belongs to a project, so --branch cannot be --global")
    fields = stated(**when) | ending(until, clock.now())
    with writable(home) as memory:
        sentence, labels = well_formed(" ".join(text)), split(well_formed(tags or ""))
        scope = projects.scope_for(
            memory, sentence, find_project(home, Path.cwd()), project, branch=branch
        )
        note = remember(memory, sentence, project=scope.key or None, tags=labels, fields=fields)
        bans = announce(home, bans_of(memory.notes, note), just_taught=True)
    embed(home)
    answer(format, described(note), f"Remembered {headline(note)}")
    if bans:
        tell(f"It guards against {bans}. `reflect guards off {note.id}` lifts that.")
