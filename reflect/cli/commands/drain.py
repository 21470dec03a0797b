import sys
from pathlib import Path

import click

from reflect.cli.opening import described, embed, writable
from reflect.cli.output import format_option, say, say_json, tell
from reflect.home import Home
from reflect.settings import drain
from reflect.workers.drain import run

SECTION = "Teach"


@click.command("drain")
@click.argument(
    "transcripts", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--writer", type=click.Choice(run.WRITERS), help="`local` needs no model.")
@click.option("--dry-run", is_flag=True, help="Print what would be sent, and change nothing.")
@click.option("--if-due", is_flag=True, hidden=True)
@format_option("text", "json")
@click.pass_obj
def command(
    home: Home,
    transcripts: tuple[Path, ...],
    writer: str | None,
    dry_run: bool,
    if_due: bool,
    format: str,
) -> None:
    """Turn queued transcripts, or the ones named, into notes."""
    with writable(home) as memory:
        if dry_run:
            for entry in run.entries(memory, transcripts):
                say(run.preview(entry))
            return
        memory.refresh()
        due = not if_due or run.is_due(memory)
        chosen = home.settings.unless(writer, drain.WRITER)
        results = list(run.drain_all(memory, transcripts, chosen)) if due else []
    embed(home)
    if format == "json":
        rows = [r._asdict() | {"notes": [described(note) for note in r.notes]} for r in results]
        say_json({"results": rows})
    for result in results if format == "text" else ():
        (tell if result.error else say)(f"{result.transcript}: {result.error or result.outcome}")
        for note in result.notes:
            say(f"  [{note.id}] {note.title}")
    if not results and format == "text":
        say("Nothing to drain.")
    sys.exit(1 if any(result.error for result in results) else 0)
