import json
import shutil
import time
from datetime import UTC, datetime, timedelta

import pytest

from reflect import clock
from reflect.events.types.feedback import FeedbackGiven
from reflect.events.types.model_calls import ModelAnswered, ModelCalled, Usage
from reflect.events.types.recalls import SearchRan
from reflect.projections.metrics import Metrics
from reflect.workers.open import open_memory
from tests.support.legacy import LEGACY, append_line, install_legacy_home
from tests.support.machines import machine

COLUMNS = ("runs", "tokens", "cache_read", "cache_creation", "io", "cost")


@pytest.fixture
def old(user, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: datetime(2026, 7, 1, 12, tzinfo=UTC))
    return install_legacy_home(user)


def cost(user, *flags):
    return json.loads(user.run("cost", "--json", *flags).stdout)


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("flags", [(), ("--metrics-path", LEGACY / "learnings" / "metrics.jsonl")])
def test_metrics_of_the_old_home(old, flags):
    report = old.json("metrics", "stats", *flags)
    keys = ("total_events", "recall_events", "recall_with_hits", "hit_rate", "p50_latency_ms",
            "p95_latency_ms", "fleet_shadow_avg_hits", "fleet_shadow_avg_latency_ms",
            "fleet_shadow_avg_tokens")  # fmt: skip
    assert [report["all_time"][key] for key in keys] == [12, 4, 3, 0.75, 250, 385, 2, 610.5, 180]
    assert [report["last_7d"][key] for key in keys] == [11, 3, 2, 2 / 3, 200, 290, 2, 610.5, 180]
    assert report["all_time"]["top_tags"] == [["invoices", 2], ["postgres", 1], ["webhooks", 1]]
    assert "75.0%" in old.run("metrics", "stats", *flags).stdout


def test_metrics_count_real_recalls_rank_notes_and_name_repeated_misses(user):
    user.write_note("pnpm", "Install packages with pnpm, never npm.", title="Use pnpm")
    user.write_note("tabs", "Indent with tabs.", title="Use tabs")
    user.run("recall", "install packages with pnpm")
    for query in ("Kafka  lag", "kafka lag", "asked once"):
        user.run("search", query)
    with open_memory(user.home) as memory:
        memory.append(FeedbackGiven(key=memory.notes.find("tabs").key, verdict="wrong"))
    report = user.json("metrics", "stats")
    window = report["last_7d"]
    assert (window["total_events"], window["recall_events"], window["hit_rate"]) == (4, 1, 1.0)
    assert window["repeat_correction_rate"] == 0
    assert [(note["id"], note["injected"]) for note in report["most_useful"]] == [("pnpm", 1)]
    assert [note["id"] for note in report["least_useful"]] == ["tabs"]
    assert report["knowledge_gaps"] == [{"query": "kafka lag", "count": 2}]
    assert "Least useful notes" in user.run("metrics", "stats").stdout


def test_the_metrics_file_is_appended_to_and_rotated(user, monkeypatch):
    def search(times):
        with open_memory(user.home) as memory:
            memory.append(*(SearchRan(query="x" * 100) for _ in range(times)))

    path = user.home.kb / "metrics.jsonl"
    monkeypatch.setattr(Metrics, "most_bytes", 1000)
    search(1)
    inode = path.stat().st_ino
    search(2)
    assert (len(lines(path)), path.stat().st_ino) == (3, inode)
    search(3)
    (rotated,) = user.home.kb.glob("metrics-????????T??????Z.jsonl.bak")
    assert (len(lines(rotated)), len(lines(path))) == (4, 2)
    assert user.json("metrics", "stats")["all_time"]["total_events"] == 6
    user.run("verify")


@pytest.mark.parametrize("flags", [(), ("--state-dir", LEGACY / "reflect")])
def test_cost_of_the_old_home(old, flags):
    days = cost(old, "--since", "3650d", *flags)
    assert {day: [spend[key] for key in COLUMNS] for day, spend in days.items()} == {
        "2026-05-15": [1, 6000000, 4950000, 1000000, 50000, 21.5],
        "2026-06-28": [2, 50000, 40000, 7000, 3000, 0.25],
        "2026-06-29": [2, 0, 0, 0, 0, 0],
        "2026-06-30": [2, 129000, 100000, 14000, 15000, 0.0625],
    }
    assert len(cost(old, *flags)) == 3
    models = cost(old, "--since", "99w", "--by", "model", *flags)
    assert [(name, spend["runs"]) for name, spend in models.items()] == [
        ("opus", 1), ("haiku", 1), ("sonnet", 1), ("?", 4)
    ]  # fmt: skip


