"""Bare `reflect`: how this project's memory is doing, and what to do next."""

from collections.abc import Iterator
from typing import NamedTuple

from reflect import __version__, clock, harnesses
from reflect.cli.naming import name_of
from reflect.cli.opening import readable, reporting, required_project
from reflect.cli.output import say, say_table
from reflect.cli.switching import why_off_here
from reflect.home import Home
from reflect.projections import error_sink, queue
from reflect.recall.brief import brief
from reflect.recall.rulebook import Rulebook
from reflect.settings import injection as settings
from reflect.text import counted
from reflect.workers.curation import review
from reflect.workers.curation.rules import recent_stops
from reflect.workers.install.status import Status, status_of


class Standing(NamedTuple):
    notes: int
    in_brief: int
    left_out: int
    guards: int
    stops: int = 0
    reviews: int = 0
    queued: int = 0


def show(home: Home) -> None:
    project = required_project(home)
    with readable(home) as notes:
        book = Rulebook(home, notes, project.here, clock.now())
        given = brief(book, lambda _: False, whole=True)
        guards = [guard.note.key for guard in book.guards() if guard.rule.guard and guard.rule.bans]
        held = len(notes.applying(book.here, book.now))
    now = Standing(held, len(given.items), len(given.withheld), len(guards))
    if home.log.exists():
        with reporting(home) as memory:
            stops = recent_stops(memory)
            now = now._replace(
                stops=sum(len(stops[key]) for key in guards),
                reviews=len(review.pending(memory)),
                queued=len(queue.waiting(memory.state)),
            )
    clients = [status_of(home, name) for name in harnesses.NAMES]
    connected = [harnesses.harness(one.harness).TITLE for one in clients if one.installed]
    guarding = f"{now.guards:,}" + f", with {counted(now.stops, 'recent stop')}" * bool(now.stops)
    rows = {
        "Notes": f"{now.notes:,} for this project",
        "Brief": counted(now.in_brief, "rule"),
        "Guards": guarding if home.settings[settings.GUARDS] else f"off, by {settings.GUARDS.key}",
        "Clients": ", ".join(connected) or "none connected",
    }
    say_table(("", ""), rows.items(), title=f"reflect {__version__} in {name_of(project)}")
    if off := why_off_here(home):
        say(f"\n{off}.")
    say()
    say_table(("", ""), _steps(home, now, clients), title="Next")


def _steps(home: Home, now: Standing, clients: list[Status]) -> Iterator[tuple[str, str]]:
    """Commands worth running, the most pressing first, each with its reason."""
    if not any(client.installed for client in clients):
        yield "reflect setup", "connect your clients"
    elif any(client.problems for client in clients):
        yield "reflect doctor", "a client's hooks need mending"
    if errors := error_sink.unacknowledged(home):
        yield "reflect errors list", f"{counted(errors, 'error')} in the background"
    if now.reviews:
        yield "reflect review list", f"{counted(now.reviews, 'item')} to review"
    if now.queued:
        yield "reflect status", f"{counted(now.queued, 'transcript')} waiting for the writer"
    if now.left_out:
        yield "reflect brief", f"{counted(now.left_out, 'rule')} did not fit"
    elif now.in_brief:
        yield "reflect brief", "see what opens every session"
    else:
        yield 'reflect remember "..."', "teach a rule, or just correct your agent"
    yield "reflect --help", "list the everyday commands"
