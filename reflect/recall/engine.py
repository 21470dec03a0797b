"""The way into recall. Without a model it needs the standard library alone."""

from datetime import datetime

from reflect.home import Home
from reflect.models.embedder import Embedder
from reflect.recall import gate, ranking
from reflect.recall.query import Hit, Query


class Engine:
    """Answers from the read models as they stand at each call. For one thread at a time."""

    def __init__(self, home: Home, model: Embedder | None = None) -> None:
        self.home, self.model = home, model

    def warm(self) -> None:
        """Load now what the first query would."""

    def search(self, query: Query, now: datetime) -> list[Hit]:
        """The best notes of every project, best first."""
        return ranking.search(self.home, query, now, self.model)

    def judge(self, query: Query, now: datetime) -> list[Hit]:
        """The best notes for the asking project, each with the reason if it is withheld."""
        return gate.judge(self.home, query, now, self.model)
