import json
import re
import shutil
import sqlite3
import sys
import time
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from reflect import clock
from reflect.cli import searching
from reflect.cli.naming import described, scope_of, shown
from reflect.cli.opening import split
from reflect.cli.output import WANTS_JSON, format_option, say, say_json
from reflect.errors import ReflectError
from reflect.events.database import is_corrupt
from reflect.events.envelope import draft
from reflect.events.spool import append_or_spool
from reflect.harnesses.caller import calling_harness
from reflect.home import Home
from reflect.project import Project, find_project
from reflect.recall.query import MOST_CHARACTERS, Hit, Query
from reflect.recall.rendering import scores
from reflect.redaction import redact_value
from reflect.scope import NOWHERE
from reflect.secrets import mask
from reflect.text import one_line, unframed, well_formed

_SEPARATOR = "--New Chunk--"


@click.command("search")
@click.argument("query")
@click.option(
    "-m",
    "--mode",
    type=click.Choice(["naive", "local", "global"]),
    default="naive",
    help="By words and meaning; through related entities; or through communities of notes.",
)
@click.option("-t", "--tags", help="A comma list. A hint, not a filter.")
@click.option("-c", "--category", help="A hint, not a filter.")
@click.option("-l", "--limit", type=click.IntRange(1), default=10, help="Most results.")
@click.option("--all", "everything", is_flag=True, help="Include retired notes, marked.")
@click.option(
    "--explain", is_flag=True, help="Show each score, and whether a hook would deliver it."
)
@click.option(
    "--as-of", metavar="TIME", help="Search the notes as they stood: 2026-06-29, 2h, 30d."
)
@click.option("--rerank", is_flag=True, help="Let the cross-encoder reorder. Needs [graph].")
@click.option("--shared", is_flag=True, help="Search the Postgres workspace; needs no local copy.")
@format_option("rich", "simple", "json")
@click.pass_context
def command(
    context: click.Context,
    query: str,
    mode: str,
    tags: str | None,
    category: str | None,
    limit: int,
    everything: bool,
    explain: bool,
    as_of: str | None,
    rerank: bool,
    shared: bool,
    format: str,
) -> None:
    """Find notes by words and meaning, in every project."""
    if shared and (mode != "naive" or as_of is not None):
        raise click.UsageError("--shared goes with neither --mode nor --as-of")
    home, started, now = context.obj, time.perf_counter(), clock.now()
    project, hints = find_project(home, Path.cwd()), split(well_formed(tags or ""))
    asked = Query(
        well_formed(" ".join([query, *hints, *split(category)]))[:MOST_CHARACTERS],
        max(limit, searching.RERANKED) if rerank else limit,
        here=project.here if project else NOWHERE,
        tags=hints,
        include_retired=everything,
    )
    echo = {"query": query, "mode": mode}
    outcome: dict[str, Any] = {"query": mask(query, MOST_CHARACTERS)[:200], "mode": mode}
    try:
        found = _find(home, asked, mode, now, as_of, shared)
        found = searching.reranked(home, asked, found) if rerank else found
        found = found._replace(notes=found.notes[:limit])
        outcome["notes"] = [hit.note.key for hit, _ in found.notes]
    except (ReflectError, OSError, sqlite3.Error) as error:
        outcome["error"] = one_line(mask(str(error)), 500)
        if format == "json" and not is_corrupt(error):  # damage is mended, and we are run again
            say_json(echo | {"error": outcome["error"], "results": []})
            context.meta[WANTS_JSON] = False
        raise
    finally:
        if not shared:
            _record(home, outcome, project, now, time.perf_counter() - started)
    if format == "json":
        say_json(echo | _report(found, explain))
    elif format == "rich":
        _show(found, explain)
    elif found.notes:
        say(_context(found))


def _find(
    home: Home, query: Query, mode: str, now: datetime, as_of: str | None, shared: bool
) -> searching.Found:
    if shared:
        return searching.on_server(home, query, now)
    if as_of is not None:
        return searching.in_past(home, query, mode, as_of)
    return searching.in_present(home, query, mode, now)


def _record(
    home: Home, outcome: dict[str, Any], project: Project | None, now: datetime, seconds: float
) -> None:
    data = outcome | {"harness": calling_harness(home.env), "latency_ms": round(seconds * 1000, 1)}
    where = project.id if project else None
    append_or_spool(home, [draft("search.ran", data, at=now, kb=home.kb, project=where)])


def _report(found: searching.Found, explain: bool) -> dict[str, Any]:
    results = [
        described(hit.note)
        | {"status": hit.note.status(found.at), "score": round(hit.score, 4)}
        | ({"explain": redact_value(hit.explanation, shown)} if explain else {})
        for hit, _ in found.notes
    ]
    nothing = {} if results else {"message": "No results found"}
    return {"context": _context(found), "results": results} | nothing


def _context(found: searching.Found) -> str:
    """Programs split this at the separator, and keep the pieces that begin with frontmatter."""
    pieces = [found.preamble, *(_chunk(hit, text.strip()) for hit, text in found.notes)]
    whole = (piece.replace(_SEPARATOR, "-- New Chunk --") + "\n" for piece in pieces if piece)
    return unframed(f"{_SEPARATOR}\n".join(whole))


def _chunk(hit: Hit, text: str) -> str:
    if text.startswith("---\n") and re.search(r"\S\s*\n---[ \t]*(\n|$)", text[4:]):
        return text
    fields = described(hit.note)
    header = "".join(
        f"{key}: {json.dumps(fields[key], ensure_ascii=False)}\n"
        for key in ("id", "title", "key_insight")
    )
    return f"---\n{header}---\n\n{text}"


def _show(found: searching.Found, explain: bool) -> None:
    width = shutil.get_terminal_size().columns - 2 if sys.stdout.isatty() else 300
    blocks = [shown(found.preamble)] if found.preamble else []
    for hit, _ in found.notes:
        note = hit.note
        title, insight = shown(note.title), shown(note.key_insight)
        status = note.status(found.at)
        mark = "" if status == "live" else click.style(f" ({status})", fg="yellow")
        facts = filter(None, [f"[{note.id}]", note.created[:10], scope_of(note)])
        lines = [click.style(one_line(title, 300), bold=True) + mark]
        lines += [one_line(insight, 2 * width)] if insight != title else []
        lines += [click.style(shown("  ".join(facts)), dim=True)]
        if explain:
            verdict = f"withheld, as {hit.withheld}" if hit.withheld else "would be delivered"
            lines += [f"score {hit.score:.2f}: {scores(hit)}", shown(f"gate: {verdict}")]
        blocks.append("\n  ".join(lines))
    click.echo("\n\n".join(blocks) or "No results found")
