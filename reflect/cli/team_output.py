"""Reporting what reached the team's remote, and what has not followed a change."""

import sys
from dataclasses import asdict
from typing import Any

from reflect.cli.output import say, say_json, tell, warn
from reflect.projections.catalog import StoredNote
from reflect.workers.store import Memory
from reflect.workers.team.copies import offer_to_follow
from reflect.workers.team.delivery import Delivery


def mention_copies(memory: Memory, *changed: StoredNote) -> None:
    for offer in offer_to_follow(memory, changed):
        tell(f"{offer}; see `reflect review list`")


def report(delivery: Delivery, format: str, text: str, facts: dict[str, Any]) -> None:
    """Exits 1 if anything still waits to be sent."""
    for notice in delivery.notices:
        warn(notice)
    failure = "; ".join(delivery.failures)
    error = failure and f"{failure}; nothing is lost, and `reflect team sync` tries again"
    if format == "json":
        say_json(facts | asdict(delivery) | ({"error": error} if error else {}))
    else:
        say("\n".join([text, *(f"Draft pull request: {url}" for url in delivery.pull_requests)]))
    if error:
        tell(f"Error: {error}")
        sys.exit(1)
