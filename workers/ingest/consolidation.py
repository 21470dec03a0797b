"""Merging scattered memory files into a project's `.agents/MEMORY.md`."""

import re
from collections.abc import Iterator, Sequence
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from reflect.errors import Conflict
from reflect.files import read_if_present, write_atomic
from reflect.notes.note import Note, read_note
from reflect.secrets import mask
from reflect.text import decode, encoding_of
from reflect.workers.ingest.pieces import POINTER, sections

MOST_LINES = 200
# Claude Code resolves an include from the including file's folder, and 0.3 wrote it from the top.
INCLUDES = ("@.agents/MEMORY.md", "@../.agents/MEMORY.md")

_BULLET = re.compile(r"(?:[-*+]|\d{1,3}[.)]) ")
_NEGATIONS = frozenset(("not", "no", "never", "t", "cannot", "avoid", "without", "unless"))
# `C++` is not `C#`, `<= 18` is not `>= 18`, and `--force` is not part of `--force-with-lease`.
_WORD = re.compile(r"-{0,2}\w++(?:[./-]\w++)*+[+#]*+|[<>]=?|[!=]=")

Outline = list[tuple[str, list[str]]]  # each heading and its items, with their blank lines


class Edit(NamedTuple):
    path: Path
    before: bytes | None
    after: str

    def diff(self, top: Path) -> str:
        name = str(self.path.relative_to(top))
        old, new = decode(self.before or b"").splitlines(), self.after.splitlines()
        return "\n".join(unified_diff(old, new, name, name, lineterm=""))

    def apply(self) -> None:
        if read_if_present(self.path) != self.before:
            raise Conflict(f"{self.path} changed meanwhile; run this again")
        crlf = "\r\n" in (self.before or b"").decode(encoding_of(self.before or b""), "replace")
        write_atomic(self.path, self.after.replace("\n", "\r\n" if crlf else "\n").encode())


class Merge(NamedTuple):
    edits: list[Edit]
    left_out: int  # items for which there was no room


def merge(checkout: Path, folders: Sequence[Path]) -> Merge:
    """What the project's file says already is kept, unless a fuller version of it turns up."""
    target = checkout / ".agents" / "MEMORY.md"
    before = read_if_present(target)
    outline = _outline(decode(before or b"").rstrip("\n") or "# Project memory\n")
    unchanged, left_out = _rendered(outline), 0
    for heading, item in (found for folder in folders for found in _items_in(folder)):
        longer = _with(outline, heading, item)
        if longer == outline or _rendered(longer).count("\n") <= MOST_LINES:
            outline = longer
        else:
            left_out += 1
    changed = _rendered(outline) != unchanged
    edits = [Edit(target, before, _rendered(outline))] if changed else []
    return Merge(edits + (_inclusion(checkout) if changed or before else []), left_out)


def _inclusion(checkout: Path) -> list[Edit]:
    files = [checkout / ".claude" / name for name in ("CLAUDE.md", "AGENTS.md")]
    path = next(filter(Path.is_file, files), files[0])
    before = read_if_present(path)
    text = decode(before or b"").rstrip("\n")
    if any(include in text for include in INCLUDES):
        return []
    return [Edit(path, before, "\n".join([text, "", *INCLUDES, ""]).lstrip("\n"))]


def delete_merged(folder: Path) -> bool:
    """Delete the files that `merge` read, and the folder if nothing else is in it."""
    if folder.is_symlink():  # the files belong to whatever it points at
        folder.unlink()
        return True
    for path in _files_in(folder):
        path.unlink()
    if emptied := not any(folder.iterdir()):
        folder.rmdir()
    return emptied


def _files_in(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_file, folder.glob("*.md")))


def _items_in(folder: Path) -> Iterator[tuple[str, str]]:
    for path in _files_in(folder):
        note = read_note(mask(decode(path.read_bytes())).encode())
        if note.fields and path.name != "MEMORY.md":  # a file with one fact
            yield "", _fact(note)
            continue
        for heading, items in _outline(note.body):
            topic = heading if heading.startswith("## ") else ""
            yield from ((topic, item.rstrip()) for item in items if not POINTER.match(item))


def _fact(note: Note) -> str:
    """The rule is often in the description alone, with only its reason in the body."""
    gist, body = note.text("description") or note.key_insight, note.body.strip()
    text = body if _says(body, gist) else gist if _says(gist, body) else f"{gist}\n{body}"
    return "- " + "\n  ".join(filter(str.strip, text.split("\n"))).removeprefix("- ")


def _outline(text: str) -> Outline:
    return [(heading, _items(lines)) for heading, lines in sections(text) if heading or lines]


def _items(lines: list[str]) -> list[str]:
    """Bullets, paragraphs and code blocks."""
    items: list[list[str]] = []
    fenced = False
    for line in lines:
        opens = line[:1].strip() and (not items or not items[-1][-1].strip() or _BULLET.match(line))
        if not items or (opens and not fenced):
            items.append([])
        items[-1].append(line)
        fenced ^= line.lstrip().startswith(("```", "~~~"))
    return ["\n".join(item) for item in items]


def _with(outline: Outline, heading: str, item: str) -> Outline:
    """The outline with one more item, unless it is a repeat."""
    held = [old for _, items in outline for old in items if _words(old)]
    if not _words(item) or any(_says(old, item) for old in held):
        return outline
    if briefer := next((old for old in held if _says(item, old)), None):
        fuller = item + briefer[len(briefer.rstrip()) :]
        return [(h, [fuller if old == briefer else old for old in items]) for h, items in outline]
    result = [(h, list(items)) for h, items in outline]
    fitting = (items for h, items in result if _words(h) == _words(heading) or not heading)
    if (items := next(fitting, None)) is None:
        _end_with_blank(result[-1][1])
        result.append((heading, items := [""]))
    last = items[-1] if items else ""
    if _BULLET.match(last) and _BULLET.match(item):
        items[-1] = last.rstrip()
    else:
        _end_with_blank(items)
    items.append(f"{item}\n")
    return result


def _end_with_blank(items: list[str]) -> None:
    if not items or items[-1].rpartition("\n")[2].strip():
        items.append("")


def _says(fuller: str, briefer: str) -> bool:
    """`Never use npm` holds the words of `Use npm`, but does not say it."""
    before, found, _ = f" {_words(fuller)} ".partition(f" {_words(briefer)} ")
    return bool(found) and _NEGATIONS.isdisjoint(before.split())


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.lower()))


def _rendered(outline: Outline) -> str:
    parts = (part for heading, items in outline for part in ([heading] if heading else []) + items)
    return "\n".join(parts).rstrip("\n") + "\n"
