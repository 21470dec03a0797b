"""Learn a lesson against what is already known, with no language model.

A rule said again reinforces its note. Of two that cannot both hold, the later teaching wins,
whichever was stored first. What is unsure, or nearly a duplicate, goes to a person for review.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, Literal

from reflect.clock import stamp
from reflect.events.types.notes import NoteEdited, NoteRemoved, NoteRevision
from reflect.events.types.reviews import ReviewOpened
from reflect.notes.applies import applicability
from reflect.notes.frontmatter import set_fields
from reflect.notes.lesson import UNSURE, Lesson, Source
from reflect.notes.note import Note, read_note
from reflect.notes.stance import content_words
from reflect.recall.rulebook import rule_of
from reflect.redaction import ERASED, without
from reflect.secrets import mask, masked
from reflect.workers.notes import disputes, settling
from reflect.workers.notes.editor import Editor, Known
from reflect.workers.notes.limits import limited
from reflect.workers.notes.lineage import key_of
from reflect.workers.notes.neighbours import gist, neighbours, relation
from reflect.workers.notes.revisions import file_for

# Read in a transcript afterwards, heard by a hook as it was said, or told to reflect outright.
How = Literal["read", "heard", "told"]

SAID_AGAIN = "taught again"

_MOST_SOURCES = 50
_MOST_CHANGES = 200
_RETIRING = ("superseded_by", "status", "retired_reason", "quarantine", "forget_after")
# A refinement rewords a note. Where it came from, and whether it still holds, stay as they were.
_KEPT = ("id", "created", "taught_at", "provenance", "superseded_by", "status")


def check(editor: Editor, key: str) -> None:
    """Hold a person's file against the rest. No note changes: any doubt goes to review."""
    known = editor.get(key)
    settling.settle(
        editor, known, neighbours(editor, known.note), ask=True, supersede=False, hold=False
    )
    disputes.raise_over(editor, key)


def check_imported(editor: Editor, key: str, imported: Collection[str]) -> None:
    """Hold a file's rule against the notes that no file gave. It never replaces one."""
    known = editor.get(key)
    near = [other for other in neighbours(editor, known.note) if other.key not in imported]
    if not any(_gives_way(editor, known, other) for other in near):
        settling.settle(editor, known, near, ask=True, supersede=False, hold=False)


def learn(
    editor: Editor,
    lesson: Lesson,
    *,
    how: How = "read",
    refines: str | None = None,
    replaces: Sequence[str] = (),
    is_evidence: bool = True,
    settle: bool = True,
) -> str | None:
    """Every lesson comes through here. Returns the key of the note that holds it, if any does.

    `refines` and `replaces` are keys. Unless `is_evidence`, it adds no weight to a known note.
    Without `settle`, the notes that it contradicts are left to the caller.
    """
    # An erased note may be taught again on purpose. An erased secret may not come back with it.
    lesson = lesson.cleaned(
        partial(without, editor.memory.log.fingerprints(of_notes=how != "told"))
    )
    if ERASED in lesson.key_insight and not content_words(lesson.key_insight.replace(ERASED, "")):
        return None
    lesson = limited(editor.memory, lesson, source := lesson.source or Source(editor.now))
    note = read_note(lesson.as_note(editor.now))
    near = [other for other in neighbours(editor, note) if other.key != refines]
    # A file's rule is no order and no guard, so it cannot stand in for the person's own word.
    alike = (other for other in near if relation(other.note, note) == "same")
    is_said = how != "read" or source.quote
    written = [other for other in alike if _is_a_files(editor, other)] if is_said else []
    near = [other for other in near if other not in written]
    with editor.unit():
        if refines:
            known, is_new = _refine(editor, editor.get(refines), lesson), False
        elif how == "told" and (same := _told_before(editor, lesson, note, near)):
            known, is_new = _tell_again(editor, same, lesson, note), same.status != "live"
        elif how != "told" and (same := _restated(editor, note, source, near, how)):
            known, is_new = reinforce(editor, same.key, source) if is_evidence else same, False
        else:
            known, is_new = create(editor, lesson), True
        for key in replaces:
            settling.replace_older(
                editor, editor.get(key), editor.get(known.key), "the writer saw a change"
            )
        for rule in written:
            _gives_way(editor, editor.get(rule.key), known)
        if settle:
            settling.settle(editor, known, near, ask=is_new, hold=how != "told")
        if is_new:
            disputes.raise_over(editor, known.key)
    return known.key


