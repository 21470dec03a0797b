import textwrap
from dataclasses import asdict

import click

from reflect.cli.naming import described, note_argument
from reflect.cli.opening import reporting
from reflect.cli.output import format_option, say, say_json
from reflect.clock import to_the_minute
from reflect.home import Home
from reflect.redaction import redact_value
from reflect.text import counted, inert, one_line, unframed
from reflect.workers.curation import provenance
from reflect.workers.curation.repeats import record_repeats
from reflect.workers.notes.locking import refresh


@click.command("why")
@note_argument
@format_option("text", "json")
@click.pass_obj
def command(home: Home, name: str, format: str) -> None:
    """Show where a note came from, and when it was used."""
    with reporting(home) as memory:
        refresh(memory)
        record_repeats(memory)
        story = provenance.story(memory, name)
    note = described(story.note)
    if format == "json":
        say_json(redact_value(asdict(story), unframed) | {"note": note})
        return
    say(f"[{note['id']}] {note['title']} ({note['status']}, {note['scope']})")
    if story.quote:
        say(f'\nTaught by: "{inert(story.quote, 400)}"')
    _section("Signals", [_line(s, one_line(s.quote, 200), s.transcript) for s in story.signals])
    _section(
        "Runs",
        [_line(r, r.writer, r.model, f"${r.cost_usd:.4f}", r.transcript) for r in story.runs],
    )
    changes = [
        _line(change, f"by {change.by}", change.reason)
        + (textwrap.indent(f"\n{change.diff}", "    ") if number and change.diff else "")
        for number, change in enumerate(story.revisions)
    ]
    _section("Revisions", changes)
    uses = [_line(use, use.session or "", use.detail) for use in story.recalls]
    _section("Recalls", uses or ["None yet."])
    if story.stops:
        say(f"\nIt has stopped {counted(story.stops, 'call')}.")


def _line(
    entry: provenance.Evidence | provenance.Run | provenance.Change | provenance.Use, *details: str
) -> str:
    return "  ".join(filter(None, (entry.event[:8], to_the_minute(entry.at), entry.type, *details)))


def _section(heading: str, lines: list[str]) -> None:
    if lines:
        say(f"\n{heading}\n" + textwrap.indent(unframed("\n".join(lines)), "  "))
