"""One note: its text, its history and its source."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from reflect.errors import BadInput
from reflect.files import digest
from reflect.notes import yaml_text
from reflect.notes.applies import applicability
from reflect.notes.shown import shown, shown_fields
from reflect.projections.rules import OTHERS
from reflect.recall.rulebook import rule_of
from reflect.secrets import kinds_in, mask
from reflect.text import decode
from reflect.web.call import Call
from reflect.web.card import Card
from reflect.web.listing import ALL_PLACES
from reflect.web.markup import to_html
from reflect.workers.curation.provenance import story


def memory(call: Call) -> dict[str, Any]:
    card = call.listing.find(call.id, *(ALL_PLACES if call.flag("all") else ()))
    revision = call.head(card)
    note, successor = revision.note, call.listing.successor(card)
    body = mask(note.body).strip()

    def id_of_file(file: str) -> str | None:
        return linked.id if (linked := call.listing.anywhere(file)) else None

    return card.listed(call.now) | {
        "body": body,
        "html": to_html(body.removeprefix(f"# {card.title}\n"), id_of_file),
        "fields": shown_fields(note),
        "problem": mask(str(note.problem)) if note.problem else None,
        "place": card.place,
        "rule": _as_a_rule(call, card),
        "successor": successor and successor.pick("id", "title"),
        **_sidecar_lists(revision.sidecar),
        "related": [
            other.pick("id", "title", "confidence") | {"shared": shared}
            for other, shared in call.listing.related(card)
        ],
    }


def history(call: Call) -> object:
    told = asdict(story(call.memory, call.listing.find(call.id, *ALL_PLACES).key))
    del told["note"]
    return shown(told)


def source(call: Call) -> dict[str, Any]:
    """The whole file. A masked text comes without the revision that saving needs."""
    content = call.head(call.listing.find(call.id)).content
    text = decode(content)
    if (secrets := kinds_in(text)) and not call.flag("reveal"):
        return {"text": mask(text), "revision": None, "secrets": secrets}
    return {"text": text, "revision": digest(content), "secrets": secrets}


def _as_a_rule(call: Call, card: Card) -> dict[str, Any]:
    [note] = call.memory.notes.numbered([card.number])
    rule, when = rule_of(call.memory.notes, note), applicability(call.head(card).note)
    return {
        "lesson": mask(note.key_insight),
        "pinned": None if rule.pinned is None else bool(rule.pinned),
        "guard": rule.guard or "off",
        "is_own": rule.author not in OTHERS,
        **{
            kind: shown(getattr(when, kind))
            for kind in ("forbids", "protects", "commands", "files")
        },
    }


def _sidecar_lists(sidecar: bytes | None) -> dict[str, Any]:
    loaded = None
    with suppress(BadInput):
        loaded = yaml_text.load(decode(sidecar or b""))
    top = {str(k).lower(): v for k, v in loaded.items()} if isinstance(loaded, dict) else {}
    lists = {name: top.get(name) for name in ("entities", "relationships")}
    return {name: shown(rows) if isinstance(rows, list) else [] for name, rows in lists.items()}
