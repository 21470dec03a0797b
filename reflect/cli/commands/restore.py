import click

from reflect import clock
from reflect.cli.naming import described, headline, note_argument
from reflect.cli.opening import writable
from reflect.cli.output import answer, format_option, warn
from reflect.home import Home
from reflect.workers.curation.actions import restore


@click.command("restore")
@note_argument
@format_option("text", "json")
@click.pass_obj
def command(home: Home, name: str, format: str) -> None:
    """Bring back a note that was archived, forgotten or deleted."""
    with writable(home) as memory:
        note = restore(memory, name, by="cli")
    answer(format, described(note), f"Restored {headline(note)}")
    if (status := note.status(clock.now())) != "live":
        warn(f"it is still {status}, so it is not delivered; `reflect edit` can change that")
