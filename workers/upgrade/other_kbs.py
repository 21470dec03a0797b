"""Copy in the notes that 0.3 kept outside the knowledge base. The originals stay as they are."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reflect.errors import BadInput
from reflect.events.types.notes import NoteCaptured
from reflect.files import digest, read_if_present
from reflect.notes import layout
from reflect.notes.frontmatter import set_fields
from reflect.notes.note import read_note
from reflect.workers.memory import Memory
from reflect.workers.upgrade import due
from reflect.workers.upgrade.ids import stable_id
from reflect.workers.upgrade.storing import store_once

_HOOK_NOTES = ("lrn-mini-", "lrn-perm-", "lrn-test-fix-", "lrn-todo-done-")


def copy_older_kbs(memory: Memory) -> int:
    shards = memory.home.kb / "shards"
    return sum(
        copy_notes(memory, kb, kb.relative_to(shards).parts[0] if shards in kb.parents else "")
        for kb in due.older_kbs(memory.home)
    )


def copy_hook_notes(memory: Memory, kb: Path) -> int:
    return copy_notes(memory, kb, starting=_HOOK_NOTES)


def copy_notes(
    memory: Memory,
    kb: Path,
    project: str = "",
    starting: tuple[str, ...] = ("",),
    by: str = "upgrade",
) -> int:
    """Copy each note once, into the same place and with its sidecar; return how many were new."""
    copied = 0
    with memory.editing():
        for place, path in _notes_in(memory, kb, starting):
            content = _scoped(path.read_bytes(), project)
            id = stable_id(by, memory.kb, path.name, digest(content))
            if memory.log.find(id) or not (file := _free_name(memory, path, content)):
                continue
            sidecars = (read_if_present(path.with_name(n)) for n in layout.sidecar_names(path.name))
            note = NoteCaptured(
                key=next(key for key in layout.note_keys(file) if not memory.notes.get(key)),
                file=file,
                place=place,
                content=content,
                sidecar=next(filter(None, sidecars), None),
                by=by,
                reason=f"copied from {kb.name}",
            )
            copied += store_once(memory, note, id)
    return copied


def _notes_in(
    memory: Memory, kb: Path, starting: tuple[str, ...]
) -> Iterator[tuple[layout.Place, Path]]:
    for place in layout.FOLDERS:
        for name, status in sorted(layout.list_folder(kb, place, sidecars=False).items()):
            if not (path := kb / name).name.startswith(starting):
                continue
            if reason := layout.refusal(name, status.st_size):
                memory.warn(f"{path}: not imported: {reason}")
            else:
                yield place, path


def _scoped(content: bytes, project: str) -> bytes:
    """A shard's notes were recalled in its project alone, and the frontmatter now says so."""
    note = read_note(content)
    if project and not note.project:
        everywhere = note.text("scope").lower() in ("global", "universal")
        with suppress(BadInput):
            fields = {"project": project} | ({} if everywhere else {"scope": "project"})
            return set_fields(content, fields)
    return content


def _free_name(memory: Memory, path: Path, content: bytes) -> str | None:
    """The note's own name, or a longer one if another note has that. None if it is here already."""
    same = (content, path.read_bytes())
    for file in (path.name, f"{path.stem[:60]}-{digest(content)[:6]}{path.suffix}"):
        if not (known := memory.notes.where("file = ?", [file])):
            return file
        if any(memory.notes.revision(note).content in same for note in known):
            break
    return None
