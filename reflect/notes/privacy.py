"""What keeps a note from leaving this machine."""

import re

from reflect.notes.note import read_note
from reflect.secrets import SPANS, TOKENS, Pattern, kinds_in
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
    """The kinds of secret that a note's text may hold, less the guesses that it vouches against."""
    kinds = kinds_in(text)
    vouched = kinds and read_note(note).flag("not_secret")
    return [kind for kind in kinds if not (vouched and kind in _GUESSES)]


def evident_secrets(text: str, note: bytes) -> list[str]:
    """The suspected ones, leaving out code such as `token: session.token`.

    Masking can afford false alarms. Refusing a whole note, with nobody to ask, cannot.
    """
    suspected = suspected_secrets(text, note)
    text = re.sub(r"<REDACTED:\w+>", "<>", text)
    patterns = (pattern for pattern in (*SPANS, *TOKENS) if pattern.kind in suspected)
    return sorted({pattern.kind for pattern in patterns if _is_evident(pattern, text)})


def objection(kinds: list[str]) -> str:
    """In words, with the way out where there is one."""
    way_out = "; if it does not, mark the note `not_secret: true`" * _GUESSES.issuperset(kinds)
    return f"may hold a secret ({', '.join(kinds)}){way_out}"


def _is_evident(pattern: Pattern, text: str) -> bool:
    by_name = pattern.kind in _GUESSES and "passw" not in pattern.kind + pattern.clue
    return any(
        not by_name or re.search(r"\d\D*+\d|[a-z]{16}", match[match.lastgroup or 0])
        for match in re.finditer(pattern.regex, text)
    )
