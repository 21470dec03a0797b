"""Finding a known text however it was written: in any case, escaped, folded or cut short."""

import html
import json
import re
import string
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cached_property
from urllib.parse import quote

from reflect.redaction import Redact
from reflect.text import one_line

_ESCAPE = r"\\{1,8}"  # each layer of JSON doubles the backslashes
_FOLD = r"(?:\\\r?\n[ \t]{0,40}+)?"  # YAML may break a quoted line beside any escape
_SPACE = rf"(?:\n>|\s|{_ESCAPE}[nrt\s]|%20|%0A){{1,40}}"
_ESCAPED_PUNCTUATION = (re.compile(r"\\[nrt]"), re.compile("%[0-7][0-9a-f]"))
_PUNCTUATION = (string.punctuation + string.whitespace).encode()
# What `one_line` and `head_and_tail` leave where they cut.
_CUT = re.compile(r"( \[…\] |…)")
_LEAST_CUT = 8  # a shorter piece beside a cut may be anybody's


class Phrase:
    def __init__(self, text: str, replacement: str) -> None:
        self.given, self.replacement = text, replacement
        self._text = unicodedata.normalize("NFC", one_line(text))
        self._clues = _clues(text) | _clues(self._text)
        lowered = self._text.lower()
        self._pieces = {lowered[at : at + _LEAST_CUT] for at in range(len(lowered))}

    def may_be_in(self, skeleton: bytes, beside_cuts: set[str]) -> bool:
        """Far quicker than looking, and rules out nearly every text."""
        is_whole = any(map(skeleton.__contains__, self._clues))
        return is_whole or not self._pieces.isdisjoint(beside_cuts)

    def is_in(self, text: str) -> bool:
        return bool(self._pattern.search(text)) or self.replace(text, lambda _: "") != text

    def replace(self, text: str, new: Redact | None = None) -> str:
        """Put the replacement, or `new(piece)`, for every piece of `text` that spells it."""
        new = new or (lambda _: self.replacement)
        pieces = _CUT.split(self._pattern.sub(lambda found: new(found[0]), text))
        for cut in range(1, len(pieces), 2):
            before, mark, after = pieces[cut - 1 : cut + 2]
            if size := _overlap(before, self._text):
                pieces[cut - 1] = before[:-size] + new(before[-size:])
            if mark != "…" and (size := _overlap(after[: len(self._text)][::-1], self._text[::-1])):
                pieces[cut + 1] = new(after[:size]) + after[size:]
        return "".join(pieces)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        characters = re.findall(r"\\+|.", self._text)  # backslashes together, or it would backtrack
        return re.compile(_FOLD.join(map(_ways_to_write, characters)), re.IGNORECASE)


class Phrases:
    """Several phrases, and what takes the place of each."""

    def __init__(self, replacements: Mapping[str, str]) -> None:
        longest_first = sorted(replacements, key=len, reverse=True)
        self._phrases = [Phrase(text, replacements[text]) for text in longest_first]
        self.are_ascii = all(map(str.isascii, replacements))

    def found_in(self, text: str) -> Iterator[str]:
        return (phrase.given for phrase in self._suspects(text) if phrase.is_in(text))

    def redact(self, text: str, new: Redact | None = None) -> str:
        for phrase in self._suspects(text):
            text = phrase.replace(text, new)
        return text

    def redact_cut(self, text: str) -> str:
        """For a text that was cut to length without a mark."""
        return self.redact(f"{text}…")[:-1]

    def _suspects(self, text: str) -> list[Phrase]:
        skeleton, beside_cuts = _skeleton(text), _beside_cuts(text)
        return [phrase for phrase in self._phrases if phrase.may_be_in(skeleton, beside_cuts)]


def usual_spellings(text: str) -> list[str]:
    """A fingerprint knows one spelling only, so a text is remembered by each of these."""
    line = one_line(text)
    in_json = (json.dumps(text, ensure_ascii=plain)[1:-1] for plain in (True, False))
    in_url = [] if " " in line else [quote(text, safe="")]
    forms = [text, line, line.replace("'", "''"), *in_json, *in_url]
    return list(dict.fromkeys([*forms, unicodedata.normalize("NFC", line)]))


def _ways_to_write(character: str) -> str:
    """A pattern for one character in plain text, JSON, YAML, a URL, HTML or a shell's quotes."""
    if character.isascii() and character.isalnum():
        return character
    if character == " ":
        return _SPACE
    if run := character.count("\\"):
        return rf"(?:\\{{{run},{8 * run}}}|{'%5C' * run})"
    plain = {"''", r"'\''", "'\"'\"'"} if character == "'" else set()
    escaped = {character}
    for one in {character, character.lower()[0]}:
        plain |= {one, unicodedata.normalize("NFD", one), quote(one, safe=""), html.escape(one)}
        escaped |= {f"x{ord(one):02x}", f"U{ord(one):08x}"}
    ways = [re.escape(way) for way in sorted(plain, key=len, reverse=True)]
    ways += [_ESCAPE + re.escape(way) for way in sorted(escaped)]
    ways += sorted({_in_utf_16(character), _in_utf_16(character.lower()[0])})
    return f"(?:{'|'.join(ways)})"


def _in_utf_16(character: str) -> str:
    units = character.encode("utf-16-be").hex(" ", 2).split()
    return "".join(f"{_ESCAPE}u{unit}" for unit in units)


def _overlap(text: str, phrase: str) -> int:
    """How many of the phrase's first characters end the text; 0 if too few to tell."""
    tail, phrase = text[-len(phrase) :].lower(), phrase.lower()
    start = tail.find(phrase[:_LEAST_CUT])
    while start >= 0 and not phrase.startswith(tail[start:]):
        start = tail.find(phrase[:_LEAST_CUT], start + 1)
    return len(tail) - start if start >= 0 else 0


def _skeleton(text: str) -> bytes:
    """A text without case, punctuation or white space, escaped or not."""
    bare = text.casefold()
    for escape in _ESCAPED_PUNCTUATION:  # apart, as a pattern with a fixed start is quicker
        bare = escape.sub("", bare)
    return bare.encode("utf-8", "surrogatepass").translate(None, _PUNCTUATION)


def _clues(phrase: str) -> set[bytes]:
    """Skeletons of its longest ordinary stretch, one of which is in any spelling of the phrase."""
    # Less its first letters, which what comes before them might make look like an escape.
    stretch = max(re.split(r"[\\\U00010000-\U0010ffff]", phrase), key=len)[2:]
    return {
        _skeleton(spelling)
        for text in (stretch, stretch.lower())
        for spelling in (
            text,
            unicodedata.normalize("NFD", text),
            json.dumps(text),
            quote(text),
            html.escape(text),
            text.encode("ascii", "backslashreplace").decode(),
        )
    }


def _beside_cuts(text: str) -> set[str]:
    pieces = _CUT.split(text)[::2] if "…" in text else []
    ends = [piece[-_LEAST_CUT:] for piece in pieces[:-1]]
    starts = [piece[:_LEAST_CUT] for piece in pieces[1:]]
    return {piece.lower() for piece in ends + starts}
