"""Reporting what reached the team's remote, for `team` and `share`."""

import sys
from dataclasses import asdict
from typing import Any

from reflect.cli.output import say, say_json, tell, warn
from reflect.workers.team.delivery import Delivery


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
