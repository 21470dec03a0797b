"""When a person has to teach the same thing twice: the note gains weight, and may gain a guard."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from reflect.events.envelope import Event
from reflect.events.log import Log
from reflect.events.types.feedback import CorrectionRepeated
from reflect.events.types.notes import NoteRevised
from reflect.events.types.reviews import ReviewOpened
from reflect.events.types.signals import Teaching
from reflect.files import digest
from reflect.notes.comparison import compare
from reflect.notes.lesson import Source
from reflect.notes.note import read_note
from reflect.notes.stance import content_words, overlap
from reflect.notes.values import differ_in_one_place
from reflect.projections.catalog import StoredNote
from reflect.projections.projects import stored_projects
from reflect.recall.rulebook import rule_of
from reflect.scope import Scope
from reflect.secrets import mask
from reflect.workers.notes import learning
from reflect.workers.notes.editor import Editor, edit
from reflect.workers.store import Memory

TEACHINGS = ("signal.correction", "signal.rule")

_UNHEARD = ("drain", "remember", "browser")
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
    """One message may raise two signals, or none; it counts once. Call `record_repeats` first."""
    events = list(log.read(*TEACHINGS, CorrectionRepeated.TYPE, since=since))
    teachings = {(event.session, event.at) for event in events}
    repeats = [one.injected for one in filter(None, map(CorrectionRepeated.of, events))]
    return RepeatRate(len(teachings), sum(repeats), len(repeats) - sum(repeats))


def record_repeats(memory: Memory) -> int:
    """Judge the teachings that arrived since the last call; return how many were repeats."""
    cursor, head = f"repeats:{memory.kb}", memory.log.head()
    after = int(memory.log.meta(cursor) or 0)
    read = memory.log.read(*TEACHINGS, NoteRevised.TYPE, after=after, until=head, kb=memory.kb)
    if not (events := [event for event in read if event.origin == memory.log.origin]):
        return 0
    found = [*_heard(memory, events), *_learned_again(memory, events)]
    recorded = sum(_record(memory, note, saying) for note, saying in found)
    memory.log.set_meta(cursor, str(head))
    return recorded


def _heard(memory: Memory, events: list[Event]) -> Iterator[tuple[StoredNote, Event]]:
    signals = Teaching.among(events)
    notes = memory.notes.live(memory.clock(), team=True) if signals else []
    for signal, said in signals:
        for note in notes:
            if _restates(said.quote, note.key_insight) and _was_known(memory, note, signal):
                yield note, signal
                break


def _learned_again(memory: Memory, events: list[Event]) -> Iterator[tuple[StoredNote, Event]]:
    """Repeats that no hook heard. Each event is dated by when the words were said."""
    for event in events:
        revision = NoteRevised.of(event)
        if revision and revision.reason == learning.SAID_AGAIN and revision.by in _UNHEARD:
            said = read_note(revision.content).text("taught_at")
            if note := memory.notes.get(revision.key):
                yield note, event._replace(at=said)


def _record(memory: Memory, note: StoredNote, saying: Event) -> bool:
    """False if it is on record already."""
    once, session = digest(f"repeat {saying.session} {saying.at}".encode())[:32], saying.session
    heard = Teaching.of(saying)
    with edit(memory, "repeat", cause=saying.id, project=saying.project, session=session) as editor:
        earlier = memory.log.read(CorrectionRepeated.TYPE, session=session or "", note=note.key)
        if memory.log.get(once) or (session and not heard and list(earlier)):
            return False
        repeat = CorrectionRepeated(key=note.key, injected=_was_shown(memory, note, saying))
        if heard and note.place == "documents":
            at = datetime.fromisoformat(saying.at)
            said = Source(at, session or "", heard.transcript, quote=heard.quote)
            learning.reinforce(editor, note.key, said)
        if repeat.injected:
            _offer_more(editor, note)
        editor.commit()
        memory.commit([memory.draft(repeat, id=once, **editor.context)._replace(at=saying.at)])
    return True


def _offer_more(editor: Editor, note: StoredNote) -> None:
    """Telling the agent was not enough. Each offer is made once."""
    rule = rule_of(editor.memory.notes, note)
    kind = "guard" if rule.bans else "pin"
    opened = editor.memory.log.read(ReviewOpened.TYPE, kb=editor.memory.kb, note=note.key)
    is_taken = rule.guard == "always" if rule.bans else rule.pinned
    if not is_taken and kind not in [review.kind for _, review in ReviewOpened.among(opened)]:
        summary = f"The agent had this rule, and broke it: {mask(note.title)}"
        editor.record(ReviewOpened(kind=kind, summary=summary, notes=[note.key]))


def _restates(said: str, lesson: str) -> bool:
    """A change of mind shares a lesson's words too, but is no repeat."""
    spoken, written = content_words(said), content_words(lesson)
    if not (shared := spoken & written):
        return False
    alike = len(shared) >= 2 and overlap(spoken, written) >= _ENOUGH_SHARED
    verdict = compare(lesson, said)
    return verdict == "same" or (
        verdict == "unrelated" and alike and not differ_in_one_place(lesson, said)
    )


def _was_known(memory: Memory, note: StoredNote, signal: Event) -> bool:
    """The note was there before, and could have been injected in that project."""
    if not stored_projects(memory.state).here_in(Scope(signal.project or "")).is_in(note.scope):
        return False
    return memory.log.last("note.*", note=note.key, until=signal.position) is not None


def _was_shown(memory: Memory, note: StoredNote, signal: Event) -> bool:
    """Earlier in the session: the correcting prompt recalls the note too, which is too late."""
    recalls = memory.log.read(
        "recall.served", "guard.stopped", session=signal.session or "", note=note.key
    )
    return any(recall.at < signal.at for recall in list(recalls))
