"""A note's entities and relationships: read from its sidecar, or guessed without a model."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from reflect.errors import BadInput
from reflect.notes import yaml_text
from reflect.notes.note import Note, as_text
from reflect.text import decode, one_line

MOST_ENTITIES = 8
MOST_RELATIONSHIPS = 6

_TECHNOLOGIES = frozenset(
    """python typescript javascript rust golang java ruby react vue django flask fastapi rails
    docker kubernetes terraform postgres postgresql mysql sqlite redis kafka graphql grpc nginx git
    github npm pnpm yarn cargo pytest jest vitest playwright webpack vite tokio aws""".split()  # noqa: SIM905
)


class Entity(NamedTuple):
    name: str
    type: str = "concept"
    description: str = ""


class Relationship(NamedTuple):
    source: str
    target: str
    type: str = "relates_to"
    description: str = ""
    strength: int = 5


class Sidecar(NamedTuple):
    entities: list[Entity]
    relationships: list[Relationship]

    def dump(self, document_id: str, extracted_at: str) -> bytes:
        quoted = yaml_text.quoted
        lines = [f"document_id: {quoted(document_id)}", f"extracted_at: {quoted(extracted_at)}"]
        for name, rows in self._asdict().items():
            lines.append(f"{name}:" if rows else f"{name}: []")
            for row in rows:
                cells = (f"{key}: {quoted(value)}" for key, value in row._asdict().items())
                lines.append("  - " + "\n    ".join(cells))
        return "\n".join([*lines, ""]).encode()


@lru_cache(maxsize=256)
def read_sidecar(content: bytes) -> Sidecar:
    """Missing keys and lists are fine; anything but a YAML mapping raises `BadInput`."""
    loaded = yaml_text.load(decode(content)) or {}
    if not isinstance(loaded, dict):
        raise BadInput("line 1: a sidecar must be a mapping with `entities` and `relationships`")
    top = _lowered(loaded)
    return _from_lists(top.get("entities"), top.get("relationships"))


def declared(note: Note) -> Sidecar:
    """What the note's own frontmatter lists."""
    return _from_lists(note.fields.get("entities"), note.fields.get("causal_relations"))


def guess(note: Note) -> Sidecar:
    stated = declared(note)
    found: dict[str, Entity] = {}
    for entity in chain(stated.entities, _candidates(note)):
        found.setdefault(entity.name.lower(), entity)
        if len(found) >= max(MOST_ENTITIES, len(stated.entities)):
            break
    if len(found) < 3 and (category := note.text("category")):
        found.setdefault(category.lower(), Entity(category, "concept", "Category"))
    entities = list(found.values())
    links = [
        Relationship(
            entities[0].name,
            other.name,
            "solves" if other.type == "error" else "relates_to",
            "Named in the same note",
        )
        for other in entities[1:]
    ]
    return Sidecar(entities, stated.relationships or links[:MOST_RELATIONSHIPS])


def _candidates(note: Note) -> Iterator[Entity]:
    if 4 <= len(note.title) <= 60:
        yield Entity(note.title, "concept", one_line(note.key_insight, 200))
    yield from (Entity(tag, "concept", "Tag") for tag in note.tags)
    prose = "\n".join(note.prose())[:20_000]
    words = dict.fromkeys(re.findall(r"\w+", f"{note.title}\n{prose}".lower()))
    yield from (Entity(word, "technology", "Technology") for word in words if word in _TECHNOLOGIES)
    for term in re.findall(r"`([^`\n]*)`", prose):
        if 3 <= len(term.strip()) <= 40:
            yield Entity(term.strip(), "function" if term.endswith(")") else "code", "Code")
    errors = (line for line in prose.split("\n") if _is_error(line.lower()))
    for line, _ in zip(errors, range(2), strict=False):
        yield Entity(one_line(line.strip("-*> "), 60), "error", "Error")


def _is_error(line: str) -> bool:
    return "error:" in line or "exception:" in line


def _from_lists(entities: object, relationships: object) -> Sidecar:
    return Sidecar(
        [
            Entity(row["name"], row.get("type", "concept").lower(), row.get("description", ""))
            for row in _rows(entities)
            if "name" in row
        ],
        [
            Relationship(
                row["source"],
                row["target"],
                row.get("type", "relates_to").lower(),
                row.get("description", ""),
                int(row["strength"]) if re.fullmatch("[1-9]|10", row.get("strength", "")) else 5,
            )
            for row in _rows(relationships)
            if "source" in row and "target" in row
        ],
    )


def _rows(value: object) -> Iterator[dict[str, str]]:
    for item in value if isinstance(value, list) else []:
        row = _lowered(item) if isinstance(item, dict) else {"name": item}
        yield {key: text for key, cell in row.items() if (text := one_line(as_text(cell)))}


def _lowered(mapping: dict[Any, Any]) -> dict[str, Any]:
    return {str(key).strip().lower(): value for key, value in mapping.items()}
