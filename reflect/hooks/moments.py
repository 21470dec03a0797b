"""Which notes each moment calls for."""

import sqlite3
from collections.abc import Callable, Sequence

from reflect import clock
from reflect.daemon import client
from reflect.events.database import is_corrupt
from reflect.harnesses.neutral import Tool
from reflect.hooks.context import Context
from reflect.hooks.delivery import deliver, fleet_backend
from reflect.hooks.visit import Visit
from reflect.recall.listed import Listed
from reflect.recall.rendering import Pick, passing
from reflect.secrets import mask
from reflect.settings import core

# Shares of the time that the hook has left, which leave enough for keywords to answer after both.
_DAEMON_SHARE = 0.6
_GIT_SHARE = 0.3


def at_session_start(visit: Visit) -> None:
    """A new context; or a compacted one, which first gets back the last notes that it held."""
    context, source = Context(visit, visit.moment.agent), visit.moment.source
    if source == "compact":
        context.compact()
        deliver(visit, "compaction", "", [*_lost(visit), *_opening(visit)[1]])
    else:
        if source == "clear":
            context.clear()
        if visit.moment.injects:
            deliver(visit, "session_start", *_opening(visit))
    if not (visit.project and visit.moment.injects):  # or asking it has started it
        client.warm(visit.home)
    _catch_up(visit)


def before_compaction(visit: Visit) -> None:
    """Some clients do not tell us afterwards."""
    Context(visit, visit.moment.agent).compact()


def at_prompt(visit: Visit) -> None:
    if not visit.moment.injects or fleet_backend(visit) == "bank":
        return
    # Some clients announce no session start after a compaction.
    picks = _ranked(visit, visit.moment.prompt) + _lost(visit)
    if visit.moment.source == "startup":  # this client cannot inject at its session's start
        picks += _opening(visit)[1]
    deliver(visit, "prompt", visit.moment.prompt, _not_overruled(visit, picks), even_if_empty=True)


def before_delegating(visit: Visit, task: str) -> None:
    keys = [pick.hit.note.key for pick in _ranked(visit, task)]
    Context(visit, "").hand_over(keys)


def at_subagent_start(visit: Visit) -> None:
    """What its task recalls, or else what its parent last got; then the project's rules."""
    if not visit.moment.injects or fleet_backend(visit) == "bank":
        return
    parent, listed = Context(visit, ""), _listed(visit)
    if task := visit.moment.tool:
        picks = _ranked(visit, task.command)
    elif (keys := parent.take_over()) is None:
        picks = listed.by_key(parent.shown()[::-1], "the parent agent was given it")
    else:
        picks = listed.by_key(keys, "it fits the subagent's task")
    deliver(visit, "subagent_start", "", [*picks, *listed.standing_rules()])


def at_files(visit: Visit, paths: Sequence[str], named: dict[int, str]) -> None:
    deliver(visit, "file", " ".join(paths), _listed(visit).naming(named))


def at_failure(visit: Visit, tool: Tool) -> None:
    from reflect.recall.failures import error_in

    if error := error_in(tool.output):
        text = f"{mask(tool.command, 200)}\n{error}"
        deliver(visit, "failure", text, _ranked(visit, text, error))


_AT: dict[str, Callable[[Visit], None]] = {
    "session_start": at_session_start,
    "before_compact": before_compaction,
    "prompt": at_prompt,
    "subagent_start": at_subagent_start,
}


def at(visit: Visit) -> None:
    try:
        _AT[visit.moment.kind](visit)
    except sqlite3.DatabaseError as error:
        if is_corrupt(error):
            visit.start_job("reindex", "--force")  # which meets the damage too, and mends it
        raise


def _opening(visit: Visit) -> tuple[str, list[Pick]]:
    """A description of the work in hand, and the notes for it. Rules keep at least one place."""
    if not (project := visit.project):
        return "", []
    from reflect.hooks.working_tree import recent_work
    from reflect.recall.named_files import notes_naming

    subjects, changed = recent_work(visit.home, project, _time_left(visit) * _GIT_SHARE)
    text = "\n".join(filter(None, [project.name, project.branch, *subjects, *changed]))
    listed = _listed(visit)
    rules = listed.standing_rules()
    fitting = listed.naming(notes_naming(visit.home, changed))
    fitting += _ranked(visit, text)
    return text, [*rules[:1], *fitting, *rules[1:]]


def _not_overruled(visit: Visit, picks: list[Pick]) -> list[Pick]:
    """A prompt that changes a rule must not be answered with the old one."""
    rules = [draft.data["quote"] for draft in visit.drafts if draft.type == "signal.rule"]
    if not (rules and picks):
        return picks
    from reflect.notes.comparison import compare

    def stands(pick: Pick) -> bool:
        verdicts = (compare(pick.hit.note.key_insight, rule) for rule in rules)
        return {"negated", "changed"}.isdisjoint(verdicts)

    return list(filter(stands, picks))


def _lost(visit: Visit) -> list[Pick]:
    """What a compaction took away, the latest first."""
    keys = Context(visit, visit.moment.agent).take_lost()
    return _listed(visit).by_key(keys[::-1], "it was in the context before")


def _catch_up(visit: Visit) -> None:
    """Notes edited by hand and a changed model are left to a reindex, which no hook waits for."""
    if visit.home.settings[core.NO_JOBS] or not visit.home.documents.is_dir():
        return
    from reflect.workers.notes.embedding import embed_in_background
    from reflect.workers.notes.freshness import is_fresh

    if is_fresh(visit.home):
        embed_in_background(visit.home)
    else:
        visit.start_job("reindex")


def _ranked(visit: Visit, text: str, error: str = "") -> list[Pick]:
    seconds = _time_left(visit) * _DAEMON_SHARE
    return passing(client.judge(visit.home, visit.query(text, error), visit.now, hurry=seconds))


def _listed(visit: Visit) -> Listed:
    return Listed(visit.home, visit.aliases, visit.now)


def _time_left(visit: Visit) -> float:
    return visit.home.settings[core.HOOK_SECONDS] - (clock.now() - visit.now).total_seconds()
