"""The notes that a query's filters let through. They apply before any list is cut short."""

import json
import sqlite3
import sys
from collections.abc import Iterable
from datetime import datetime
from itertools import islice

from reflect.recall.periods import Period
from reflect.recall.query import Query
from reflect.scope import APPLIES, LIMITED, LIVE, bindings

_SHORT = 80
_ELIGIBLE = f"""(:retired OR {LIVE} OR retired = :tolerated AND coalesce(expires > :now, true))
    AND weight >= :confidence AND (NOT :scoped OR {APPLIES})"""


class Pool:
    """Holds note numbers. If `scoped`, none that is only for another project."""

    def __init__(
        self, db: sqlite3.Connection, query: Query, now: datetime, *, scoped: bool = False
    ) -> None:
        self._db = db
        self._values = bindings(query.here, now) | {
            "retired": query.include_retired,
            "tolerated": query.tolerated,
            "confidence": query.confidence,
            "scoped": scoped,
            "projects": json.dumps(query.here.projects),
        }
        may_be_barred = "true" if query.confidence else LIMITED
        self._barred = self._numbers(f"{may_be_barred} AND NOT ({_ELIGIBLE})")
        (indexed,) = db.execute("SELECT count(*) FROM search_notes").fetchone()
        self.size: int = indexed - len(self._barred)

    def first(self, most: int, numbers: Iterable[int]) -> list[int]:
        allowed = (number for number in numbers if number not in self._barred)
        return list(islice(allowed, min(most, sys.maxsize)))

    def all(self) -> set[int]:
        return self._numbers(_ELIGIBLE)

    def own(self) -> set[int]:
        return self._numbers("project IN (SELECT value FROM json_each(:projects))")

    def short(self) -> set[int]:
        """Notes of a sentence or two, which can bear on one part of a prompt."""
        return self._numbers(f"words <= {_SHORT}") - self._barred

    def during(self, period: Period) -> list[int]:
        """The newest first."""
        rows = self._db.execute("SELECT note, created FROM search_notes ORDER BY created DESC")
        return [number for number, created in rows if period.holds(created)]

    def _numbers(self, condition: str) -> set[int]:
        query = f"SELECT json_group_array(note) FROM search_notes WHERE {condition}"
        return set(json.loads(self._db.execute(query, self._values).fetchone()[0]))
