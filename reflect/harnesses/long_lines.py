"""Read a line of JSON in bounded memory, whatever image or log was pasted into it."""

from collections.abc import Iterator
from typing import BinaryIO

# One emoji makes Python hold a whole line at four bytes a character, and parsing copies it.
MOST_BYTES = 3 * 2**20
_PIECE = 16 * 2**10
_GAP = " … ".encode()
_LONGEST_ESCAPE = len(r"\u0000")


def next_line(file: BinaryIO) -> bytes:
    """A line over the limit loses the middle of its long strings. One still over it is blank."""
    line = file.readline(MOST_BYTES)
    if len(line) < MOST_BYTES or line.endswith(b"\n"):
        return line
    file.seek(-len(line), 1)
    kept = bytearray()
    for piece in _without_middles(_pieces(file)):
        if len(kept) <= MOST_BYTES:
            kept += piece
    return bytes(kept) if len(kept) <= MOST_BYTES else b"\n"


def _pieces(file: BinaryIO) -> Iterator[bytes]:
    """The rest of the line, never cut inside an escape."""
    while len(piece := file.readline(_PIECE)) == _PIECE and not piece.endswith(b"\n"):
        if (slash := piece.rfind(b"\\", -_LONGEST_ESCAPE)) >= 0:
            piece = piece[:slash].rstrip(b"\\") or piece
            file.seek(len(piece) - _PIECE, 1)
        yield piece
    yield piece


def _without_middles(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """A piece with no bare quote lies within one string. Of a run of them, keep first and last."""
    run, last = 0, b""
    for piece in pieces:
        if b'"' in piece.replace(b"\\\\", b"").replace(b'\\"', b""):
            yield last + piece
            run, last = 0, b""
        elif (run := run + 1) == 1:
            yield piece
        else:
            last = piece if run == 2 else _GAP + piece
    yield last
