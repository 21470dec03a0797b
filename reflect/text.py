"""Text from outside: any encoding in, nothing but text out."""

import codecs
import re

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def encoding_of(data: bytes) -> str:
    """The codec that a file was most likely saved with."""
    for mark, codec in _BOMS:
        if data.startswith(mark):
            return codec
    head = data[:200]
    if head.count(0) > len(head) // 4 and len(data) % 2 == 0:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    # One well-formed multi-byte character is better evidence than a few stray bytes.
    if data.isascii() or not data.decode("utf-8", "ignore").isascii():
        return "utf-8"
    return "latin-1" if re.search(rb"[\x81\x8d\x8f\x90\x9d]", data) else "cp1252"


def decode(data: bytes) -> str:
    """A saved file as text, with no byte order mark and `\\n` line ends."""
    text = data.decode(encoding_of(data), "replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def well_formed(text: str) -> str:
    """Replace lone surrogates, which JSON and argv can hold but UTF-8 cannot."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def printable(text: str) -> str:
    """Drop the control characters with which text could drive a terminal."""
    if text.replace("\n", "").isprintable():
        return text
    controls = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
    return re.sub(controls, "", well_formed(text))


def one_line(text: str, limit: int = 0) -> str:
    """Fold white space, and cut at a word when longer than `limit`."""
    line = " ".join(text.split())
    if not limit or len(line) <= limit:
        return line
    cut = line[: limit - 1]
    return (cut.rpartition(" ")[0] if " " in cut[limit // 2 :] else cut) + "…"


def head_and_tail(text: str, limit: int) -> str:
    """At most `limit` characters, leaving out the middle."""
    if len(text) <= limit:
        return text
    half = max(1, (limit - 5) // 2)
    return f"{text[:half]} […] {text[-half:]}"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
