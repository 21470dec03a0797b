from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path

import click

from reflect import clock
from reflect.cli.opening import reporting
from reflect.cli.output import WANTS_JSON, format_option, say, say_json, say_table, warn
from reflect.errors import BadInput
from reflect.home import Home
from reflect.projections import costs, journal, metrics
from reflect.projections.ledger_files import METRICS
from reflect.settings.core import DB_PATH
from reflect.settings.ledgers import METRICS_PATH
from reflect.text import counted
from reflect.workers.open import open_copy
from reflect.workers.outside.model import quota as quotas
from reflect.workers.reports.recalls import delivered_since, followups
from reflect.workers.reports.spend import GROUPINGS, Spend, records_in, spend_by
from reflect.workers.store import Memory

_COLUMNS = ("runs", "tokens", "cache_rd", "cache_wr", "io", "$est", "")


@click.command("cost")
@click.option("--since", default="30d", show_default=True, help="An age (12h, 7d, 2w) or a date.")
@click.option(
    "--by",
    type=click.Choice(GROUPINGS),
    default="day",
    show_default=True,
    help="How to group the runs.",
)
@click.option(
    "--top", type=click.IntRange(0), default=15, show_default=True, help="Rows to show; 0 is all."
)
@click.option(
    "--outlier-tokens", default=5_000_000, show_default=True, help="Mark runs larger than this."
)
@click.option("--state-dir", type=click.Path(file_okay=False), help="Read another state folder.")
@click.option("--followup", is_flag=True, help="Report how often a search needed a second try.")
@click.option("--metrics-path", type=click.Path(dir_okay=False), help="The input of --followup.")
@click.option("--quota", is_flag=True, help="Report the subscription's quota.")
@click.option("--injected", is_flag=True, help="Report only the tokens delivered to your agents.")
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@format_option()
@click.pass_context
def command(
    context: click.Context,
    since: str,
    by: str,
    top: int,
    outlier_tokens: int,
    state_dir: str | None,
    followup: bool,
    metrics_path: str | None,
    quota: bool,
    injected: bool,
    as_json: bool,
    format: str,
) -> None:
    """Show what model calls have cost, and the tokens delivered to your agents."""
    home: Home = context.obj
    as_json = context.meta[WANTS_JSON] = as_json or format == "json"
    state = home.path(state_dir) if state_dir else home.state
    try:
        start = clock.parse_when(since, clock.now())
    except (BadInput, OverflowError) as error:
        raise click.BadParameter(str(error), param_hint="--since") from None
    if quota:
        _quota(home, state, as_json)
    elif injected:
        _delivered(home, state, start, as_json)
    elif followup:
        _followup(home, home.settings.unless(metrics_path, METRICS_PATH), start, as_json)
    else:
        groups, total = _spend(home, state, by, start)
        if as_json:
            say_json({name: vars(spend) for name, spend in groups.items()}, indent=2)
        elif groups:
            _show(by, groups, total, 0 if by == "day" else top, outlier_tokens)
        else:
            say(f"No model calls since {start:%Y-%m-%d %H:%M} UTC.")
        if not as_json and state == home.state:
            _delivered(home, state, start, as_json)


def _memory_in(home: Home, state: Path) -> AbstractContextManager[Memory]:
    """Another state folder is only read."""
    if state == home.state:
        return reporting(home)
    other = home.at(state=state).env | {DB_PATH.variable: str(state / "reflect.db")}
    return open_copy(Home(other), warn)


def _delivered(home: Home, state: Path, start: datetime, as_json: bool) -> None:
    with _memory_in(home, state) as memory:
        given = delivered_since(memory, start)
    if as_json:
        say_json(given._asdict(), indent=2)
    else:
        tokens, sessions = counted(given.tokens, "token"), counted(given.sessions, "session")
        amount = f"about {tokens} to your agents, in {sessions}" if given.tokens else "nothing"
        say(f"Hooks delivered {amount}.")


def _spend(home: Home, state: Path, by: str, start: datetime) -> tuple[dict[str, Spend], Spend]:
    if state != home.state:
        return spend_by(records_in(state), by, start)
    with reporting(home) as memory:
        return spend_by(costs.records(memory.state), by, start)


def _show(by: str, groups: dict[str, Spend], total: Spend, top: int, outlier: int) -> None:
    outliers = {name: s.max_run_tokens for name, s in groups.items() if s.max_run_tokens > outlier}
    shown = list(groups.items())[: top or None]
    rows = [(*_row(name, spend), "outlier" * (name in outliers)) for name, spend in shown]
    say_table((by, *_COLUMNS), [*rows, _row("TOTAL", total)])
    if hidden := len(groups) - len(shown):
        say(f"\nThe total includes {hidden:,} more; --top 0 shows all.")
    say(f"\n{total.cache_read / (total.tokens or 1):.0%} of tokens were read from cache.")
    for name, tokens in outliers.items():
        say(f"Outlier: {name} has one run of {_short(tokens)} tokens.")


def _row(name: str, spend: Spend) -> tuple[object, ...]:
    counts = (spend.tokens, spend.cache_read, spend.cache_creation, spend.io)
    dollars = f"{spend.cost:.4f}" if 0 < spend.cost < 0.01 else f"{spend.cost:.2f}"
    return name, spend.runs, *map(_short, counts), dollars


def _short(count: int) -> str:
    if count >= 999_500:
        return f"{count / 1e6:.1f}M"
    return f"{count / 1e3:.0f}K" if count >= 1000 else str(count)


def _followup(home: Home, named: str, start: datetime, as_json: bool) -> None:
    if named and (path := home.path(named)) != home.kb / METRICS:
        report = followups(journal.in_file(path), start)
    else:
        with reporting(home) as memory:
            report = followups(metrics.records(memory.notes.db), start)
    if as_json:
        say_json(report._asdict(), indent=2)
    else:
        share = f"{report.followups:,} of {counted(report.searches, 'search', 'searches')}"
        say(f"Follow-up rate: {report.rate:.0%} ({share})")
        say(f"A follow-up comes within {report.window_seconds:g} s and finds other notes.")


def _quota(home: Home, state: Path, as_json: bool) -> None:
    with _memory_in(home, state) as memory:
        report = quotas.report(memory)
    if as_json:
        say_json(report, indent=2)
        return
    say(f"Quota gate: {report['gate']}" + (f" ({report['reason']})" if report["reason"] else ""))
    windows = report["windows"] | {name: report[name] for name in ("overage", "default")}
    rows = [
        (name, seen.get("status", ""), "" if (used := seen.get("utilization")) is None else used)
        for name, seen in windows.items()
        if seen
    ]
    if rows:
        say_table(("Window", "Status", "Share used"), rows)
    else:
        say("No call has reported on the quota lately.")
    if report["deferred"]:
        say(f"The queue has been held back since {report['deferred'].get('ts')}.")
