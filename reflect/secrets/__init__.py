"""Find and mask credentials and `<private>` spans."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from reflect.secrets.patterns import LONGEST, SPANS, TOKENS, Pattern
from reflect.secrets.values import is_secret
from reflect.text import head_and_tail, visible

_MARGIN = 4096
_SHORT = 300  # titles, tags and keys, which come again and again
_REST = r"""[^\s"'`\\]++"""
_MARKER = r"<REDACTED:(\w+)>"


def mask(text: str, limit: int = 0) -> str:
    """Replace each secret with `<REDACTED:kind>`; with `limit`, keep only a head and a tail.

    The cut comes after the masking, as half a token would no longer be recognised.
    """
    return _mask_short(text, limit) if len(text) <= _SHORT else _mask(text, limit)


def _mask(text: str, limit: int) -> str:
    text = _apply(SPANS, visible(text))  # a colour or a hidden character may split a secret
    if limit and len(text) > 2 * (limit + _MARGIN):
        text = f"{text[: limit + _MARGIN]}\n{text[-limit - _MARGIN :]}"
    text = _apply(TOKENS, text)
    return head_and_tail(text, limit) if limit else text


_mask_short = lru_cache(maxsize=4096)(_mask)


def kinds_in(text: str) -> list[str]:
    """The kinds of secret that a text holds."""
    return sorted(set(re.findall(_MARKER, mask(re.sub(_MARKER, "<>", text)))))


def masked(value: Any, name: str = "") -> Any:
    """JSON-like data with its secrets masked, those that only their key gives away included."""
    if isinstance(value, dict):
        return {masked(key): masked(item, str(key)) for key, item in value.items()}
    if isinstance(value, list):
        return [masked(item, name) for item in value]
    if not isinstance(value, str):
        return value
    # In our own data, `key` and `keys` identify notes.
    text = mask(value)
    named = name not in ("key", "keys") and is_secret(name, ":", text[:LONGEST], quoted=True)
    return "<REDACTED:generic_secret>" if named else text


def _apply(patterns: tuple[Pattern, ...], text: str) -> str:
    lowered = text.lower()
    for pattern in dict.fromkeys([one for clue, one in _clues(patterns) if clue in lowered]):
        text = f"<REDACTED:{pattern.kind}>".join(_between_secrets(pattern, text))
    return text


@cache
def _clues(patterns: tuple[Pattern, ...]) -> list[tuple[str, Pattern]]:
    return [(clue, pattern) for pattern in patterns for clue in pattern.clue.split("|")]


def _between_secrets(pattern: Pattern, text: str) -> Iterator[str]:
    regex = re.compile(pattern.regex, re.ASCII)
    kept = position = judged = 0
    while found := regex.search(text, position):
        start, end = found.span("value" if "value" in regex.groupindex else 0)
        if not pattern.judge(found):
            # The value may hold another assignment. Looking only one deep keeps this quick.
            position = end if start < judged else max(start, found.start() + 1)
            judged = max(judged, end)
            continue
        yield text[kept:start]
        if end - start == LONGEST and (rest := re.compile(_REST).match(text, end)):
            end = rest.end()
        kept = position = end
    yield text[kept:]
