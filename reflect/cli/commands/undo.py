import click

from reflect.cli.naming import described
from reflect.cli.opening import embed, writable
from reflect.cli.output import format_option, say, say_json
from reflect.home import Home
from reflect.workers.curation.undo import undo, undo_session


@click.command("undo")
@click.argument("event", required=False)
@click.option("--session", metavar="ID", help="All that it taught. reflect stays off in it.")
@click.option("--force", is_flag=True, help="Even if a note has changed since. History keeps that.")
@format_option("text", "json")
@click.pass_obj
def command(home: Home, event: str | None, session: str | None, force: bool, format: str) -> None:
    """Reverse a change to the notes, or a whole drain or synthesis run.

    EVENT is an id or a position from `reflect log` or `reflect why`. Without it, the latest change
    is reversed, and the next time the one before. A note that the event created is archived.
    """
    if event and session:
        raise click.UsageError("give EVENT or --session, not both")
    with writable(home) as memory:
        if session:
            changed = undo_session(memory, session, force=force)
        else:
            changed = undo(memory, event, force=force)
    notes = [described(note) for note in changed]
    embed(home)
    if format == "json":
        say_json({"notes": notes})
        return
    if not notes:
        say("That session has taught nothing that still stands.")
    for note in notes:
        say(f"[{note['id']}] is now {note['status']}: {note['title']} ({note['scope']})")