def approve(editor: Editor, key: str) -> None:
    """Let a held note be injected. If the words were the person's, they replace older ones."""
    known = editor.amend(key, {"quarantine": False, "authority": "promoted"})
    if UNSURE in known.note.tags:
        settling.settle(editor, known, neighbours(editor, known.note), ask=True, hold=False)


def create(editor: Editor, lesson: Lesson, verb: str = "Taught") -> Known:
    """The same words in another project, or after a change of mind, are another note."""
    when = stamp(lesson.source.at if lesson.source else editor.now, "seconds")
    while editor.is_taken(file_for(content := lesson.as_note(editor.now))):
        lesson = replace(lesson, body=f"{lesson.body}\n\n{verb} {when}.")
    return editor.create(content)


def reinforce(editor: Editor, key: str, source: Source) -> Known:
    """Count one more proof, once for each session."""
    known = editor.get(key)
    if known.status not in ("live", "superseded") or _is_from(known.note, source):
        return known
    record = _with_one_more_proof(known.note)
    record["sources"] = [*_sources(record), source.session or source.transcript][-_MOST_SOURCES:]
    fields = {"provenance": record, "taught_at": stamp(max(known.taught, source.at))}
    return editor.amend(key, fields, reason=SAID_AGAIN if source.quote else "borne out")


def retire(editor: Editor, key: str, reason: str, source: Source) -> None:
    """Stop injecting a note, unless it was taught after the words that withdraw it."""
    known = editor.get(key)
    if known.status != "live" or known.taught > source.at:
        return
    if editor.is_locked(key):
        summary = f'"{mask(known.note.title)}" may have been withdrawn'
        editor.record(ReviewOpened(kind="wrong", summary=summary, notes=[key]))
    else:
        editor.amend(key, {"status": "retired", "retired_reason": reason or None}, reason=reason)


def provenance(note: Note) -> dict[str, Any]:
    record = note.fields.get("provenance")
    return dict(record) if isinstance(record, dict) else {"source": record} if record else {}


def _with_one_more_proof(note: Note) -> dict[str, Any]:
    record = provenance(note)
    count = str(record.get("proof_count", 1))
    return record | {"proof_count": (int(count) if count.isdecimal() else 1) + 1}


def _sources(record: dict[str, Any]) -> list[Any]:
    return sources if isinstance(sources := record.get("sources"), list) else []


def _is_from(note: Note, source: Source) -> bool:
    record = provenance(note)
    seen = [record.get("session_id"), record.get("source_path"), *_sources(record)]
    names = [name for name in (source.session, source.transcript) if name]
    return not names or any(name in seen for name in names)


def _says_it(editor: Editor, known: Known, note: Note) -> bool:
    here = editor.projects.here_in(note.scope)
    return here.is_in(known.note.scope) and relation(known.note, note) == "same"


def _restated(
    editor: Editor, note: Note, source: Source, near: list[Known], how: How
) -> Known | None:
    """The note that already says this. A retired one counts if it was retired since."""
    same = [other for other in near if _says_it(editor, other, note)]
    for other in sorted(same, key=lambda other: other.status != "live"):
        if other.status == "superseded":
            successor = _successor(editor, other)
            if (successor.taught if successor else other.changed) >= source.at:
                return other
        elif other.status == "quarantined":
            ends_doubt = UNSURE in other.note.tags and UNSURE not in note.tags
            if "taught_at" in other.note.fields and not ends_doubt:  # held, not imported unseen
                return other
        elif other.status == "live" or other.changed >= source.at:
            return other
    # A change to a file is dated when it is noticed, perhaps just after a hook hears the rule anew.
    return _taken_back_since(editor, note, source) if how == "read" else None


def _successor(editor: Editor, known: Known) -> Known | None:
    name = known.note.text("superseded_by")
    pending = (other for other in map(editor.get, editor.keys) if other.note.id == name)
    stored = (editor.get(note.key) for note in editor.memory.notes.linked(name))
    return next(chain(pending, stored), None)


