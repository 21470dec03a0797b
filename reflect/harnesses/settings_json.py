"""The JSON of clients' settings, which may have comments and trailing commas."""

import re
from pathlib import Path

from reflect.files import read_if_present
from reflect.records import Record, parsed
from reflect.text import decode

_STRING = r'"(?:[^"\\]|\\.)*+"?'


def settings_in(path: Path) -> Record:
    """For reading only. A file that is absent or malformed says nothing."""
    text = decode(read_if_present(path) or b"")
    if not text:
        return {}
    return parsed(text) or parsed(_blanked(r",(?=\s*[]}])", without_comments(text)))


def without_comments(text: str) -> str:
    """Spaces stand in for them, so that all else keeps its place."""
    return _blanked(r"//.*|/\*(?s:.*?)(?:\*/|\Z)", text)


def _blanked(pattern: str, text: str) -> str:
    return re.sub(f"({_STRING})|{pattern}", lambda hit: hit[1] or re.sub(".", " ", hit[0]), text)
