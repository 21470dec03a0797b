import click

from reflect import clock
from reflect.cli.naming import described, note_argument, shown
from reflect.cli.opening import readable
from reflect.cli.output import format_option, say, say_json, tell
from reflect.home import Home
from reflect.text import decode


@click.command("show")
@note_argument
@format_option("text", "json")
@click.pass_obj
def command(home: Home, name: str, format: str) -> None:
    """Print a note, with any secret masked."""
    with readable(home) as catalog:
        note = catalog.find(name)
        revision = catalog.revision(note)
    text = shown(decode(revision.content))
    if format == "json":
        path, body = str(home.kb / revision.path), shown(revision.note.body)
        say_json(described(note) | {"path": path, "body": body, "markdown": text})
        return
    if (status := note.status(clock.now())) != "live":
        tell(f"This note is {status}, so it is not delivered.")
    say(text.removesuffix("\n"))
