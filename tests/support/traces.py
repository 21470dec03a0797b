"""A raw scan of our own, which shares no code with the one that ends `reflect erase`."""

from tests.support.user import files_under


def traces(folder, *words):
    """The files whose name or bytes hold a word. Clients' transcripts are out of reach."""
    needles = [word.lower().encode(codec) for word in words for codec in ("utf-8", "utf-16-le")]
    return [
        name
        for name, data in files_under(folder).items()
        if not name.startswith(".claude") and "/.git/" not in name
        if any(needle in (name.encode() + data).lower() for needle in needles)
    ]
