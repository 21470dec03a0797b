import click

from reflect import clock
from reflect.cli.naming import described
from reflect.cli.opening import readable, reporting
from reflect.cli.output import format_option, say, say_json, say_table
from reflect.home import Home
from reflect.text import one_line


@click.command("list")
@click.option("--all", "everything", is_flag=True, help="Include retired and deleted notes.")
@click.option(
    "--project",
    is_flag=False,
    flag_value=".",
    help="Keep the notes of this project, or with no name, of the one that you are in.",
)
@click.option("-t", "--tag", help="Keep notes with this tag.")
@click.option("-l", "--limit", type=click.IntRange(0), default=0, help="At most this many.")
@format_option()
@click.pass_obj
def command(
    home: Home, everything: bool, project: str | None, tag: str | None, limit: int, format: str
) -> None:
    """List the notes, newest first."""
    with readable(home) as catalog:
        notes = catalog.all() if everything else catalog.live(clock.now(), team=True)
    notes = [note for note in notes if not tag or tag.lower() in map(str.lower, note.tags)]
    if project is not None:
        names = _names_of(home, project)
        notes = [note for note in notes if note.scope.project in names]
    notes.sort(key=lambda note: note.created, reverse=True)
    rows = [described(note) for note in notes[: limit or None]]
    if format == "json":
        say_json(rows)
    elif rows:
        say_table(
            ("Id", "Date", "Status", "Scope", "Title"),
            (
                (r["id"], r["created"][:10], r["status"], r["scope"], one_line(r["title"], 100))
                for r in rows
            ),
        )
    elif tag:
        say(f"No note has the tag {tag!r}.")
    elif project:
        say("That project has no notes of its own.")
    else:
        say('No notes. `reflect remember "..."` makes one.')


def _names_of(home: Home, project: str) -> list[str]:
    from reflect.workers import projects  # readers should not pay for pydantic

    with reporting(home) as memory:
        scope = projects.scope_named(memory, project)
        return projects.every_project(memory).here_in(scope).projects or [scope.project]
