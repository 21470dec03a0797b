"""What keeps a note from leaving this machine."""

import re

from reflect.notes.note import read_note
from reflect.secrets import evident_kinds_in, kinds_in
from reflect.text import decode

# Known by the words around them, not by a shape of their own.
_GUESSES = frozenset(("generic_secret", "bearer_token", "url_password"))
_PERSONAL = re.compile(r"""(?im)^[ \t]{0,8}["']?personal["']?[ \t]*+[:=][ \t]*+["']?(true|yes)\b""")


def is_personal(content: bytes) -> bool:
    """Whether the note says `personal: true`, even in frontmatter that cannot be read."""
    text = decode(content)
    if "personal" not in text.lower():
        return False
    note = read_note(content)
    if "personal" in note.fields:
        return note.text("personal").lower() not in ("", "false", "no", "n", "off", "0")
    unread = note.header or (text if text.lstrip().startswith("---") else "")
    return bool(_PERSONAL.search(unread))


def suspected_secrets(text: str, note: bytes) -> list[str]:
    """The kinds of secret that a note's text may hold, for when its author is there to ask."""
    return _unvouched(kinds_in(text), note)


def evident_secrets(text: str, note: bytes) -> list[str]:
    """Masking can afford false alarms. Refusing a whole note, with nobody to ask, cannot."""
    return _unvouched(evident_kinds_in(text), note)


def objection(kinds: list[str]) -> str:
    """In words, with the way out where there is one."""
    found = f"may hold a secret ({', '.join(kinds)})"
    way_out = "; if it does not, mark the note `not_secret: true`"
    return found + way_out if _GUESSES.issuperset(kinds) else found


def _unvouched(kinds: list[str], note: bytes) -> list[str]:
    """A note's author can vouch against a guess, but not against a recognised token."""
    vouched = kinds and read_note(note).flag("not_secret")
    return [kind for kind in kinds if not (vouched and kind in _GUESSES)]
