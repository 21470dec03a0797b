from pathlib import Path

import click

from reflect.cli.opening import reporting
from reflect.cli.output import answer, format_option
from reflect.home import Home
from reflect.text import counted
from reflect.workers.backup.moving import export


@click.command("export")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace a file that is not an archive.")
@format_option("text", "json")
@click.pass_obj
def command(home: Home, file: Path, force: bool, format: str) -> None:
    """Write the notes, their history and your set-up to one file.

    The file is gzipped JSON lines, or plain ones if its name ends in .jsonl. It holds personal
    notes and past searches too: it is for backups and for your other machines.
    """
    with reporting(home) as memory:
        events = export(memory, file, force=force)
    text = f"Exported {counted(events, 'event')} to {file}."
    answer(format, {"file": file.resolve(), "events": events}, text)
