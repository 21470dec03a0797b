"""Turning the text of the page's editor back into a file's bytes."""

import re

from reflect.errors import BadInput
from reflect.secrets import kinds_in
from reflect.text import decode, encoding_of

_MARKER = "<REDACTED:"


def as_saved(text: str, original: bytes) -> bytes:
    """`text` with the original's encoding, byte order mark and line ends."""
    before, text = decode(original), text.replace("\r\n", "\n")
    if text == before:
        return original
    if text.count(_MARKER) > before.count(_MARKER) and kinds_in(before):
        raise BadInput("this text is masked, and would replace a secret; edit the revealed text")
    codec = encoding_of(original)
    try:
        raw = original.decode(codec)
    except UnicodeError:
        raise BadInput(f"the file is not valid {codec}; change it with `reflect edit`") from None
    ending = found[0] if (found := re.search(r"\r\n|\r|\n", raw)) else "\n"
    text = ("\ufeff" if raw.startswith("\ufeff") else "") + text.replace("\n", ending)
    try:
        return text.encode(codec)
    except UnicodeError:  # a new character that the old code page lacks
        return text.encode()
