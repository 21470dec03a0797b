import click

from reflect.cli.naming import described, headline, note_ids
from reflect.cli.opening import writable
from reflect.cli.output import format_option, say, say_json
from reflect.cli.team_output import mention_copies
from reflect.home import Home
from reflect.workers.curation.actions import archive_all


@click.command("archive")
@click.argument("notes", metavar="NOTE...", nargs=-1, required=True, shell_complete=note_ids)
@format_option("text", "json")
@click.pass_obj
def command(home: Home, notes: tuple[str, ...], format: str) -> None:
    """The same as `forget NOTE...`."""
    put_away(home, notes, format, "Archived")


def put_away(home: Home, notes: tuple[str, ...], format: str, verb: str) -> None:
    with writable(home) as memory:
        archived = archive_all(memory, notes, by="cli")
        mention_copies(memory, *archived)
    if format == "json":
        say_json([*map(described, archived)] if notes[1:] else described(archived[0]))
        return
    for note in archived:
        say(f"{'Muted' if note.place == 'team' else verb} {headline(note)}")
