"""What a prompt would be given. Nothing is recorded."""

from typing import Any

from reflect.errors import BadInput
from reflect.hooks.preview import preview
from reflect.recall.query import MOST_CHARACTERS, Hit
from reflect.web.call import Call


def recall(call: Call) -> dict[str, Any]:
    if not (prompt := call.text("prompt")[:MOST_CHARACTERS].strip()):
        raise BadInput("`prompt` is empty")
    project = call.text("project", "")
    aliases = tuple(filter(None, (project, project.rpartition("/")[2].lower())))
    injection = preview(call.memory.home, prompt, call.now, aliases)
    return {
        "text": injection.text,
        "injected": _described(call, [item.hit for item in injection.items]),
        "withheld": _described(call, injection.withheld),
    }


def _described(call: Call, hits: list[Hit]) -> list[dict[str, Any]]:
    return [
        card.listed(call.now) | {"score": hit.score, "parts": hit.parts, "reason": hit.withheld}
        for hit in hits
        if (card := call.shelf.anywhere(hit.note.key))
    ]
