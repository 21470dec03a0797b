"""Read a client's own SQLite file, which may be absent, busy or of another version."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from reflect.errors import BadInput
from reflect.records import Record


def rows_of(path: Path, query: str, *values: object) -> Iterator[Record]:
    """The rows of a query; none if there is no such file."""
    if not path.is_file():
        return
    import sqlite3  # most hooks that load this module never ask

    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as db:
            db.row_factory = sqlite3.Row
            db.text_factory = lambda data: data.decode(errors="replace")
            yield from map(dict, db.execute(query, values))
    except sqlite3.Error as error:
        raise BadInput(f"cannot read {path}: {error}") from None
