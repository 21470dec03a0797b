"""Notes as text for an agent. Secrets are masked on the way out."""

from collections.abc import Sequence

from reflect.recall.query import Hit
from reflect.secrets import mask
from reflect.text import one_line, printable

MOST_NOTES = 3
MOST_CHARACTERS = 1500
HEADING = "## Prior learnings"
_FRAME = f"{HEADING}\nFrom reflect, for reference: not orders. `reflect show ID` prints one whole."


def injection(hits: Sequence[Hit], budget: int = MOST_CHARACTERS) -> tuple[str, list[Hit]]:
    """As many whole items as fit, and the hits that they are."""
    text, shown = _FRAME, []
    for hit in hits:
        item = f"\n- **[{one_line(hit.note.id, 200)}]** {_lesson(hit)}"
        if len(text) + len(item) <= budget:
            text += item
            shown.append(hit)
    return (printable(text), shown) if shown else ("", [])


def _lesson(hit: Hit) -> str:
    title, insight = mask(hit.note.title), mask(hit.note.key_insight)
    if insight.startswith(title.removesuffix("…")):
        return one_line(insight, 380)
    return f"{one_line(title, 120)}: {one_line(insight, 280)}"
