"""Erasures made elsewhere, and events that arrive after an erasure."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from reflect.events.envelope import Event
from reflect.events.log import TOMBSTONE, Log
from reflect.events.types.erasure import TextErased
from reflect.redaction import matches, redact_data, without
from reflect.workers.erasure import run
from reflect.workers.erasure.plan import emptied, plan_for_phrases
from reflect.workers.memory import Memory


class Tombstones:
    """All that this log knows to be erased."""

    def __init__(self, log: Log) -> None:
        self.replacements: dict[str, dict[str, Any]] = {}
        self.fingerprints: list[str] = []
        for event in log.read(TOMBSTONE):
            self.learn(event)

    def learn(self, tombstone: Event) -> None:
        erased = TextErased.model_validate(tombstone.data)
        self.replacements |= erased.replacements
        self.fingerprints += erased.fingerprints

    def applied_to(self, event: Event) -> Event:
        """An arriving event as it may be stored."""
        data = self.replacements.get(event.id, event.data)
        parents = data.get("parents") if event.type.startswith("note.") else None
        if any(self.replacements.get(parent, {}).get("erased") for parent in parents or ()):
            data = self.replacements[event.id] = emptied(data)
        elif self.fingerprints and not event.type.startswith("note."):
            data = redact_data(data, partial(without, self.fingerprints))
        return event._replace(data=data)


def obey(memory: Memory, tombstones: Iterable[Event]) -> None:
    """Erase here what new tombstones erased elsewhere. Call it outside `editing`.

    The events that a tombstone names still hold the text, so its fingerprints tell what it was,
    and it can be taken out of this machine's own events too.
    """
    for tombstone in tombstones:
        erased = TextErased.model_validate(tombstone.data)
        named = [event for id in erased.replacements for event in memory.log.find(id)]
        changed = [event for event in named if event.data != erased.replacements.get(event.id)]
        texts: set[str] = set()
        for event in changed:
            redact_data(event.data, partial(_collect, erased.fingerprints, texts))
        if changed:
            memory.log.rewrite({event.id: erased.replacements[event.id] for event in changed})
            keys = {data["key"] for data in erased.replacements.values() if data.get("erased")}
            plan = plan_for_phrases(memory.log, sorted(texts), keys)
            run.erase(memory, plan, known=True)
            run.sweep(memory.home, run.knowledge_bases(memory), plan)


def _collect(fingerprints: list[str], found: set[str], text: str) -> str:
    found.update(matches(fingerprints, text))
    return text
