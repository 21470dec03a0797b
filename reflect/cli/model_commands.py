"""What `embed` and `rerank` share: candidates in, one line of JSON out, and always exit 0."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

from reflect import clock
from reflect.cli.output import say_json
from reflect.errors import BadInput, OverLimit, ReflectError
from reflect.events.envelope import draft
from reflect.events.spool import append_or_spool
from reflect.harnesses.caller import calling_harness
from reflect.home import Home
from reflect.secrets import mask
from reflect.text import decode, one_line

Candidates = dict[str, str]  # text by id

_MOST_BYTES = 32 * 2**20


def answer(home: Home, op: str, query: str, work: Callable[[Candidates], dict[str, Any]]) -> None:
    started, candidates, error = time.perf_counter(), {}, ""
    try:
        candidates = _read_candidates()
        result = work(candidates)
    except Exception as failure:  # noqa: BLE001 - callers are promised JSON, whatever a model raises
        kind = "" if isinstance(failure, ReflectError) else f"{type(failure).__name__}: "
        error = one_line(mask(f"{kind}{failure}"), 500)
        result = {"error": error}
    say_json({"available": not error} | result)
    data = {
        "op": op,
        "query": mask(query, 8000)[:200],
        "candidates": len(candidates),
        "harness": calling_harness(home.env),
        "latency_ms": round((time.perf_counter() - started) * 1000, 1),
        "error": error,
    }
    append_or_spool(home, [draft("model_command.ran", data, at=clock.now(), kb=home.kb)])


def _read_candidates() -> Candidates:
    data = sys.stdin.buffer.read(_MOST_BYTES + 1) if sys.stdin and not sys.stdin.isatty() else b""
    if len(data) > _MOST_BYTES:
        raise OverLimit("the payload is over the limit of 32 MiB")
    try:
        listed = json.loads(decode(data))["candidates"]
    except (ValueError, KeyError, TypeError, RecursionError):
        listed = None
    if not isinstance(listed, list):
        raise BadInput("invalid payload")
    return {
        str(item["id"]): item["text"]
        for item in listed
        if isinstance(item, dict)
        and item.get("id") is not None
        and isinstance(item.get("text"), str)
    }