def _taken_back_since(editor: Editor, note: Note, source: Source) -> Known | None:
    """Deleted notes and earlier wordings are in no index, so only the latest are looked at."""
    memory = editor.memory
    changes = memory.log.read(
        NoteRemoved.TYPE,
        NoteEdited.TYPE,
        kb=memory.kb,
        since=stamp(source.at),
        newest_first=True,
        limit=_MOST_CHANGES,
    )
    for change in list(changes):
        if stored := memory.notes.get(key_of(change)):
            other = editor.get(stored.key)
            edited = NoteEdited.of(change)
            parents = map(NoteRevision.of, map(memory.log.get, edited.parents if edited else ()))
            gone = [read_note(parent.content) for parent in parents if parent]
            gone += [other.note] * (stored.place == "removed")
            if any(_says_it(editor, other._replace(note=was), note) for was in gone):
                return other
    return None


def _told_before(editor: Editor, lesson: Lesson, note: Note, near: list[Known]) -> Known | None:
    """The live note that says all of this, even for less of the world; or this very note."""
    same = [other for other in near if other.status == "live" and _says_all_of(other.note, note)]
    same.sort(key=lambda other: not _says_it(editor, other, note))
    namesakes = editor.memory.notes.with_file(file_for(lesson.as_note(editor.now)))
    return next(chain(same, (editor.get(stored.key) for stored in namesakes)), None)


def _says_all_of(one: Note, note: Note) -> bool:
    words = content_words(f"{gist(one)} {one.body}")
    return relation(one, note) == "same" and content_words(note.key_insight) <= words


def _is_a_files(editor: Editor, known: Known) -> bool:
    stored = editor.memory.notes.get(known.key)
    return stored is not None and rule_of(editor.memory.notes, stored).author == "file"


def _gives_way(editor: Editor, rule: Known, own: Known) -> bool:
    """Retire a file's rule if the person's note says all of it, wherever and whenever it holds."""
    if (rule.status, own.status) != ("live", "live") or own.note.expires or own.note.names("files"):
        return False
    if is_covered := _says_it(editor, own, rule.note) and _says_all_of(own.note, rule.note):
        editor.supersede(rule.key, own.key, "you taught it yourself")
    return is_covered


def _tell_again(editor: Editor, known: Known, lesson: Lesson, note: Note) -> Known:
    """Make it live and as wide as it was told now, keeping whatever was added to it since."""
    fields = masked({name: value for name, value in lesson.extra.items() if name != "taught_at"})
    if editor.by == "mcp":  # an agent may add to what a rule guards, but not take from it
        had = applicability(known.note)._asdict()
        for name in fields.keys() & {"commands", "forbids", "files", "protects"}:
            fields[name] = [*dict.fromkeys([*had[name], *note.names(name)])]
    if tags := [tag for tag in note.tags if tag not in known.note.tags]:
        fields["tags"] = [*known.note.tags, *tags]
    if known.note.only_in and not note.only_in:
        fields |= note.scope.fields
    now = {"taught_at": stamp(editor.now)}
    if known.status != "live":
        fields = dict.fromkeys(_RETIRING) | now | fields
        return editor.amend(known.key, fields, reason="taught anew", place="documents")
    is_amended = any(known.note.fields.get(name) != value for name, value in fields.items())
    if is_amended or editor.by == "mcp":  # only the person can repeat themselves
        return editor.amend(known.key, fields, reason="amended")
    fields = now | {"provenance": _with_one_more_proof(known.note)}
    return editor.amend(known.key, fields, reason=SAID_AGAIN)


def _refine(editor: Editor, known: Known, lesson: Lesson) -> Known:
    """Reword a note in place, unless a person has edited it or put it away."""
    edited = editor.memory.log.last("note.edited", note=known.key)
    doubted = known.status == "quarantined" and UNSURE in known.note.tags  # no model had judged it
    if (
        edited
        or editor.is_locked(known.key)
        or not (doubted or known.status in ("live", "superseded"))
    ):
        return known
    tags = [tag for tag in dict.fromkeys([*known.note.tags, *lesson.tags]) if tag != UNSURE]
    content = replace(lesson, tags=tags).as_note(editor.now)
    fresh = read_note(content).fields
    kept = {
        name: value
        for name, value in known.note.fields.items()
        if name in _KEPT or (name not in fresh and name not in ("project", "quarantine"))
    }
    guard = applicability(known.note)  # the person has been told of it, so it must not lapse
    bans = {"forbids": guard.forbids, "protects": guard.protects, "allows": guard.allows}
    kept |= {name: list(found) for name, found in bans.items() if found and not fresh.get(name)}
    return editor.rewrite(known.key, set_fields(content, kept), reason="refined by a model")
