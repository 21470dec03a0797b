"""Phrases in bytes that cannot be parsed, such as a database's pages, in the usual encodings."""

import re
from base64 import b64decode, b64encode
from functools import partial

from reflect.workers.erasure.spelling import Phrases

# With these handlers, each codec reads any bytes and writes them back as they were.
_HANDLERS = {
    "utf-8": "surrogateescape",
    "cp1252": "surrogateescape",
    "utf-16-le": "surrogatepass",
    "utf-16-be": "surrogatepass",
}
# How the log holds a file that is not UTF-8.
_ENCODED_FILE = re.compile(
    rb'("base64":")((?:[a-zA-Z\d+/]{4})++(?:[a-zA-Z\d+/]{2}==|[a-zA-Z\d+/]{3}=)?)'
)


def holds(data: bytes, words: Phrases) -> bool:
    files = [data, *(b64decode(code) for _, code in _ENCODED_FILE.findall(data))]
    texts = (_read(file, codec) for file in files for codec in _codecs(file, words))
    return any(any(words.found_in(text)) for text in texts)


def blanked(data: bytes, words: Phrases) -> bytes:
    """Overwritten in place, so that every offset stays as it is."""

    def in_file(found: re.Match[bytes]) -> bytes:
        return found[1] + b64encode(blanked(b64decode(found[2]), words))

    data = _ENCODED_FILE.sub(in_file, data)
    for codec in _codecs(data, words):
        text = words.redact(_read(data, codec), partial(_blanks, codec))
        start = text.encode(codec, _HANDLERS[codec])
        data = start + data[len(start) :]
    return data


def _codecs(data: bytes, words: Phrases) -> list[str]:
    """Those in which these bytes could spell a phrase differently."""
    accented = [] if words.are_ascii else ["cp1252"]
    wide = ["utf-16-le", "utf-16-be"] if b"\0" in data else []
    return ["utf-8", *accented, *wide]


def _read(data: bytes, codec: str) -> str:
    whole = len(data) - len(data) % len("#".encode(codec))
    return data[:whole].decode(codec, _HANDLERS[codec])


def _blanks(codec: str, piece: str) -> str:
    """As many bytes as the piece took."""
    return "#" * (len(piece.encode(codec, _HANDLERS[codec])) // len("#".encode(codec)))
