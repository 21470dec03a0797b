"""Finding a known text however it was written: in any case, escaped, folded or cut short."""

import html
import json
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from urllib.parse import quote

from reflect.text import one_line

_ESCAPE = r"\\{1,8}"  # each layer of JSON doubles the backslashes
_FOLD = r"(?:\\\r?\n[ \t]{0,40}+)?"  # YAML may break a quoted line beside any escape
_SPACE = rf"(?:\n>|\s|{_ESCAPE}[nrt\s]|%20|%0A){{1,40}}+"
# What `one_line` and `head_and_tail` leave where they cut.
_CUT = re.compile(r"( \[…\] |…)")
_LEAST_CUT = 8  # a shorter piece beside a cut may be anybody's
# Each reads any bytes, and writes them back as they were.
_RAW_CODECS = {
    "utf-8": "surrogateescape",
    "cp1252": "surrogateescape",
    "utf-16-le": "surrogatepass",
    "utf-16-be": "surrogatepass",
}


class Phrase:
    def __init__(self, text: str, replacement: str) -> None:
        self.given, self._replacement = text, replacement
        self.text = unicodedata.normalize("NFC", one_line(text))
        # Whatever spells it has one of these: its longest plain word, or the piece beside a cut.
        lowered = self.text.lower()
        word = max(re.split("[^a-z0-9]", lowered), key=len)
        self.clues = (word, lowered[:_LEAST_CUT], lowered[-_LEAST_CUT:])

    def stand_in(self, _piece: str) -> str:
        return self._replacement

    def replace(self, text: str, new: Callable[[str], str]) -> str:
        """Put `new(piece)` in the place of every piece of `text` that spells the phrase."""
        pieces = _CUT.split(self._pattern.sub(lambda found: new(found[0]), text))
        for cut in range(1, len(pieces), 2):
            pieces[cut - 1] = self._replace_start(pieces[cut - 1], new)
            if pieces[cut] != "…":
                pieces[cut + 1] = self._replace_end(pieces[cut + 1], new)
        return "".join(pieces)

    def _replace_start(self, text: str, new: Callable[[str], str]) -> str:
        size = _overlap(text, self.text)
        return text[:-size] + new(text[-size:]) if size else text

    def _replace_end(self, text: str, new: Callable[[str], str]) -> str:
        size = _overlap(text[: len(self.text)][::-1], self.text[::-1])
        return new(text[:size]) + text[size:] if size else text

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(_FOLD.join(map(_ways_to_write, self.text)), re.IGNORECASE)


class Phrases:
    """Several phrases, and what takes the place of each."""

    def __init__(self, replacements: Mapping[str, str]) -> None:
        longest_first = sorted(replacements, key=len, reverse=True)
        self._phrases = [Phrase(text, replacements[text]) for text in longest_first]

    def found_in(self, text: str) -> set[str]:
        suspects = self._suspects(text)
        found = (phrase for phrase in suspects if phrase.replace(text, lambda _: "") != text)
        return {phrase.given for phrase in found}

    def redact(self, text: str) -> str:
        for phrase in self._suspects(text):
            text = phrase.replace(text, phrase.stand_in)
        return text

    def redact_cut(self, text: str) -> str:
        """For a text that was cut to length without a mark."""
        return self.redact(f"{text}…")[:-1]

    def blank(self, data: bytes) -> bytes:
        """Overwrite in place, so that offsets in a file that we cannot parse stay as they are."""
        for codec, errors in _RAW_CODECS.items():
            whole = len(data) - len(data) % len(" ".encode(codec))
            text = data[:whole].decode(codec, errors)
            for phrase in self._suspects(text):
                text = phrase.replace(text, partial(_blanks, codec, errors))
            data = text.encode(codec, errors) + data[whole:]
        return data

    def are_in(self, data: bytes) -> bool:
        """Whether raw bytes spell a phrase, in any of the usual encodings."""
        return self.blank(data) != data

    def _suspects(self, text: str) -> list[Phrase]:
        lowered = text.lower()
        return [phrase for phrase in self._phrases if any(map(lowered.__contains__, phrase.clues))]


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
    if character == "\\":
        return f"(?:{_ESCAPE}|%5C)"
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


def _blanks(codec: str, errors: str, piece: str) -> str:
    """As many bytes as the piece took."""
    return "#" * (len(piece.encode(codec, errors)) // len("#".encode(codec)))
