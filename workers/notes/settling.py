"""Of two notes that cannot both hold, the later teaching wins. What is unsure goes to review."""

from reflect.events.types.reviews import ReviewOpened
from reflect.events.types.signals import ContradictionSignal
from reflect.notes.comparison import Verdict
from reflect.notes.note import Note
from reflect.notes.stance import stance_of
from reflect.notes.values import differ_in_one_place, other_value
from reflect.secrets import mask
from reflect.workers.notes.editor import Editor, Known
from reflect.workers.notes.neighbours import duplicate_of, neighbours, relation

_REASONS = {"negated": "one denies the other", "changed": "the decision changed"}


def settle(
    editor: Editor,
    known: Known,
    near: list[Known],
    *,
    ask: bool,
    hold: bool,
    supersede: bool = True,
) -> None:
    """Set a note against its live neighbours.

    With `ask`, doubts go to review, and with `hold` a near-duplicate is not injected meanwhile.
    """
    doubtful, unrelated = [], []
    for key in (other.key for other in sorted(near, key=lambda other: other.taught)):
        known, other = editor.get(known.key), editor.get(key)
        if key == known.key or (known.status, other.status) != ("live", "live"):
            continue
        older, newer = _in_order(other, known)
        verdict = relation(older.note, newer.note)
        if supersede and verdict in _REASONS and _same_reach(editor, older.note, newer.note):
            replace_older(editor, other, known, _REASONS[verdict])
        elif verdict in (*_REASONS, "unsure"):
            doubtful.append(other)
        elif editor.projects.are_same(other.note.scope, known.note.scope):
            unrelated.append(other)
    if not ask or editor.get(known.key).status != "live":
        return
    if doubtful:
        older, newer = _in_order(doubtful[-1], known)
        editor.record(ContradictionSignal(older=older.key, newer=newer.key, sure=False))
        _review(editor, "contradiction", "may replace", older, newer)
    elif double := duplicate_of(editor.memory.home, known.note, unrelated):
        if hold and known.taught >= double.taught:
            editor.amend(known.key, {"quarantine": True}, reason="held as a near-duplicate")
        _review(editor, "duplicate", "nearly repeats", *_in_order(double, known))


def change_in(editor: Editor, passing: Note) -> Verdict:
    """What words that were not put as a rule do to the live notes. Only a new value is plain."""
    rule, found = passing.key_insight, set[Verdict]()
    for old in (other.note for other in neighbours(editor, passing) if other.status == "live"):
        if relation(old, passing) == "changed":
            found.add("changed" if differ_in_one_place(old.key_insight, rule) else "unsure")
        elif stance_of(rule).changes and other_value(old.key_insight, rule):
            found.add("unsure")
    return "changed" if "changed" in found else "unsure" if found else "unrelated"


def _same_reach(editor: Editor, older: Note, newer: Note) -> bool:
    """A rule for one project, or for a while, may be an exception to a wider one."""
    if newer.expires and not older.expires:
        return False
    same = editor.projects.are_same(older.scope, newer.scope)
    return same or not (older.only_in or older.text("scope"))


def _in_order(stored: Known, arriving: Known) -> tuple[Known, Known]:
    return (stored, arriving) if stored.taught <= arriving.taught else (arriving, stored)


def replace_older(editor: Editor, stored: Known, arriving: Known, reason: str) -> None:
    if stored.key == arriving.key or (stored.status, arriving.status) != ("live", "live"):
        return
    older, newer = _in_order(stored, arriving)
    if editor.is_locked(older.key):
        _review(editor, "contradiction", "may replace", older, newer)
        return
    editor.supersede(older.key, newer.key, reason)
    editor.record(ContradictionSignal(older=older.key, newer=newer.key, reason=reason))


def _review(editor: Editor, kind: str, verb: str, older: Known, newer: Known) -> None:
    summary = f'"{mask(newer.note.title)}" {verb} "{mask(older.note.title)}"'
    editor.record(ReviewOpened(kind=kind, summary=summary, notes=[older.key, newer.key]))
