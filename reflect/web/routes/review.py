"""What waits for a person's decision."""

from typing import Any

from reflect.errors import NotFound
from reflect.events.types.reviews import ReviewClosed
from reflect.notes.shown import shown
from reflect.web.call import Call
from reflect.workers.curation import review
from reflect.workers.team.sharing import settle_share


def pending(call: Call) -> list[dict[str, Any]]:
    return [_described(call, item) for item in call.paged(review.pending(call.memory))]


def approve(call: Call) -> dict[str, Any]:
    return _decide(call, "approved")


def reject(call: Call) -> dict[str, Any]:
    return _decide(call, "rejected")


def _decide(call: Call, verdict: str) -> dict[str, Any]:
    try:
        item = review.decide(call.memory, call.id, verdict == "approved", settle_share)
    except NotFound:
        raise NotFound("this no longer waits for a decision") from None
    verdicts = (e.id for e in call.appended(ReviewClosed.TYPE) if e.data["item"] == item.id)
    event = None if item.kind in review.FINAL else next(verdicts, None)
    return {"ok": True, "id": item.id, "verdict": verdict, "event": event}


def _described(call: Call, item: review.Item) -> dict[str, Any]:
    cards = filter(None, (call.listing.anywhere(note.key) for note in item.notes))
    approving, rejecting = item.effects
    return {
        "id": item.id,
        "kind": item.kind,
        "summary": shown(item.summary),
        "opened": item.opened,
        "notes": [card.listed(call.now) for card in cards],
        "detail": shown(item.detail),
        "approving": approving,
        "rejecting": rejecting,
        "is_final": item.kind in review.FINAL,
    }
