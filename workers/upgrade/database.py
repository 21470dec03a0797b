"""Make notes of the knowledge that only the database of 0.3 holds. Its tables are only read."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from reflect.clock import parse_time
from reflect.events.database import has_table
from reflect.events.types.notes import NoteRevised, NoteSuperseded
from reflect.harnesses.claude_projects import project_of_path
from reflect.notes.lesson import Lesson
from reflect.projections import journal
from reflect.projections.catalog import StoredNote
from reflect.text import one_line
from reflect.workers.memory import Memory
from reflect.workers.notes import curation
from reflect.workers.upgrade import due
from reflect.workers.upgrade.state_files import stable_id

Row = defaultdict[str, str]  # every value as text; a column that an older file lacks is ""

_RETIRED = ("superseded", "reverted", "rejected", "archived")
_TIERS = {"high": "0.9", "medium": "0.6", "low": "0.3"}


def import_knowledge(memory: Memory, db: sqlite3.Connection) -> int:
    """Return the number of notes made. A row is imported once, whatever becomes of its note."""
    with memory.editing():
        made = _learnings(memory, list(_rows(db, "learnings")))
        for table, lesson_of in _TABLES.items():
            for row in _rows(db, table):
                if lesson := lesson_of(row):
                    made += _store(memory, lesson, row, table, lesson.title, lesson.body)
    return made


def import_policies(memory: Memory) -> int:
    made = 0
    with memory.editing():
        for name in due.POLICIES:
            for record in journal.in_file(memory.home.state / name):
                rule = defaultdict(str, {key: str(value or "") for key, value in record.items()})
                if lesson := _policy(rule):
                    made += _store(memory, lesson, rule, name, lesson.body)
    return made


def _rows(db: sqlite3.Connection, table: str) -> Iterator[Row]:
    if has_table(db, table):
        cursor = db.execute(f"SELECT * FROM {table} ORDER BY rowid")
        columns = [column[0] for column in cursor.description]
        for values in cursor.fetchall():
            texts = ("" if value is None else str(value).strip() for value in values)
            yield defaultdict(str, zip(columns, texts, strict=True))


def _store(memory: Memory, lesson: Lesson, row: Row, *source: str) -> int:
    id = stable_id("upgrade", memory.kb, *source)
    content = lesson.as_note(parse_time(row["created_at"]) or memory.clock())
    file = curation.file_for(content)
    if memory.log.find(id) or memory.notes.where("file = ?", [file]):
        return 0
    return len(memory.append(curation.creation(memory, file, content, by="upgrade"), id=id))


def _learnings(memory: Memory, rows: list[Row]) -> int:
    made = 0
    notes = _notes_by_name(memory)
    for row in rows:
        if row["title"] and not _note_of(row, notes):
            lesson = _learning(row)
            made += _store(memory, lesson, row, "learnings", row["id"])
    notes = _notes_by_name(memory)
    noted = {row["id"]: note for row in rows if (note := _note_of(row, notes))}
    standing = {noted[row["id"]].key for row in rows if row["id"] in noted and not _is_retired(row)}
    for row in rows:
        if (note := noted.get(row["id"])) and note.place == "documents":
            retired = note.key not in standing
            _carry_over(memory, note, row, noted.get(row["superseded_by_learning_id"]), retired)
    return made


def _notes_by_name(memory: Memory) -> dict[str, StoredNote]:
    """By title, file name and id. Those in `documents/` come last, and so win."""
    notes = memory.notes.where("place != 'team' ORDER BY place = 'documents'")
    return {name: note for note in notes for name in (note.title.lower(), note.file, note.id)}


def _note_of(row: Row, notes: dict[str, StoredNote]) -> StoredNote | None:
    names = (_own_id(row), row["content_hash"], PurePosixPath(row["artifact_path"]).name)
    known = (notes.get(name) for name in (*names, one_line(row["title"]).lower()) if name)
    return next(filter(None, known), None)


def _own_id(row: Row) -> str:
    return f"lrn-{row['id']}"


def _is_retired(row: Row) -> bool:
    return row["status"] in _RETIRED or row["is_latest"] == "0"


def _carry_over(
    memory: Memory, note: StoredNote, row: Row, successor: StoredNote | None, retired: bool
) -> None:
    """0.3 kept retirement and expiry in the row alone. Once only, so a person can overrule it."""
    fields = {}
    if row["forget_after"] and not note.expires and retired == _is_retired(row):
        fields["forget_after"] = row["forget_after"]
    if retired and note.retired in ("", "quarantined"):
        if successor and successor.key != note.key:
            fields["superseded_by"] = successor.id
        else:
            fields["status"] = "reverted" if row["status"] == "reverted" else "retired"
    id = stable_id("upgrade", memory.kb, row["id"], retired)
    if fields and not memory.log.find(id):
        kind = NoteSuperseded if "superseded_by" in fields else NoteRevised
        reason = row["revert_reason"] or "as the database of 0.3 had it"
        change = curation.amendment(memory, note, fields, by="upgrade", reason=reason, kind=kind)
        memory.append(change, id=id)


def _lesson(row: Row, title: str, text: str, table: str, confidence: str = "") -> Lesson:
    try:
        weight = min(max(round(float(_TIERS.get(confidence.lower(), confidence)), 2), 0), 1)
    except ValueError:
        weight = 0.6
    provenance: dict[str, object] = {"source_tool": "reflect", "imported_from": table}
    if row["proof_count"].isdecimal():
        provenance["proof_count"] = int(row["proof_count"])
    return Lesson(
        title,
        one_line(text, 300),
        text,
        category=row["category"] or "preferences",
        confidence="high" if weight >= 0.8 else "medium" if weight >= 0.5 else "low",
        project=row["project_id"] or None,
        extra={"confidence_num": weight, "provenance": provenance},
    )


def _learning(row: Row) -> Lesson:
    text = row["title"]
    lesson = _lesson(row, text, text, "learnings", row["confidence_num"] or row["confidence"])
    quotable = row["source_quote"] and row["privacy_level"] in ("", "internal")
    source = row["source_path"] or row["source_memory_ids"]
    return replace(
        lesson,
        body=f"{text}\n\n> {one_line(row['source_quote'], 2000)}" if quotable else text,
        project=project_of_path(source) if row["scope"] == "project" else None,
        extra={"id": _own_id(row)} | lesson.extra,
    )


def _observation(row: Row) -> Lesson | None:
    lesson = _lesson(row, row["content"], row["content"], "observations")
    fields = {"type": "observation", "status": row["status"] or "active"}
    return replace(lesson, extra=lesson.extra | fields) if row["content"] else None


def _slot(row: Row) -> Lesson | None:
    title = _about(row["name"], row["project_id"])
    return _lesson(row, title, row["content"], "slots") if row["content"] else None


def _persona(row: Row) -> Lesson | None:
    title = _about(row["field_name"], row["project_id"])
    text = f"{title}: {row['value']}"
    return _lesson(row, title, text, "project_persona", row["confidence"]) if row["value"] else None


def _proposal(row: Row) -> Lesson | None:
    """An edit that nobody decided on waits in quarantine, where `reflect review` shows it."""
    if not row["diff"] or row["status"] not in ("", "pending", "proposed"):
        return None
    title = f"Proposed edit to {PurePosixPath(row['target_path'] or row['agent_file']).name}"
    lesson = _lesson(row, title, title, "proposals")
    body = f"```diff\n{row['diff'][:100_000]}\n```"
    return replace(lesson, body=body, extra=lesson.extra | {"quarantine": True})


def _policy(rule: Row) -> Lesson | None:
    if not (rule["pattern"] or rule["message"]):
        return None
    what = " ".join(filter(None, (rule["tool"], rule["pattern"] and f"`{rule['pattern']}`")))
    title = f"{rule['decision'].capitalize() or 'Mind'} {what}"
    text = f"{title}: {rule['message']}" if rule["message"] else title
    return _lesson(rule, title, text, "policy rules", rule["confidence"])


def _about(name: str, project: str) -> str:
    return name.replace("_", " ").capitalize() + (f" in {project}" if project else "")


_TABLES = {
    "observations": _observation,
    "slots": _slot,
    "project_persona": _persona,
    "proposals": _proposal,
}
