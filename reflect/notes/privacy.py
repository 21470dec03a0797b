"""What keeps a note from leaving this machine."""

import re

from reflect.notes.note import read_note
from reflect.secrets import SPANS, TOKENS, Pattern, kinds_in
from reflect.text import decode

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


def evident_secrets(text: str) -> list[str]:
    """The kinds of secret in a text, leaving out code such as `token: session.token`.

    Masking can afford false alarms. Refusing a whole note cannot.
    """
    suspected = kinds_in(text)
    text = re.sub(r"<REDACTED:\w+>", "<>", text)
    patterns = (pattern for pattern in (*SPANS, *TOKENS) if pattern.kind in suspected)
    return sorted({pattern.kind for pattern in patterns if _is_evident(pattern, text)})


def _is_evident(pattern: Pattern, text: str) -> bool:
    by_name = pattern.kind in ("generic_secret", "bearer_token") and "passw" not in pattern.clue
    return any(
        not by_name or re.search(r"\d\D*+\d|[a-z]{16}", match[match.lastgroup or 0])
        for match in re.finditer(pattern.regex, text)
    )
