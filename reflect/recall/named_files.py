"""Which notes name a file. Every read and edit asks this, so it imports next to nothing."""

from collections.abc import Sequence
from contextlib import closing

from reflect.events.database import connect_to_read, has_table
from reflect.home import Home


def notes_naming(home: Home, paths: Sequence[str]) -> dict[int, str]:
    """Note numbers, each with its glob that matched, the most specific first.

    Paths are relative to the project's top. Retired notes and other projects' are included.
    """
    if not paths or (db := connect_to_read(home.kb_views)) is None:
        return {}
    query = "SELECT note, glob FROM file_globs WHERE instr(?, fixed) ORDER BY length(fixed) DESC"
    with closing(db):
        ready = has_table(db, "file_globs")
        rows = db.execute(query, ["\n".join(paths)]).fetchall() if ready else []
    if not rows:
        return {}
    from reflect.notes.globs import matches

    fitting = {glob for glob in {g for _, g in rows} if any(matches(glob, p) for p in paths)}
    found: dict[int, str] = {}
    for number, glob in rows:
        if glob in fitting:
            found.setdefault(number, glob)
    return found
