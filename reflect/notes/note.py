"""A note's meaning, read from any of the dialects that people and tools write."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any

from reflect.clock import parse_time, stamp
from reflect.errors import BadInput
from reflect.notes import frontmatter
from reflect.notes.units import is_fence
from reflect.records import record_at
from reflect.scope import EVERYWHERE, Scope
from reflect.text import decode, one_line

WEIGHTS = {"high": 0.9, "medium": 0.6, "low": 0.3, "unknown": 0.6}
STATING = ("key_insight", "rule", "statement", "description", "summary", "fix")  # the lesson
_TIERS = {"high": "high", "h": "high", "medium": "medium", "med": "medium", "m": "medium",
          "low": "low", "l": "low"}  # fmt: skip
_NAME = re.compile(r"(?:\{[^{}]*+\}|[^,;])++")  # the commas in a glob's braces end no name
_CONFLICT = re.compile(r"<{7}(?: |$)|>{7} ")
_NOTHING = ("", "null", "none", "false", "n/a", "-")  # as a template's empty field gets filled in


@dataclass(frozen=True)
class Note:
    stem: str
    fields: dict[str, Any]
    header: str
    body: str
    problem: BadInput | None

    def text(self, *keys: str) -> str:
        """The first of these fields that has a value, as one line."""
        for key in keys:
            if key in self.fields and (line := one_line(as_text(self.fields[key]))):
                return line
        return ""

    def items(self, *keys: str) -> list[str]:
        """The values of these fields, each a list or a single value."""
        if not (values := [self.fields[key] for key in keys if key in self.fields]):
            return []
        flat = (item for value in values for item in (value if type(value) is list else [value]))
        return list(dict.fromkeys(filter(None, (one_line(as_text(item)) for item in flat))))

    def names(self, key: str) -> list[str]:
        """A list of short names, which may be written as one string with commas."""
        if not isinstance(value := self.fields.get(key), str):
            return self.items(key)
        if value.startswith("[") and value.rstrip().endswith("]"):
            value = value.rstrip()[1:-1]
        names = (name.strip(" \n\t\"'") for name in _NAME.findall(value))
        return list(dict.fromkeys(filter(None, names)))

    def flag(self, key: str) -> bool:
        return self.text(key).lower() in ("true", "yes", "1")

    def time(self, *keys: str) -> datetime | None:
        return next(filter(None, (parse_time(self.text(key)) for key in keys)), None)

    @property
    def id(self) -> str:
        return self.text("id") or self.stem

    @cached_property
    def title(self) -> str:
        heading = (line[2:] for line in self.prose() if line.startswith("# "))
        return self.text("title", "name") or one_line(next(heading, "")) or self.stem

    @cached_property
    def key_insight(self) -> str:
        """The lesson in a sentence or two: as stated, else the opening paragraph."""
        if stated := self.text(*STATING):
            return stated
        paragraph: list[str] = []
        for line in self.prose():
            if line.strip() and not line.startswith(("#", "<!--", "|", "![")):
                paragraph.append(line)
            elif paragraph:
                break
        return one_line(" ".join(paragraph), 300) or self.title

    @property
    def quote(self) -> str:
        """The person's words, as they were recorded when it was taught."""
        return one_line(as_text(record_at(self.fields, "provenance").get("quote")))

    @property
    def category(self) -> str:
        return self.text("category") or "uncategorized"

    @property
    def tags(self) -> list[str]:
        return self.names("tags")

    @cached_property
    def confidence(self) -> str:
        """`high`, `medium`, `low` or `unknown`."""
        if (number := _share(self.text("confidence"))) is None:
            return _TIERS.get(self.text("confidence").lower(), "unknown")
        return "high" if number >= 0.8 else "medium" if number >= 0.5 else "low"

    @property
    def weight(self) -> float:
        """Confidence as a number from 0 to 1."""
        stated = (_share(self.text(key)) for key in ("confidence_num", "confidence"))
        return next((number for number in stated if number is not None), WEIGHTS[self.confidence])

    @cached_property
    def project(self) -> str:
        project = self.text("project_id", "project").rstrip("/")
        return project if project.startswith("/") else project.lower()

    @cached_property
    def scope(self) -> Scope:
        """A project's bare name is only a label, unless the note also says `scope: project`."""
        scope = self.text("scope").lower()
        known = "/" in self.project and scope not in ("global", "universal")
        if self.project and (known or scope == "project"):
            folder = posixpath.normpath(f"/./{self.text('only_under')}")[1:]
            return Scope(self.project, folder, self.text("only_on"))
        return EVERYWHERE

    @property
    def only_in(self) -> str:
        return self.scope.key

    @cached_property
    def expires(self) -> str | None:
        return stamp(end) if (end := self.time("forget_after")) else None

    @cached_property
    def created(self) -> datetime | None:
        return self.time("created", "captured_at", "date", "created_date", "updated")

    @cached_property
    def is_conflicted(self) -> bool:
        """Whether a merge left its markers. A code block may quote them."""
        text = f"{self.header}\n{self.body}"
        if "<<<<<<<" not in text and ">>>>>>>" not in text:
            return False
        return any(map(_CONFLICT.match, (*self.header.split("\n"), *self.prose())))

    @cached_property
    def retired(self) -> str:
        """Why the file keeps the note from being injected, or ""."""
        if self.is_conflicted:
            return "conflicted"
        if self.text("superseded_by").lower() not in _NOTHING:
            return "superseded"
        if (status := self.text("status").lower()) in ("reverted", "retired", "superseded"):
            return status
        return "quarantined" if self.flag("quarantine") else ""

    def prose(self) -> Iterator[str]:
        """The body's lines outside code fences."""
        fenced = False
        for line in self.body.split("\n"):
            if is_fence(line):
                fenced = not fenced
            elif not fenced:
                yield line


@lru_cache(maxsize=256)
def read_note(content: bytes, stem: str = "") -> Note:
    """Any bytes are a note."""
    return Note(stem, *_parsed(content))


@lru_cache(maxsize=256)  # a new note is read before it has a name, and after
def _parsed(content: bytes) -> frontmatter.Document:
    return frontmatter.parse(decode(content))


def as_text(value: object) -> str:
    """A YAML value as the words it holds."""
    if isinstance(value, dict):
        return "; ".join(f"{key}: {as_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def _share(text: str) -> float | None:
    try:
        number = float(text.removesuffix("%").replace(",", "."))
    except ValueError:
        return None
    number /= 100 if text.endswith("%") else 1
    return number if 0 <= number <= 1 else None
