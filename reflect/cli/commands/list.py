import click

from reflect import clock
from reflect.cli.opening import described, readable
from reflect.cli.output import format_option, say, say_json, say_table
from reflect.home import Home
from reflect.text import one_line

SECTION = "Find"


@click.command("list")
@click.option("--all", "everything", is_flag=True, help="Include retired and deleted notes.")
@click.option("-t", "--tag", help="Keep notes with this tag.")
@click.option("-l", "--limit", type=click.IntRange(0), default=0, help="At most this many.")
@format_option()
@click.pass_obj
def command(home: Home, everything: bool, tag: str | None, limit: int, format: str) -> None:
    """List the notes, newest first."""
    with readable(home) as catalog:
        notes = catalog.where("1") if everything else catalog.live(clock.now(), team=True)
    notes = [note for note in notes if not tag or tag.lower() in map(str.lower, note.tags)]
    notes.sort(key=lambda note: note.created, reverse=True)
    rows = [described(note) for note in notes[: limit or None]]
    if format == "json":
        say_json(rows)
    elif rows:
        say_table(
            ("Id", "Date", "Status", "Title"),
            ((r["id"], r["created"][:10], r["status"], one_line(r["title"], 100)) for r in rows),
        )
    elif tag:
        say(f"No note has the tag {tag!r}.")
    else:
        say('No notes. `reflect remember "..."` makes one.')
