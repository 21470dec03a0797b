from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import click

from reflect import clock
from reflect.cli.opening import reporting
from reflect.cli.output import format_option, say, say_json, say_table
from reflect.home import Home
from reflect.projections import journal, metrics
from reflect.projections.ledger_files import METRICS
from reflect.workers.curation.repeats import record_repeats, repeat_rate
from reflect.workers.reports.recalls import Summary, summarise
from reflect.workers.reports.usefulness import most_and_least_useful
from reflect.workers.store import Memory

_ROWS = {
    "total_events": ("Total events", "{:,}"),
    "recall_events": ("Recall events", "{:,}"),
    "recall_with_hits": ("Recalls with hits", "{:,}"),
    "hit_rate": ("Hit rate", "{:.1%}"),
    "p50_latency_ms": ("p50 latency (ms)", "{:.1f}"),
    "p95_latency_ms": ("p95 latency (ms)", "{:.1f}"),
    "calls_stopped": ("Calls stopped", "{:,}"),
    "teachings": ("Corrections and rules", "{:,}"),
    "repeat_correction_rate": ("Repeat-correction rate", "{:.1%}"),
    "repeats_after_injection": ("  though the agent had the note", "{:,}"),
    "repeats_not_recalled": ("  because delivery missed it", "{:,}"),
}
_FLEET_ROWS = {
    "fleet_shadow_events": ("Fleet shadow events", "{:,}"),
    "fleet_shadow_avg_hits": ("Fleet shadow average hits", "{:.1f}"),
    "fleet_shadow_avg_latency_ms": ("Fleet shadow average latency (ms)", "{:.1f}"),
    "fleet_shadow_p95_latency_ms": ("Fleet shadow p95 latency (ms)", "{:.1f}"),
    "fleet_shadow_avg_tokens": ("Fleet shadow average tokens", "{:.1f}"),
}
_NOTE_COLUMNS = ("Title", "Delivered", "Helpful", "Wrong", "Repeated")
_LISTS = {
    "most_useful": ("Most useful notes", *_NOTE_COLUMNS),
    "least_useful": ("Least useful notes", *_NOTE_COLUMNS),
    "knowledge_gaps": ("Searched for, and not found", "Times"),
}


@click.group("metrics")
def command() -> None:
    """See whether notes reach your agent, and help."""


@command.command("stats")
@click.option(
    "--metrics-path",
    type=click.Path(dir_okay=False),
    help="Read this metrics file instead of the knowledge base's history.",
)
@click.option(
    "--window-days",
    type=click.IntRange(0, 100_000),
    default=7,
    show_default=True,
    help="The length of the recent period.",
)
@format_option(short=False)
@click.pass_obj
def stats(home: Home, metrics_path: str | None, window_days: int, format: str) -> None:
    """Hit rate, latency, repeated corrections, and the notes that help or do not."""
    now = clock.now()
    since = now - timedelta(days=window_days)
    own = home.kb / METRICS
    path = home.path(metrics_path) if metrics_path else own
    if path == own:
        with reporting(home) as memory:
            report = _of_memory(memory, since, window_days)
    else:
        report = _described(summarise(journal.in_file(path), since, window_days))
    report |= {"generated_at": now.isoformat(), "metrics_path": str(path)}
    if format == "json":
        say_json(report, indent=2, sort_keys=True)
    else:
        _show(path, report)


def _described(summary: Summary) -> dict[str, Any]:
    return {
        "last_7d": summary.recent.figures(),
        "all_time": summary.all_time.figures(),
        "knowledge_gaps": [{"query": query, "count": count} for query, count in summary.gaps],
    }


def _of_memory(memory: Memory, since: datetime, days: int) -> dict[str, Any]:
    """What a metrics file would give, and what only the events can tell."""
    record_repeats(memory)
    report = _described(summarise(metrics.records(memory.notes.db), since, days))
    for window, start in (("last_7d", clock.stamp(since)), ("all_time", None)):
        repeats = repeat_rate(memory.log, start)
        report[window] |= {
            "calls_stopped": sum(
                1 for _ in memory.log.read("guard.stopped", since=start, kb=memory.kb)
            ),
            "teachings": repeats.teachings,
            "repeat_correction_rate": repeats.rate,
            "repeats_after_injection": repeats.after_injection,
            "repeats_not_recalled": repeats.not_recalled,
        }
    most, least = most_and_least_useful(memory)
    return report | {
        "most_useful": [note._asdict() for note in most],
        "least_useful": [note._asdict() for note in least],
    }


def _show(path: Path, report: dict[str, Any]) -> None:
    windows = (report["last_7d"], report["all_time"])
    wanted = _ROWS | (_FLEET_ROWS if windows[1]["fleet_shadow_events"] else {})
    rows = [
        (label, *("-" if window[key] is None else layout.format(window[key]) for window in windows))
        for key, (label, layout) in wanted.items()
        if key in windows[1]
    ]
    tags = (", ".join(f"{tag} ({n})" for tag, n in window["top_tags"]) for window in windows)
    say(f"Metrics: {path}\n")
    say_table(("", *(window["label"] for window in windows)), [*rows, ("Top tags", *tags)])
    for key, columns in _LISTS.items():
        if report.get(key):
            say()
            say_table(columns, [list(item.values()) for item in report[key]])
