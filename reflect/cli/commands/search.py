import time

import click

from reflect import clock
from reflect.cli.opening import described, readable, split
from reflect.cli.output import format_option, say, say_json, warn
from reflect.errors import Unavailable
from reflect.events.envelope import draft
from reflect.events.spool import append_or_spool
from reflect.home import Home
from reflect.models.embedder import Embedder, load_embedder, model_name
from reflect.recall.query import Query
from reflect.recall.ranking import rank
from reflect.secrets import mask
from reflect.text import decode, well_formed

SECTION = "Find"


@click.command("search")
@click.argument("query")
@click.option("-m", "--mode", type=click.Choice(["naive"]), default="naive", help="The ranking.")
@click.option("-t", "--tags", help="A comma list. A hint, not a filter.")
@click.option("-c", "--category", help="A hint, not a filter.")
@click.option("-l", "--limit", type=click.IntRange(1), default=10, help="Most results.")
@click.option("--all", "everything", is_flag=True, help="Include retired notes, marked.")
@format_option("rich", "simple", "json")
@click.pass_obj
def command(
    home: Home,
    query: str,
    mode: str,
    tags: str | None,
    category: str | None,
    limit: int,
    everything: bool,
    format: str,
) -> None:
    """Find notes by their words and their meaning."""
    started, now = time.perf_counter(), clock.now()
    text = well_formed(" ".join([query, *split(tags), *split(category)]))
    with readable(home) as notes:
        asked = Query(text, limit, mode, include_retired=everything)
        hits = rank(home, notes, asked, now, _model(home))
        chunks = [mask(decode(notes.revision(hit.note).content)) for hit in hits]
    latency = round((time.perf_counter() - started) * 1000, 1)
    keys = [hit.note.key for hit in hits]
    data = {"query": mask(query, 8000)[:200], "mode": mode, "notes": keys, "latency_ms": latency}
    append_or_spool(home, [draft("search.ran", data, at=now, kb=home.kb)])
    context = "--New Chunk--\n".join(chunks)
    results = [described(hit.note) | {"score": round(hit.score, 4)} for hit in hits]
    if format == "json":
        nothing = {} if hits else {"message": "No results found"}
        say_json({"query": query, "mode": mode, "context": context, "results": results} | nothing)
    elif format == "simple":
        say(context)
    else:
        for result in results:
            mark = "" if result["status"] == "live" else f" ({result['status']})"
            say(f"[{result['id']}]{mark} {result['title']}\n  {result['key_insight']}")
        if not results:
            say("No results found")


def _model(home: Home) -> Embedder | None:
    try:
        return load_embedder(name) if (name := model_name(home)) else None
    except Unavailable as error:
        warn(f"{error}; searching by keywords only")
        return None
