"""The state of the queue and of today's spend, and why anything waits."""

from typing import Any

from reflect.clock import stamp
from reflect.errors import Busy
from reflect.files import locked
from reflect.projections import queue
from reflect.projections.spend import spent_on
from reflect.settings import drain
from reflect.workers.drain import holds
from reflect.workers.drain.run import options_for
from reflect.workers.memory import Memory
from reflect.workers.model import clients
from reflect.workers.model.gateway import check_budget
from reflect.workers.model.request import NoWriter, OverBudget
from reflect.workers.tending import repeats, review


def report(memory: Memory) -> dict[str, Any]:
    settings, day = memory.home.settings, stamp(memory.clock())[:10]
    writer = options_for(memory, clients.chosen_writer(memory.home)).writer
    hold = _hold(memory, writer)
    waiting = [_row(e, _reason(memory, e, hold)) for e in queue.waiting(memory.state)]
    spent = spent_on(memory.state, day)
    repeats.record_repeats(memory)
    rate = repeats.repeat_rate(memory.log)
    return {
        "writer": writer,
        "logged_out": holds.was_logged_out(memory),
        "disabled": holds.kill_switch(memory.home) or None,
        "queue": {
            "waiting": len(waiting),
            "reason": waiting[0]["reason"] if waiting else None,
            "entries": waiting,
            "poisoned": [_row(entry, entry.error) for entry in queue.poisoned(memory.state)],
            "to_refine": len(queue.provisional(memory.state)),
        },
        "spend": {
            "day": day,
            "calls": spent.calls,
            "max_calls": settings[drain.DAILY_MAX],
            "usd": spent.usd,
            "max_usd": settings[drain.DAILY_USD],
        },
        "last_drain": _last_drain(memory),
        "pending_reviews": len(review.pending(memory)),
        "repeats": rate._asdict() | {"rate": rate.rate},
    }


def _hold(memory: Memory, writer: str) -> str:
    """What keeps the whole queue waiting."""
    if off := holds.kill_switch(memory.home):
        return off
    try:
        if writer != "local":
            clients.program(memory.home, writer)
            check_budget(memory, writer)
        with locked(memory.home.lock("drain"), wait=False):
            return ""
    except (NoWriter, OverBudget) as error:
        return str(error)
    except Busy:
        return "a drain is running"


def _reason(memory: Memory, entry: queue.Entry, hold: str) -> str:
    if entry.kb != memory.kb:
        path = next((path for path, id in memory.log.kbs().items() if id == entry.kb), "")
        return f"it belongs to the knowledge base {path}"
    due = "due; the next drain takes it" + (f" (last time: {entry.error})" if entry.error else "")
    return hold or holds.backoff(memory, entry) or holds.debounce(memory) or due


def _row(entry: queue.Entry, reason: str) -> dict[str, Any]:
    shown = ("transcript", "session", "project", "trigger", "queued_at", "failures")
    return {name: getattr(entry, name) for name in shown} | {"reason": reason}


def _last_drain(memory: Memory) -> dict[str, Any] | None:
    if (event := memory.log.last("drain.finished", "drain.failed")) is None:
        return None
    return {
        "at": event.at,
        "transcript": event.data.get("transcript"),
        "outcome": event.data.get("outcome"),
        "writer": event.data.get("writer") or None,
        "notes": len(event.data.get("notes", ())),
        "error": event.data.get("message"),
    }
