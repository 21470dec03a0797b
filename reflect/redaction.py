"""Take a known text out of other texts: by its spelling, or by a fingerprint that hides it."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Any

from reflect.files import digest
from reflect.text import encoding_of

ERASED = "<erased>"

Redact = Callable[[str], str]

# These hold names that the product gave, and an event would lose its meaning without them.
_STRUCTURE = frozenset(("key", "parents", "place", "by", "verdict", "severity", "fingerprints"))
_CUT_HEAD = 8
_QUERY_LENGTH = 200  # a recorded query is cut there, with no mark
_SPELLINGS = {"'": "'{1,2}", '"': r'\\?"', "\\": r"\\{1,2}", " ": r"(?:\s|\\[nrt]){1,40}"}


def redactor(replacements: Mapping[str, str]) -> Redact:
    """Replaces each phrase in any letter case, also where it was quoted, folded or cut short."""
    phrases = sorted(replacements, key=len, reverse=True)
    patterns = [(" ".join(phrase.split()).lower(), _pattern(phrase), phrase) for phrase in phrases]

    def redact(text: str) -> str:
        lowered = text.lower()
        for folded, pattern, phrase in patterns:
            if re.split(r"""[ '"\\]""", folded[:_CUT_HEAD])[0] in lowered:
                text = pattern.sub(replacements[phrase].replace("\\", r"\\"), text)
                if replacements[phrase] == ERASED:
                    text = _without_cut_copies(folded, text)
        return text

    return redact


def _pattern(phrase: str) -> re.Pattern[str]:
    spelled = (_SPELLINGS.get(c) or re.escape(c) for c in " ".join(phrase.split()))
    return re.compile("".join(spelled), re.IGNORECASE)


def _without_cut_copies(phrase: str, text: str) -> str:
    """Titles and summaries are cut to length, which leaves a secret's start before a `…`."""

    def replace(cut: re.Match[str]) -> str:
        return ERASED if phrase.startswith(cut[0].lower()) else cut[0]

    start = re.escape(phrase[:_CUT_HEAD])
    end = r"…|\Z" if len(text) == _QUERY_LENGTH else "…"
    return re.sub(rf"(?i){start}[^…\n]{{0,{len(phrase)}}}(?={end})", replace, text)


def redact_bytes(data: bytes, redact: Redact) -> bytes:
    """A file, kept in its own encoding."""
    codec = encoding_of(data)
    errors = "surrogateescape" if codec == "utf-8" else "replace"
    text = data.decode(codec, errors)
    return data if (redacted := redact(text)) == text else redacted.encode(codec, errors)


def redact_data(value: Any, redact: Redact, *, free_form: bool = False) -> Any:
    """An event's data. An error's `context` is free-form: its keys are somebody's text too."""
    if isinstance(value, dict) and value.keys() == {"base64"}:
        from base64 import b64decode, b64encode

        return {"base64": b64encode(redact_bytes(b64decode(value["base64"]), redact)).decode()}
    if isinstance(value, dict) and free_form:
        return {redact(str(k)): redact_data(v, redact, free_form=True) for k, v in value.items()}
    if isinstance(value, dict):
        return {
            k: v if k in _STRUCTURE else redact_data(v, redact, free_form=k == "context")
            for k, v in value.items()
        }
    if isinstance(value, list):
        return [redact_data(item, redact, free_form=free_form) for item in value]
    return redact(value) if isinstance(value, str) else value


def fingerprint(phrase: str) -> str:
    """Its length, a one-byte checksum to rule most places out quickly, and a salted hash."""
    salt, lowered = os.urandom(8).hex(), _lowered(phrase)
    return f"{len(phrase)}:{sum(map(ord, lowered)) % 251}:{salt}:{_hash(salt, lowered)}"


def matches(fingerprints: Iterable[str], text: str) -> Iterator[str]:
    """The pieces of `text` that have one of these fingerprints."""
    lowered = _lowered(text)
    sums = [0, *accumulate(map(ord, lowered))]
    for mark in fingerprints:
        digits, check, salt, hash = mark.split(":")
        length, wanted = int(digits), int(check)
        for start, (before, after) in enumerate(zip(sums, sums[length:], strict=False)):
            end = start + length
            if (after - before) % 251 == wanted and _hash(salt, lowered[start:end]) == hash:
                yield text[start:end]


def without(fingerprints: Iterable[str], text: str) -> str:
    for piece in sorted(set(matches(fingerprints, text)), key=len, reverse=True):
        text = text.replace(piece, ERASED)
    return text


def _lowered(text: str) -> str:
    return text.replace("İ", "i").lower()  # the one letter whose lower case is longer


def _hash(salt: str, text: str) -> str:
    return digest((salt + text).encode(errors="replace"))[:32]
