"""The decisions that wait for a person."""

from reflect.events.envelope import Event
from reflect.events.payload import Payload
from reflect.events.types.reviews import ReviewClosed, ReviewOpened
from reflect.projections.projection import Projection


class Reviews(Projection):
    name = "reviews"
    scope = "kb"
    follows = ("review.*",)
    tables = ("reviews",)
    schema = "CREATE TABLE reviews (id TEXT PRIMARY KEY, at TEXT, item TEXT);"

    def apply(self, event: Event, payload: Payload) -> None:
        if isinstance(payload, ReviewOpened):
            self.insert("reviews", id=event.id, at=event.at, item=payload.model_dump_json())
        elif isinstance(payload, ReviewClosed):
            self.db.execute("DELETE FROM reviews WHERE id = ?", [payload.item])
