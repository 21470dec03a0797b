import sys
from itertools import groupby
from pathlib import Path

import click

from reflect import clock
from reflect.cli.naming import described, headline
from reflect.cli.opening import embed, writable_unless
from reflect.cli.output import format_option, say, say_json, tell
from reflect.errors import BadInput
from reflect.harnesses.transcripts import extent_of, harness_of
from reflect.home import Home
from reflect.settings import drain
from reflect.text import counted, well_formed
from reflect.workers.capture.drain.answer import SYSTEM
from reflect.workers.capture.drain.preview import Preview, previews
from reflect.workers.capture.drain.run import Report, drain_queue
from reflect.workers.capture.drain.skips import SKIPS
from reflect.workers.outside.model.clients import WRITERS, chosen_writer


@click.command("drain")
@click.argument("transcripts", nargs=-1, type=click.Path(dir_okay=False))
@click.option("--writer", type=click.Choice(WRITERS), help="`local` needs no model.")
@click.option("--dry-run", is_flag=True, help="Print what would be sent, and change nothing.")
@click.option("--now", is_flag=True, help="Skip every wait but the daily cap.")
@click.option("--retry", is_flag=True, help="Try failed and set-aside transcripts again, now.")
@format_option("text", "json")
@click.pass_obj
def command(
    home: Home,
    transcripts: tuple[str, ...],
    writer: str | None,
    dry_run: bool,
    now: bool,
    retry: bool,
    format: str,
) -> None:
    """Turn queued transcripts, or the ones named, into notes.

    A named transcript is read at once. Unless you name a writer, its words go only to the client
    and account that it was held on. The daily cap always holds.
    """
    named = [_checked(home.path(name)) for name in transcripts]
    with writable_unless(dry_run, home) as memory:
        if dry_run or home.settings[drain.DRY_RUN]:
            _show_previews(list(previews(memory, named, chosen_writer(home, writer))), format)
            return
        report = drain_queue(memory, named, writer=writer, now=now, retry=retry)
    if report.results and not home.settings[drain.SKIP_REINDEX]:
        embed(home)
    (_show_json if format == "json" else _show)(report)
    sys.exit(1 if report.failed else 0)


def _checked(path: Path) -> str:
    """Refuse a wrong name before anything is queued or paid for."""
    if well_formed(str(path)) != str(path):
        raise BadInput(f"the name of {path} is not UTF-8; rename the file")
    if extent_of(path) is None:
        raise BadInput(f"there is no transcript at {path}; check the path")
    harness_of(path)
    return str(path)


def _show(report: Report) -> None:
    for result in report.results:
        if result.error:
            tell(f"Error: {result.transcript}: {result.error}")
        else:
            written = f"{counted(len(result.notes), 'note')}, by the {result.writer} writer"
            say(f"{result.transcript}: {SKIPS.get(result.outcome, written)}")
        for note in result.notes:
            state = note.status(clock.now())
            say(f"  {headline(note)}" + ("" if state == "live" else f" ({state})"))
    if report.waiting:
        reason = report.reason or "`reflect status` says why"
        say(f"{counted(report.waiting, 'transcript')} waiting: {reason}")
    elif not report.results:
        say(f"Nothing drained: {report.reason}" if report.reason else "Nothing to drain.")


def _show_json(report: Report) -> None:
    rows = [
        {name: getattr(result, name) for name in ("transcript", "outcome", "writer", "error")}
        | {"notes": [described(note) for note in result.notes]}
        for result in report.results
    ]
    error = next(({"error": result.error} for result in report.results if result.error), {})
    say_json({"results": rows, "waiting": report.waiting, "reason": report.reason} | error)


def _show_previews(found: list[Preview], format: str) -> None:
    if format == "json":
        say_json({"dry_run": True, "system": SYSTEM, "requests": [p._asdict() for p in found]})
        return
    for prompt, sharing in groupby(found, lambda preview: preview.prompt):
        for preview in sharing:
            tell(f"{preview.transcript}: {preview.skipped or 'would send'}")
        if prompt:
            say(prompt)
    if not found:
        say("Nothing to drain.")
