"""What a prompt, a command or a file would bring up. Nothing is recorded."""

from collections.abc import Callable, Iterable
from typing import Any

from reflect.errors import BadInput
from reflect.harnesses.neutral import Tool
from reflect.recall import guards, reminders
from reflect.recall.calls import ToolCall
from reflect.recall.query import MOST_CHARACTERS, Hit, Pick, Query
from reflect.recall.rendering import Injection
from reflect.secrets import mask
from reflect.web.call import Call
from reflect.web.opening import Opening, opening_of
from reflect.web.reasons import in_words

Known = Callable[[Pick], str]

_TOOLS: dict[str, Callable[[str], Tool]] = {
    "command": lambda text: Tool("shell", "", command=text),
    "edit": lambda text: Tool("edit", "", paths=(text,)),
    "read": lambda text: Tool("read", "", paths=(text,)),
}


def recall(call: Call) -> dict[str, Any]:
    """With `briefed`, the session has had its brief, as it has by the time that anyone types."""
    if not (text := call.text("prompt")[:MOST_CHARACTERS].strip()):
        raise BadInput("`prompt` is empty")
    if (kind := call.text("kind", "prompt")) not in ("prompt", *_TOOLS):
        raise BadInput(f"`kind` must be prompt, {', '.join(_TOOLS)}")
    opening = opening_of(call, call.text("project", ""), call.text("client", ""))
    known: Known = opening.knows if call.body.get("briefed") is True else lambda _: ""
    if kind != "prompt":
        return _at_call(call, opening, _TOOLS[kind](text), known) | {"off": opening.off}
    given = reminders.preview(call.memory.home, text, call.now, opening.book.here, known)
    barred = reminders.out_of_reach(call.memory.home, Query(text, here=opening.book.here), call.now)
    return _answer(call, given, barred) | {"off": opening.off}


def _at_call(call: Call, opening: Opening, tool: Tool, known: Known) -> dict[str, Any]:
    tried = ToolCall(call.memory.home, opening.project, opening.folder, tool)
    found, stop, given = guards.preview(opening.book, tried, lambda pick: bool(known(pick)))
    said = {one.key for one in stop.objections} if stop else {i.hit.note.key for i in given.items}
    picks = [one.pick for one in found]
    others = (
        pick.hit._replace(withheld=f"{pick.why}, but {known(pick) or 'others come first'}")
        for pick in picks
        if pick.key not in said
    )
    answer = _answer(call, given, others)
    if stop:
        objecting = _described(call, (pick for pick in picks if pick.key in said))
        outcome = "refused" if stop.is_final else "stopped" if stop.broke else "held"
        answer |= {"text": stop.reason, "injected": objecting, "stop": outcome}
    return answer


def _answer(call: Call, given: Injection, others: Iterable[Hit]) -> dict[str, Any]:
    withheld = {hit.note.key: hit for hit in [*others, *given.withheld]}.values()
    return {
        "text": given.text,
        "stop": None,
        "injected": _described(call, (Pick(item.hit, item.why) for item in given.items)),
        "withheld": _described(
            call, (Pick(h, "") for h in sorted(withheld, key=lambda h: -h.score))
        ),
    }


def _described(call: Call, picks: Iterable[Pick]) -> list[dict[str, Any]]:
    return [
        card.listed(call.now)
        | {"score": hit.score, "parts": hit.parts, "reason": mask(hit.withheld)}
        | {"why": mask(in_words(hit.withheld or why))}
        for hit, why in picks
        if (card := call.listing.anywhere(hit.note.key))
    ]
