import textwrap
from pathlib import Path
from typing import Any

import click

from reflect.cli.naming import described, headline
from reflect.cli.opening import reporting, writable
from reflect.cli.output import answer, format_option, say, say_json
from reflect.home import Home
from reflect.project import find_project
from reflect.workers.curation import review
from reflect.workers.curation.stale import review_stale
from reflect.workers.notes.locking import refresh
from reflect.workers.team.sharing import settle_share


@click.group("review")
def command() -> None:
    """Decide on duplicates, contradictions and proposals."""


@command.command("list")
@format_option("text", "json")
@click.pass_obj
def list_items(home: Home, format: str) -> None:
    """Show what waits, and what each verdict would do."""
    with reporting(home) as memory:
        refresh(memory)
        review_stale(memory, find_project(home, Path.cwd()))
        items = review.pending(memory)
    if format == "json":
        say_json([_described(item) for item in items])
        return
    for item in items:
        lines = [headline(note) for note in item.notes]
        lines += [item.detail.get("diff", ""), "approve: {}; reject: {}".format(*item.effects)]
        say(f"{item.id if '-' in item.id else item.id[:8]}  {item.kind}: {item.summary}")
        say(textwrap.indent("\n".join(filter(None, lines)), "    ") + "\n")
    if not items:
        say("Nothing waits for review.")


@command.command()
@click.argument("item")
@format_option("text", "json")
@click.pass_obj
def approve(home: Home, item: str, format: str) -> None:
    """Do what the item proposes."""
    _decide(home, item, True, format)


@command.command()
@click.argument("item")
@format_option("text", "json")
@click.pass_obj
def reject(home: Home, item: str, format: str) -> None:
    """Turn the item down."""
    _decide(home, item, False, format)


def _decide(home: Home, name: str, approved: bool, format: str) -> None:
    with writable(home) as memory:
        item = review.decide(memory, name, approved, settle_share)
    verdict = "approved" if approved else "rejected"
    text = f"{verdict.capitalize()}: {item.effects[not approved]}."
    answer(format, _described(item) | {"verdict": verdict}, text)


def _described(item: review.Item) -> dict[str, Any]:
    effects = dict(zip(("approving", "rejecting"), item.effects, strict=True))
    return item._asdict() | {"notes": [described(note) for note in item.notes]} | effects
