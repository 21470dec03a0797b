from pathlib import Path

import click

from reflect import clock
from reflect.cli.opening import readable, reporting
from reflect.cli.output import format_option, say, say_json, tell
from reflect.harnesses import NAMES
from reflect.home import Home
from reflect.project import find_project
from reflect.recall.brief import brief
from reflect.recall.instructions import Instructions
from reflect.recall.query import Hit
from reflect.recall.rulebook import Rulebook
from reflect.scope import NOWHERE
from reflect.secrets import mask
from reflect.settings import injection as settings
from reflect.text import counted, inert
from reflect.workers.curation.stale import review_stale

_MOST_LISTED = 50


@click.command("brief")
@click.option(
    "--client", type=click.Choice(NAMES), help="Leave out what it loads from its own files."
)
@format_option("text", "json")
@click.pass_obj
def command(home: Home, client: str | None, format: str) -> None:
    """Show the rules that open every session here.

    Those that did not fit are listed after them.
    """
    project = find_project(home, Path.cwd())
    if project and home.kb_views.exists():
        with reporting(home) as memory:
            review_stale(memory, project)
    with readable(home) as notes:
        loaded = Instructions(home, notes, client or "", project, str(Path.cwd()))
        book = Rulebook(home, notes, project.here if project else NOWHERE, clock.now())
        given = brief(book, loaded.holds, whole=True)
    budget = home.settings[settings.BRIEF_CHARACTERS]
    if format == "json":
        included = [_described(item.hit, item.why) for item in given.items]
        left_out = [_described(hit, hit.withheld) for hit in given.withheld]
        size = {"characters": len(given.text), "budget": budget}
        say_json({"text": given.text, **size, "included": included, "left_out": left_out})
        return
    if given.text:
        say(given.text)
        tell(
            f"\n{counted(len(given.items), 'rule')}, {len(given.text):,} of {budget:,} characters."
        )
    elif not given.withheld:
        tell('The brief is empty here. Teach a rule with `reflect remember "..."`.')
    if given.withheld:
        say("\nLeft out (`reflect pin NOTE` puts one first, and `reflect unpin NOTE` makes room):")
    for hit in given.withheld[:_MOST_LISTED]:
        say(f"- [{hit.note.id}] {inert(mask(hit.note.key_insight), 100)} ({hit.withheld})")
    if more := given.withheld[_MOST_LISTED:]:
        say(f"and {len(more):,} more, which `--format json` lists")


def _described(hit: Hit, why: str) -> dict[str, str]:
    return {"id": hit.note.id, "key_insight": mask(hit.note.key_insight), "why": why}
