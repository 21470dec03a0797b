"""Recall at the moments that call for it."""

import time

from reflect.hooks.visit import Visit


def run(visit: Visit) -> None:
    moment = visit.moment
    if moment.kind == "prompt" and moment.prompt:
        _recall(visit, moment.prompt)
    elif moment.kind == "session_start":
        if moment.source in ("compact", "clear"):
            visit.scratch("shown").write({})
        if visit.project:
            _recall(visit, f"{visit.project.name} {visit.project.branch}")


def _recall(visit: Visit, text: str) -> None:
    from reflect.recall import rendering
    from reflect.recall.gate import judge
    from reflect.recall.query import MOST_CHARACTERS, Query
    from reflect.secrets import mask

    started = time.perf_counter()
    scratch = visit.scratch("shown")
    shown = tuple(scratch.read().get("keys", ()))
    text = mask(text, MOST_CHARACTERS)
    projects = visit.project.aliases if visit.project else ()
    query = Query(text, rendering.MOST_NOTES, projects=projects, exclude=shown)
    passed = [hit for hit in judge(visit.home, query, visit.now) if not hit.withheld]
    context, hits = rendering.injection(passed)
    visit.reply = visit.reply._replace(context=context)
    if hits:
        scratch.write({"keys": [*shown, *(hit.note.key for hit in hits)]})
    visit.emit(
        "recall.served",
        moment=visit.moment.kind,
        harness=visit.moment.harness,
        query=text[:200] if hits else "",
        notes=[{"key": hit.note.key, "id": hit.note.id, "score": hit.score} for hit in hits],
        characters=len(context),
        latency_ms=round((time.perf_counter() - started) * 1000, 1),
    )
