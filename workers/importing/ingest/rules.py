"""The rules in a file of many, each with where and when it applies."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reflect.home import Home
from reflect.notes import globs
from reflect.notes.applies import infer
from reflect.notes.note import Note, read_note
from reflect.notes.stance import content_words
from reflect.notes.units import Unit, level_of, units_of
from reflect.project import find_project
from reflect.redaction import ERASED
from reflect.scope import EVERYWHERE, Scope
from reflect.signals.prose import sentences_in
from reflect.signals.wording.rules import INSTRUCTIONS
from reflect.text import one_line
from reflect.workers.importing.ingest.sources import Source

_LONGEST_STANDING = 400  # characters; a longer passage explains something
_TITLE = 40  # a longer one repeats the rule, which then counts as a long note in the ranking
_LABEL = 24  # bytes, as some scripts say a whole rule without a space
_GLOB_KEYS = ("paths", "globs", "applyto")
_ORDERS = re.compile(
    r"(?i)\b(?:must|never|always|should|don['’]?t|do not|avoid|prefer|nunca|siempre|sempre|jamais"
    r"|toujours|niemals|immer|никогда|всегда)\b|必须|禁止|不要|不得|不许|严禁|一律|务必|必ず|반드시|금지"
)
_OCCASION = re.compile(r"(?i)(?:when|whenever|before|after|while) ")
# An include, or an index line for a file beside this one.
_POINTER = re.compile(r"\s*+(?:(?:[-*] )?@\S++\s*+$|[-*] \[[^\]]*+\]\([^):]++(?<=\.md)\))")
_PREAMBLE = re.compile(
    r"This (?:file|document) provides guidance (?:to|for) [^`]{0,150}"
    r"|(?:本|此|这个)文[件档]为[^`]{0,80}(?:指导|指南|规范)。?"
)
_NO_SUBJECT = re.compile(
    r"(?i)\W*(?:\w+ )?(?:rules?|examples?|notes?|guidelines|practices|requirements|usage|do)\W*"
)
_TASK_GROUP = re.compile(r"(?m)^(?=# Task Group)")
_APPLIES_TO = re.compile(r"(?m)^applies_to:([^;\n]*).*")
_BOOKKEEPING = re.compile(r"(?i)rollout_summary_files|keywords")
_TASK_MARKS = re.compile(r" ?\[Task \d+\]")


class Skipped(NamedTuple):
    reason: str
    what: str = ""  # the part of the file, if not all of it


class Rule(NamedTuple):
    unit: Unit  # with only the headings that are worth repeating
    scope: Scope
    applies: str = ""  # as its file has it; "" for a memory
    files: tuple[str, ...] = ()
    occasion: str = ""

    @property
    def words(self) -> str:
        return one_line(": ".join([*self.unit.headings, self.unit.text]), 1000)

    @property
    def identity(self) -> str:
        """Without its project's name, which may change."""
        return repr((self.words, self.scope.folder, self.files, self.applies or self.scope))

    def fields(self) -> dict[str, object]:
        """A file that is always loaded holds descriptions too, and its orders come first."""
        text = self.unit.text.removeprefix(self.unit.lead).strip() or self.unit.text
        topic = [name for name in self.unit.headings[-1:] if len(name) <= _TITLE // 2]
        is_order = bool(self.applies) and _is_order(self.words, text)
        explains = len(text) > _LONGEST_STANDING or (text[0] in "`├│" and not is_order)
        occasions = infer(text).triggers if _OCCASION.match(text) else ()
        return {
            "title": one_line(": ".join([*topic, text]), _TITLE),
            "key_insight": self.words,
            "category": "preferences" if self.applies else "memory",
            "confidence": "high" if is_order else "medium",
            **(self.scope.fields if self.scope.project else {}),
            "applies": "" if explains and self.applies == "always" else self.applies,
            "files": list(self.files),
            "triggers": [*occasions, *filter(None, [self.occasion])],
        }


def is_pointer(line: str) -> bool:
    return bool(_POINTER.match(line))


def rules_of(home: Home, source: Source, note: Note) -> list[Rule | Skipped] | None:
    """None for a file that is one note."""
    scope = Scope(source.project, source.folder) if source.project else EVERYWHERE
    if not source.in_repository and _APPLIES_TO.search(note.body):
        return [one for group in _TASK_GROUP.split(note.body) for one in _of_codex(home, group)]
    if source.form == "memories" or source.path.name.lower() == "memory.md":
        return list(_found(note, Rule(Unit((), "", ""), scope), keeps_title=False))
    has_globs = "applyto" in note.fields or "alwaysapply" in note.fields
    if source.form in ("note", "decision") and not (has_globs or source.path.suffix == ".mdc"):
        return None
    if note.body.lstrip().startswith("---\n") and (second := read_note(note.body.encode())).fields:
        # Cursor puts an empty frontmatter above one that was pasted in.
        first = {key: value for key, value in note.fields.items() if value}
        first |= {"alwaysapply": note.flag("alwaysapply")} if first.get("globs") else {}
        note = Note(note.stem, second.fields | first, note.header, second.body, None)
    like = Rule(Unit((), "", ""), scope, *_reach(source, note))
    return list(_found(note, like, keeps_title=source.form != "instructions"))


def _reach(source: Source, note: Note) -> tuple[str, tuple[str, ...], str]:
    """`applies`, `files` and the occasion, from each tool's own words for them."""
    written = (glob for key in _GLOB_KEYS for glob in note.names(key))
    files = [one for glob in written for one in globs.alternatives(glob) if one and one[0] != "!"]
    if note.flag("alwaysapply") or not all(map(globs.fixed_part, files)):
        return "always", (), ""
    if files:
        return "when", tuple(dict.fromkeys(_from_the_top(source.folder, f) for f in files)), ""
    if source.form == "optional rules" or "alwaysapply" in note.fields:
        return "when", (), note.text("description")[:200]
    return "always", (), ""


def _from_the_top(folder: str, glob: str) -> str:
    if not folder or glob.lstrip("/").startswith(f"{folder}/"):
        return glob
    return f"{folder}/{glob.lstrip('/')}" if "/" in glob else f"{folder}/**/{glob}"


def _found(note: Note, like: Rule, *, keeps_title: bool) -> Iterator[Rule | Skipped]:
    titles = [line[2:].strip("#*:： \t") for line in note.prose() if line.startswith("# ")]
    is_mute = len(titles) == 1 and not (keeps_title or _ORDERS.search(titles[0]))
    for unit in units_of(note.body):
        headings = [
            one_line(name, 80) for name in unit.headings if not (is_mute and name in titles)
        ]
        if reason := _no_rule(unit):
            yield Skipped(reason, one_line(unit.text, 60))
        else:
            yield like._replace(unit=unit._replace(headings=_needed(headings[-2:])))


def _needed(headings: list[str]) -> tuple[str, ...]:
    """The outer one is repeated with every rule, so it has to be short or to change the meaning."""
    if headings and _NO_SUBJECT.fullmatch(headings[-1]):
        return tuple(headings)
    outer = [name for name in headings[:-1] if len(name) <= _TITLE // 2 or _ORDERS.search(name)]
    return (*outer, *headings[-1:])


def _no_rule(unit: Unit) -> str:
    if all(map(is_pointer, unit.written.split("\n"))):
        return "it only points to another file"
    if _PREAMBLE.fullmatch(unit.text):
        return "it only introduces the file"
    is_label = unit.text.count(" ") < 2 and len(unit.text.encode()) < _LABEL
    if level_of(unit.written) and is_label and not _is_order(unit.text, unit.text):
        return "it is a heading with nothing under it"
    if ERASED in unit.text and not content_words(unit.text.replace(ERASED, "")):
        return "it was erased"
    return ""


def _of_codex(home: Home, group: str) -> Iterator[Rule | Skipped]:
    """A group of Codex's memories holds in the projects that its `applies_to` names."""
    title = one_line(group.strip().partition("\n")[0].lstrip("# "), 60)
    places = (
        stated[1].replace("cwd=", "").replace("`", "")
        if (stated := _APPLIES_TO.search(group))
        else ""
    )
    folders = {name.strip() for name in (places, *re.split(r",| and | or | plus | \(", places))}
    found = (find_project(home, home.path(one)) for one in folders if one.startswith(("/", "~")))
    if not (projects := sorted({project.id for project in found if project})):
        yield from [Skipped("it names no folder of this machine", title)] * bool(title)
        return
    text = _TASK_MARKS.sub("", re.sub(r"(?m)^(?:applies_to|scope):.*", "", group))
    for unit in units_of(text):
        if unit.headings and _BOOKKEEPING.fullmatch(unit.headings[-1]):
            yield Skipped("it is Codex's index of past sessions", one_line(unit.text, 60))
        elif not unit.written.startswith("#"):
            topic = tuple(name.removeprefix("Task Group: ")[:80] for name in unit.headings[:1])
            yield from (Rule(unit._replace(headings=topic), Scope(name)) for name in projects)


def _is_order(words: str, text: str) -> bool:
    return bool(_ORDERS.search(words)) or any(
        INSTRUCTIONS.opens(one.words) for one in sentences_in(text)[:1]
    )
