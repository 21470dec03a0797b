import sys
from collections import Counter
from functools import partial
from math import ceil
from typing import NamedTuple

import click

from reflect.cli.opening import writable_unless
from reflect.cli.output import format_option, say, say_json, say_table
from reflect.clock import parse_when
from reflect.errors import BadInput
from reflect.home import Home
from reflect.settings import drain
from reflect.switch import is_off
from reflect.text import counted
from reflect.workers.capture.drain import backfill
from reflect.workers.outside.model import clients


class Estimate(NamedTuple):
    found: int
    to_queue: int
    writer: str
    estimated_calls: int
    estimated_usd: float
    max_calls: int  # a day
    max_usd: float


@click.command("backfill")
@click.option("--since", default="30d", show_default=True, help="An age or a date.")
@click.option("--dry-run", is_flag=True, help="Only show what was found.")
@click.option("-y", "--yes", is_flag=True, help="In a terminal, do not ask first.")
@format_option("text", "json")
@click.pass_obj
def command(home: Home, since: str, dry_run: bool, yes: bool, format: str) -> None:
    """Learn from the sessions that your clients have already saved.

    No model is called now. The drain takes them after live sessions, within its daily caps, and
    each goes to the client that it was held in, on the account that this shell gives that client.
    """
    if is_off(home):
        raise BadInput("reflect is switched off; run `reflect on` first")
    with writable_unless(dry_run, home) as memory:
        progress = partial(memory.progress, "Reading sessions")
        sessions = backfill.survey(memory, parse_when(since, memory.clock()), progress)
        chosen = [session for session in sessions if not session.skipped]
        estimate = Estimate(
            found=len(sessions),
            to_queue=len(chosen),
            writer=clients.usual_client(home, clients.chosen_writer(home)),
            estimated_calls=round(sum(session.calls for session in chosen)),
            estimated_usd=round(sum(session.usd for session in chosen), 4),
            max_calls=home.settings[drain.DAILY_MAX],
            max_usd=home.settings[drain.DAILY_USD],
        )
        if format == "text":
            _show_sessions(sessions)
            _show_cost(estimate)
        asks = chosen and not (yes or dry_run) and sys.stdin.isatty()
        if dry_run or (asks and not click.confirm("Queue them?", default=True, err=True)):
            chosen = []
        backfill.enqueue(memory, chosen)
    if format == "json":
        listed = [session._asdict() for session in sessions]
        done = {"queued": len(chosen), "dry_run": dry_run, "sessions": listed}
        say_json(estimate._asdict() | done)
    elif chosen:
        say(f"Queued {counted(len(chosen), 'session')}. `reflect drain` starts on them now.")
    else:
        say("Nothing was queued.")


def _show_sessions(sessions: list[backfill.Session]) -> None:
    if not (found := Counter(session.harness for session in sessions)):
        say("Your clients have saved no session in that time.")
        return
    chosen = Counter(session.harness for session in sessions if not session.skipped)
    say_table(("Client", "Found", "To queue"), ((n, found[n], chosen[n]) for n in found))
    for reason, count in Counter(s.skipped for s in sessions if s.skipped).most_common():
        say(f"Skipped {count:,}: {reason}.")
    for account, count in Counter(s.account for s in sessions if s.calls).items():
        say(f"{counted(count, 'session')} of {account}.")


def _show_cost(estimate: Estimate) -> None:
    calls, usd = estimate.estimated_calls, estimate.estimated_usd
    most_calls, most_usd = estimate.max_calls, estimate.max_usd
    if estimate.to_queue and not calls:
        say("Estimated cost: $0.00, as the local writer calls no model.")
    elif calls:
        say(f"Estimated cost: ${usd:.2f} at list prices, in {counted(calls, 'model call')}.")
        caps = f"The daily caps are {counted(most_calls, 'call')} and ${most_usd:.2f}"
        if most_calls > 0 and most_usd > 0:
            days = ceil(max(calls / most_calls, usd / most_usd))
            say(f"{caps}, so this takes up to {counted(days, 'day')}.")
        else:
            say(f"{caps}, so they will wait until you raise them.")