def test_backfilled_spend_counts_once_whoever_reads_the_two_files(user, tmp_path):
    for name, dollars in (("drain-cost.jsonl", 1), ("drain-cost-backfill.jsonl", 2)):
        append_line(user.home.state / name, {"model": "opus", "cost_usd": dollars})
    assert cost(user, "--by", "model")["opus"]["cost"] == 3
    copy = shutil.copytree(user.home.state, tmp_path / "copy")
    assert cost(user, "--by", "model", "--state-dir", copy)["opus"]["cost"] == 3


@pytest.mark.parametrize(
    ("command", "labels"),
    [
        ("stats", ["Total Documents", "Graph Entities", "Docs with Entities", "By Category"]),
        ("cost", ["cache_rd", "cache_wr", "$est"]),
        ("fleet status", ["documents", "occurrences", "promotion candidates"]),
    ],
)
def test_tables_keep_the_labels_that_scripts_look_for(old, command, labels):
    done = old.run(*command.split(), *["--since", "2000d"] * (command == "cost"))
    assert [label for label in labels if label not in done.stdout + done.stderr] == []


def test_the_table_totals_every_row_whatever_top_hides(old):
    table = old.run("cost", "--since", "3650", "--by", "model", "--top", "1").stdout
    total = next(line for line in table.splitlines() if line.startswith("TOTAL"))
    assert total.split() == ["TOTAL", "7", "6.2M", "5.1M", "1.0M", "68K", "21.81"]
    assert "haiku" not in table and "82%" in table and "Outlier: opus" in table
    assert "--since" in old.run("cost", "--since", "soon", code=2).stderr


def test_all_model_spend_shows_even_a_call_that_was_cut_short(user, fake_model):
    assert cost(user) == {}
    fake_model.answers({"notes": []}, cost=0.25)
    user.run("drain", user.write_transcript("No, never use npm here. Always use pnpm."))
    call = {"writer": "claude", "model": "opus"}
    with open_memory(user.home) as memory:
        memory.append(ModelAnswered(**call, purpose="skim", usage=Usage(cost_usd=2), answer={}))
        memory.append(ModelCalled(**call, purpose="issues", estimate_usd=0.5))
    spend = cost(user, "--by", "purpose")
    assert {name: (s["runs"], s["cost"]) for name, s in spend.items()} == {
        "drain": (1, 0.25), "skim": (1, 2), "issues": (1, 0.5)
    }  # fmt: skip
    first = lines(user.home.state / "drain-cost.jsonl")[0]
    assert (first["outcome"], first["entries"], first["writer_class"]) == ("ok", 1, "valid")


def test_a_followup_is_a_quick_second_search_with_other_results(old):
    expected = {"searches": 2, "followups": 1, "rate": 0.5, "window_seconds": 30.0}
    assert cost(old, "--followup") == expected
    with open_memory(old.home) as memory:
        for seconds, found in ((0, "a"), (10, "ab"), (20, "c"), (60, "d")):
            memory.clock = lambda later=seconds: clock.now() + timedelta(seconds=later)
            memory.append(SearchRan(query="q", notes=list(found)), session="s")
    assert cost(old, "--followup") == expected | {"searches": 6, "followups": 2, "rate": 1 / 3}


def test_the_quota_that_the_old_drain_observed_closes_the_gate(user, tmp_path):
    assert cost(user, "--quota", "--followup")["gate"] == "open"
    seen = json.dumps({"five_hour": {"utilization": 0.97, "observed_at": time.time() - 60}})
    (user.home.state / "quota-state.json").write_text(seen)
    for asker in (user, machine(tmp_path / "other")):
        report = cost(asker, "--quota", "--state-dir", user.home.state)
        assert (report["gate"], report["window"]) == ("closed", "five_hour")
    assert "five_hour" in user.run("cost", "--quota").stdout
