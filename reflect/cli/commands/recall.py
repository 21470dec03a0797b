import sys
import time
from pathlib import Path
from typing import Any

import click

from reflect import clock
from reflect.cli.opening import readable, split
from reflect.cli.output import format_option, say, say_json, warn
from reflect.cli.switching import why_off_here
from reflect.events.envelope import draft
from reflect.events.spool import append_or_spool
from reflect.harnesses.caller import calling_harness
from reflect.home import Home
from reflect.project import find_project
from reflect.projections.catalog import Catalog
from reflect.recall import reminders, rendering, reports
from reflect.recall.query import MOST_CHARACTERS, Query
from reflect.recall.rendering import Injection, Item
from reflect.scope import NOWHERE
from reflect.secrets import mask
from reflect.settings import injection as settings
from reflect.text import head_and_tail, one_line, well_formed

_FLOORS = {"HIGH": 0.8, "MEDIUM": 0.5, "LOW": 0.0, "ANY": 0.0}


@click.command("recall")
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("-l", "--limit", type=click.IntRange(1), help="Most notes.  [default: 3]")
@click.option(
    "--confidence",
    type=click.Choice(list(_FLOORS), case_sensitive=False),
    default="ANY",
    help="Leave out notes of less confidence.",
)
@click.option("--max-chars", type=click.IntRange(1), help="Most markdown.  [default: 1500]")
@click.option("--max-tokens", type=click.IntRange(0), default=0, help="At 4 characters a token.")
@click.option("-t", "--tags", help="A comma list. Notes that share one rank higher.")
@click.option("--field", help="Print this field of each note, such as rule, fix or root_cause.")
@click.option("--session-id", help="The session to record.  [default: $CLAUDE_SESSION_ID]")
@click.option("--explain", is_flag=True, help="Show scores, and what was withheld and why.")
@format_option("markdown", "json", "fleet-context")
@click.pass_obj
def command(
    home: Home,
    words: tuple[str, ...],
    limit: int | None,
    confidence: str,
    max_chars: int | None,
    max_tokens: int,
    tags: str | None,
    field: str | None,
    session_id: str | None,
    explain: bool,
    format: str,
) -> None:
    """Print the reminders that this prompt would get here, which may be none."""
    if not (text := well_formed(" ".join(words))).strip():
        raise click.UsageError("the query is empty; give the words of a prompt")
    started, now, project = time.perf_counter(), clock.now(), find_project(home, Path.cwd())
    fleet = format == "fleet-context"
    query = Query(
        head_and_tail(text, MOST_CHARACTERS),
        _limit(home, limit, fleet),
        here=project.here if project else NOWHERE,
        tags=split(well_formed(tags or "")),
        include_quarantined=fleet,
        confidence=_FLOORS[confidence],
    )
    budget = _budget(home, format, max_chars, max_tokens)
    if off := why_off_here(home):
        warn(f"no hook delivers this now, as {off}")
    with readable(home) as notes:
        picks, withheld = reminders.explained(home, query, now, warn)
        withheld += reminders.out_of_reach(home, query, now) if explain else []
        items = rendering.items_for(notes, picks)
        if field:
            items = [_with_field(notes, item, field) for item in items]
        if fleet:
            recalled = reports.fleet_context(notes, items, budget)
        else:
            recalled = rendering.reminders(items, budget, text)
        recalled = recalled._replace(withheld=recalled.withheld + withheld)
        if format == "json":
            say_json(
                {"query": text, "temporal": reports.temporal(query.text, now)}
                | _report(notes, recalled, field, explain)
            )
        else:
            _print(recalled, explain)
    data = rendering.record(recalled, text) | {
        "moment": "command",
        "harness": calling_harness(home.env),
        "tags": [mask(tag, 100) for tag in query.tags[:20]],
        "latency_ms": round((time.perf_counter() - started) * 1000, 1),
    }
    session = (session_id or home.env.get("CLAUDE_SESSION_ID", ""))[:200]
    where = project.id if project else None
    event = draft("recall.served", data, at=now, kb=home.kb, project=where, session=session)
    append_or_spool(home, [event])


def _limit(home: Home, flag: int | None, fleet: bool) -> int:
    if fleet:
        return min(flag or reports.FLEET_NOTES, reports.FLEET_NOTES)
    return max(1, home.settings.unless(flag, settings.RECALL_LIMIT))


def _budget(home: Home, format: str, characters: int | None, tokens: int) -> int:
    budget = sys.maxsize
    if format == "markdown":
        budget = home.settings.unless(characters, settings.RECALL_CHARACTERS)
    elif format == "fleet-context":
        budget = min(characters or budget, reports.FLEET_CHARACTERS)
    # One less, for the newline that ends the output.
    return min(budget, tokens * rendering.CHARACTERS_A_TOKEN or budget) - 1


def _with_field(notes: Catalog, item: Item, field: str) -> Item:
    value = one_line(reports.field_value(notes, item, field), 600)
    return item._replace(lesson=value, how_to_apply="")


def _print(recalled: Injection, explain: bool) -> None:
    if recalled.text:
        say(recalled.text)
    if not explain:
        return
    lines = [f"[{item.hit.note.id}] delivered: {item.why}" for item in recalled.items]
    lines += [
        f"[{hit.note.id}] withheld, as {hit.withheld}: {rendering.scores(hit)}"
        for hit in recalled.withheld
    ]
    say("\n" * bool(recalled.text) + "\n".join(lines or ["No note comes close."]))


def _report(
    notes: Catalog, recalled: Injection, field: str | None, explain: bool
) -> dict[str, Any]:
    results = [
        reports.result(item)
        | ({"field_value": reports.field_value(notes, item, field)} if field else {})
        | ({"explain": item.hit.explanation} if explain else {})
        for item in recalled.items
    ]
    report = {
        "mode": "naive",
        "count": len(results),
        "ood_gated": bool(recalled.withheld) and not results,
        "field": field,
        "economics": reports.economics(recalled.items),
        "results": results,
    }
    withheld = [{"id": hit.note.id} | hit.explanation for hit in recalled.withheld]
    return report | ({"withheld": withheld} if explain else {})
