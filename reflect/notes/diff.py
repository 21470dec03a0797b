"""How one version of a text differs from another, fit to be shown."""

from difflib import unified_diff

from reflect.secrets import mask


def diff(before: str, after: str) -> str:
    """A unified diff without file headers, with secrets masked."""
    lines = unified_diff(mask(before).splitlines(), mask(after).splitlines(), lineterm="", n=2)
    return "\n".join(list(lines)[2:])
