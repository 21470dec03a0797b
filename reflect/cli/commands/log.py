import os
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import click

from reflect import clock
from reflect.cli.opening import readable, writable
from reflect.cli.output import format_option, say, say_json
from reflect.events import spool
from reflect.events.backups import is_lost
from reflect.events.envelope import Event
from reflect.events.log import Log
from reflect.events.schema import NewerLog
from reflect.events.summary import summary
from reflect.home import Home
from reflect.workers.upgrade.due import is_due

SECTION = "Observe"


@click.command("log")
@click.option("--type", "types", multiple=True, metavar="GLOB", help="Such as 'signal.*'.")
@click.option("--note", metavar="ID", help="Events about one note.")
@click.option("--session", metavar="ID", help="Events of one session.")
@click.option("--since", metavar="WHEN", help="A time, or an age such as 2h or 30d.")
@click.option(
    "--limit", type=click.IntRange(0, 2**62), default=50, help="The last N (50); 0 is all."
)
@click.option("--follow", is_flag=True, help="Keep printing new events.")
@format_option("table", "jsonl", "json")
@click.pass_obj
def command(
    home: Home,
    types: tuple[str, ...],
    note: str | None,
    session: str | None,
    since: str | None,
    limit: int,
    follow: bool,
    format: str,
) -> None:
    """Show what happened, oldest first.

    \b
    reflect log --type 'signal.*' --since 2h
    reflect log --note use-decimal --limit 0 --format jsonl
    """
    if follow and format == "json":
        raise click.UsageError("--follow goes with --format table or jsonl")
    start = clock.stamp(clock.parse_when(since, clock.now())) if since else None
    if note or is_due(home):
        with readable(home) as notes:
            note = note and notes.find(note).key
    log = _open(home, create=follow)
    events: Iterator[Event] = iter(())
    if log:
        click.get_current_context().with_resource(log)
        read = partial(log.read, *types, since=start, session=session, note=note)
        head = log.head()
        last = read(until=head, newest_first=True, limit=limit) if limit else None
        events = reversed(list(last)) if last else read(until=head)
    if format == "json":
        say_json([event._asdict() for event in events])
        return
    _print(events, format)
    while follow and log:
        time.sleep(0.25)
        after, head = head, log.head()
        _print(read(after=after, until=head), format)


def _open(home: Home, *, create: bool) -> Log | None:
    """Spooled events are taken in first, where the folder allows it."""
    behind = is_lost(home) or spool.waiting(home)
    if (behind and os.access(home.state, os.W_OK)) or (create and not home.log.exists()):
        with suppress(NewerLog), writable(home):
            pass
    return Log.open_to_read(home.log)


def _print(events: Iterator[Event], format: str) -> None:
    for event in events:
        if format == "jsonl":
            say_json(event._asdict())
        else:
            when = event.at[:19].replace("T", " ")
            say(f"{event.position:>6}  {event.id[:8]}  {when}  {event.type:<20} {summary(event)}")
