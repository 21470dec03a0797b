"""Recall through the warm daemon, else in this process. The answer is the same either way."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from reflect.errors import Unavailable
from reflect.home import Home
from reflect.models import wire
from reflect.models.embedder import load_embedder, model_name
from reflect.projections.catalog import StoredNote
from reflect.recall.query import MOST_CHARACTERS, Hit, Query

Warn = Callable[[str], None]

_GLANCE_SECONDS = 0.1


def search(home: Home, query: Query, now: datetime, warn: Warn = lambda _: None) -> list[Hit]:
    """`Engine.search`. `warn` is told when the model is missing and keywords answered alone."""
    return _recall(home, query, now, warn, gated=False, hurry=None)


def judge(
    home: Home,
    query: Query,
    now: datetime,
    warn: Warn = lambda _: None,
    *,
    hurry: float | None = None,
) -> list[Hit]:
    """`Engine.judge`. A hook gives the seconds it can wait as `hurry`, and never loads a model."""
    return _recall(home, query, now, warn, gated=True, hurry=hurry)


def warm(home: Home) -> None:
    """Have the daemon get ready for this knowledge base, without waiting for it."""
    if name := model_name(home):
        with suppress(wire.NoAnswer):
            wire.ask(home, {"op": "warm", "kb": str(home.kb), "model": name}, hurry=_GLANCE_SECONDS)


def status(home: Home) -> wire.Message | None:
    """The running daemon's `pid` and loaded `models`, or None. Never starts one."""
    with suppress(wire.NoAnswer):
        return wire.exchange(home, {"op": "status"}, 2)
    return None


def stop(home: Home) -> None:
    with suppress(wire.NoAnswer):
        wire.exchange(home, {"op": "stop"}, 2)


def _recall(
    home: Home, query: Query, now: datetime, warn: Warn, *, gated: bool, hurry: float | None
) -> list[Hit]:
    query = query._replace(text=query.text[:MOST_CHARACTERS])
    if name := model_name(home):  # keywords alone have nothing to keep warm
        request = {"op": "recall", "kb": str(home.kb), "model": name, "gated": gated}
        asked = {"query": query._asdict(), "now": now.isoformat()}
        with suppress(wire.NoAnswer):
            answer = wire.ask(home, request | asked, hurry=hurry)
            if answer["obstacle"]:
                warn(f"{answer['obstacle']}; searching by keywords only")
            return [Hit(StoredNote(*note), *rest) for note, *rest in answer["hits"]]
    from reflect.recall.engine import Engine

    model = None
    try:
        model = load_embedder(name) if name and hurry is None else None
    except Unavailable as error:
        warn(f"{error}; searching by keywords only")
    engine = Engine(home, model)
    return engine.judge(query, now) if gated else engine.search(query, now)
