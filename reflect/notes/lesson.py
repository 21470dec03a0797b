"""A lesson that reflect captured itself, and the note that it becomes."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from reflect.clock import stamp
from reflect.notes.frontmatter import compose
from reflect.notes.note import WEIGHTS
from reflect.secrets import mask
from reflect.text import one_line


@dataclass(frozen=True)
class Lesson:
    title: str
    key_insight: str
    body: str
    category: str = "preferences"
    confidence: str = "high"
    tags: list[str] = field(default_factory=list)
    project: str | None = None  # None: it holds everywhere
    extra: dict[str, Any] = field(default_factory=dict)  # further frontmatter

    def as_note(self, now: datetime) -> bytes:
        """The note's bytes, with every secret masked."""
        fields = {
            "title": one_line(mask(self.title), 100),
            "key_insight": one_line(self.key_insight),
            "category": self.category,
            "confidence": self.confidence,
            "confidence_num": WEIGHTS[self.confidence],
            "tags": self.tags,
            "scope": "project" if self.project else "global",
            "project": self.project,
            "created": stamp(now, "seconds"),
        }
        return compose(masked(fields | self.extra), mask(self.body))


def masked(value: Any) -> Any:
    """JSON-like data with the secrets in its strings masked."""
    if isinstance(value, dict):
        return {key: masked(item) for key, item in value.items()}
    if isinstance(value, list):
        return [masked(item) for item in value]
    return mask(value) if isinstance(value, str) else value
