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
    from reflect.daemon.client import judge
    from reflect.projections.catalog import reading
    from reflect.recall import rendering
    from reflect.recall.query import MOST_CHARACTERS, Query
    from reflect.secrets import mask

    started = time.perf_counter()
    scratch = visit.scratch("shown")
    shown = tuple(scratch.read().get("keys", ()))
    text = mask(text, MOST_CHARACTERS)
    projects = visit.project.aliases if visit.project else ()
    query = Query(text, rendering.MOST_NOTES, projects=projects, exclude=shown)
    passed = [hit for hit in judge(visit.home, query, visit.now, hurry=0.4) if not hit.withheld]
    with reading(visit.home) as notes:
        context, items, _ = rendering.injection(rendering.items_for(notes, passed))
    hits = [item.hit for item in items]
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
