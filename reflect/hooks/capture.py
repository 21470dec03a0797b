"""Notice teachings, and queue the transcript of a session that had one."""

from reflect.hooks.visit import Visit
from reflect.settings import core

_EXAMINED = 4000
_QUOTED = 1000


def run(visit: Visit) -> None:
    kind = visit.moment.kind
    if kind == "prompt" and visit.moment.prompt:
        _notice(visit)
    elif kind in ("turn_end", "session_end") or (
        kind == "before_compact" and visit.home.settings[core.AUTO_REFLECT]
    ):
        _queue(visit)


def _notice(visit: Visit) -> None:
    from reflect.secrets import mask
    from reflect.signals.cues import find_teachings

    moment = visit.moment
    for teaching in find_teachings(mask(moment.prompt, _EXAMINED)):
        signal = visit.emit(
            f"signal.{teaching.kind}",
            harness=moment.harness,
            transcript=moment.transcript,
            quote=mask(teaching.statement, _QUOTED),
            cue=teaching.cue,
        )
        visit.scratch("capture").write({"unqueued": signal})


def _queue(visit: Visit) -> None:
    moment, scratch = visit.moment, visit.scratch("capture")
    if moment.transcript and (signal := scratch.read().get("unqueued")):
        visit.emit(
            "transcript.queued",
            cause=signal,
            transcript=str(visit.home.path(moment.transcript)),
            harness=moment.harness,
            trigger=moment.source if moment.kind == "before_compact" else "stop",
            cwd=moment.cwd,
        )
        scratch.write({})
