"""The product's own score: how often a person has to teach the same thing twice."""

import re
from typing import NamedTuple

from reflect.events.envelope import Event
from reflect.events.log import Log
from reflect.events.types.feedback import CorrectionRepeated
from reflect.files import digest
from reflect.notes.terms import terms
from reflect.projections.catalog import StoredNote
from reflect.workers.memory import Memory

TEACHINGS = ("signal.correction", "signal.rule")

_FILLER = frozenset(("always", "never", "use", "don", "dont", "instead", "said", "told", "stop"))
_ENOUGH_SHARED = 0.75


class RepeatRate(NamedTuple):
    teachings: int
    after_injection: int  # the agent had the note and erred anyway
    not_recalled: int  # recall missed it

    @property
    def rate(self) -> float:
        return (
            (self.after_injection + self.not_recalled) / self.teachings if self.teachings else 0.0
        )


def repeat_rate(log: Log, since: str | None = None) -> RepeatRate:
    """One message may raise two signals; it counts once. Call `record_repeats` first."""
    teachings = {(signal.session, signal.at) for signal in log.read(*TEACHINGS, since=since)}
    repeats = [bool(e.data.get("injected")) for e in log.read("correction.repeated", since=since)]
    return RepeatRate(len(teachings), sum(repeats), len(repeats) - sum(repeats))


def record_repeats(memory: Memory) -> int:
    """Judge the teachings that arrived since the last call; return how many were repeats."""
    cursor, head = f"repeats:{memory.kb}", memory.log.head()
    after = int(memory.log.meta(cursor) or 0)
    if not (signals := list(memory.log.read(*TEACHINGS, after=after, until=head, kb=memory.kb))):
        return 0
    lessons = [(note, _words(note.key_insight)) for note in memory.notes.live(memory.clock())]
    drafts = []
    for signal in signals:
        said = _words(str(signal.data.get("quote", "")))
        for note, lesson in lessons:
            if _restates(said, lesson) and _was_known(memory, note, signal):
                repeat = CorrectionRepeated(key=note.key, injected=_was_shown(memory, note, signal))
                once = digest(f"repeat {signal.session} {signal.at}".encode())[:32]
                where = {"project": signal.project, "session": signal.session}
                draft = memory.draft(repeat, id=once, cause=signal.id, **where)
                drafts.append(draft._replace(at=signal.at))
                break
    recorded = memory.commit(drafts)
    memory.log.set_meta(cursor, str(head))
    return len(recorded)


def _words(text: str) -> set[str]:
    return {re.sub(r"(ing|ed|s)$", "", word) for word in terms(text) if word not in _FILLER}


def _restates(said: set[str], lesson: set[str]) -> bool:
    shared = len(said & lesson)
    return bool(shared) and (
        said == lesson or shared >= max(2, _ENOUGH_SHARED * min(len(said), len(lesson)))
    )


def _was_known(memory: Memory, note: StoredNote, signal: Event) -> bool:
    """The note was there before, and could have been injected in that project."""
    project = signal.project or ""
    if note.only_in not in ("", project, project.rpartition("/")[2]):
        return False
    return memory.log.last("note.*", note=note.key, until=signal.position) is not None


def _was_shown(memory: Memory, note: StoredNote, signal: Event) -> bool:
    """Earlier in the session: the correcting prompt recalls the note too, which is too late."""
    recalls = memory.log.read("recall.served", session=signal.session or "", note=note.key)
    return any(recall.at < signal.at for recall in list(recalls))
