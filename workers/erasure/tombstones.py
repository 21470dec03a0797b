"""Erasures made elsewhere, and events that arrive after an erasure."""

from collections.abc import Iterable, Mapping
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


def erased_keys(replacements: Mapping[str, dict[str, Any]]) -> set[str]:
    """The notes that go altogether. If there are none, it was a text that was erased."""
    return {data["key"] for data in replacements.values() if data.get("erased")}


def obey(memory: Memory, tombstones: Iterable[Event]) -> None:
    """Erase here what new tombstones erased elsewhere. Call it outside `editing`.

    A fingerprint tells the text wherever this log still has it, so it also leaves events that the
    other machine never saw. An erased note's words are looked for in that note alone.
    """
    log = memory.log
    for tombstone in tombstones:
        erased = TextErased.model_validate(tombstone.data)
        keys = erased_keys(erased.replacements)
        named = (event for id in erased.replacements for event in log.find(id) if event.id == id)
        changed = [event for event in named if event.data != erased.replacements[event.id]]
        suspects = [e for key in keys for e in log.read("note.*", note=key)] if keys else log.read()
        texts: set[str] = set()
        for event in suspects:
            if event.type != TOMBSTONE and (not keys or event.data.get("key") in keys):
                redact_data(event.data, partial(_collect, erased.fingerprints, texts))
        if changed or texts:
            log.rewrite({event.id: erased.replacements[event.id] for event in changed})
            plan = plan_for_phrases(log, sorted(texts), keys)
            run.erase(memory, plan, known=True)
            run.sweep(memory.home, run.knowledge_bases(memory), plan)


def _collect(fingerprints: list[str], found: set[str], text: str) -> str:
    found.update(matches(fingerprints, text))
    return text
