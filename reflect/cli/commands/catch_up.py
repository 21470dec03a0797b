import click

from reflect.cli.naming import described, headline
from reflect.cli.opening import embed, writable
from reflect.cli.output import answer, format_option
from reflect.home import Home
from reflect.workers.capture.catch_up import catch_up


@click.command("catch-up")
@format_option("text", "json")
@click.pass_obj
def command(home: Home, format: str) -> None:
    """Make the notes and reviews that recent signals call for.

    Hooks start this in the background. It calls no model.
    """
    with writable(home) as memory:
        notes = catch_up(memory)
    embed(home)
    text = "\n".join(map(headline, notes)) or "No new notes."
    answer(format, {"notes": [described(note) for note in notes]}, text)
