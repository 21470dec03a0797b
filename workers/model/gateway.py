"""Every model call passes here, so none is uncapped, unmasked or unrecorded."""

import json
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from reflect.clock import stamp
from reflect.events.types.model_calls import (
    ModelAnswered,
    ModelCalled,
    ModelFailed,
    QuotaObserved,
    Usage,
)
from reflect.files import locked
from reflect.notes.lesson import masked
from reflect.projections.spend import spent_on
from reflect.redaction import without
from reflect.secrets import mask
from reflect.settings import drain
from reflect.text import counted, one_line
from reflect.workers.memory import Memory
from reflect.workers.model import clients, prices, quota
from reflect.workers.model.request import ModelError, NoWriter, OverBudget, Reply, Request

Shape = TypeVar("Shape", bound=BaseModel)

_NO_WRITER = ("missing", "logged_out")
_NO_MODEL_REACHED = (*_NO_WRITER, "old_client", "unreachable")
_REFUSALS = ("rate_limit", "overloaded")
# The model did work, whether or not the client says how much.
_PAID = ("", "timeout", "prose", "invalid_output")


def ask(memory: Memory, request: Request, shape: type[Shape], **context: str | None) -> Shape:
    """Make one call whose answer fits `shape`. Raises `OverBudget` or `ModelError`."""
    home = memory.home
    client = clients.client_for(clients.chosen_writer(home, request.writer))
    clients.program(home, client)
    clients.working_folder(home)
    model = clients.model_for(client, request.model)
    prompt = sendable(memory, request.prompt)
    request = request._replace(writer=client, model=model, prompt=prompt)
    call = {key: getattr(request, key) for key in ("purpose", "writer", "model", "transcript")}
    # One call at a time: its cost must be known before the next is allowed.
    with locked(home.lock("model")):
        memory.catch_up()
        check_budget(memory, client, urgent=request.urgent)
        estimate = prices.estimate(model, len(request.system) + len(request.prompt))
        [called] = memory.append(ModelCalled(**call, estimate_usd=estimate), **context)
        reply = _checked(clients.call(home, request, shape), shape)
        call |= {"call": called.id, "usage": _priced(reply, request)}
        if reply.data is not None:
            answered = ModelAnswered(**call, answer=reply.data)
            memory.append(answered, *_quota(reply, client), **context)
            return shape.model_validate(reply.data)
        reached = reply.kind not in _NO_MODEL_REACHED
        failed = ModelFailed(**call, kind=reply.kind, message=reply.message, counted=reached)
        memory.append(failed, *_quota(reply, client), **context)
    failure = NoWriter if reply.kind in _NO_WRITER else ModelError
    state = " is not logged in" if reply.kind == "logged_out" else ""
    raise failure(reply.kind, f"{client}{state}: {reply.message}", failed.usage)


def sendable(memory: Memory, prompt: str) -> str:
    """Without secrets, and without what the person has erased."""
    return without(memory.log.fingerprints(), mask(prompt))


def check_budget(memory: Memory, client: str = "", *, urgent: bool = False) -> None:
    """Raise `OverBudget` unless a call may be made now."""
    settings = memory.home.settings
    calls, usd = spent_on(memory.state, stamp(memory.clock())[:10])
    if calls >= (most := settings[drain.DAILY_MAX]):
        raise OverBudget(f"the daily cap of {counted(most, 'model call')} is reached")
    if usd >= settings[drain.DAILY_USD]:
        raise OverBudget(f"the daily cap of ${settings[drain.DAILY_USD]:.2f} is reached")
    client = client or clients.client_for(clients.chosen_writer(memory.home))
    if not urgent and (closed := quota.closure(memory, client)):
        raise closed


def _checked(reply: Reply, shape: type[BaseModel]) -> Reply:
    """The reply, masked, and with `data` only if that fits its shape."""
    if reply.data is None:
        return reply._replace(message=one_line(mask(reply.message, 2000), 300))
    try:
        shape.model_validate(data := masked(reply.data))
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        message = f"the answer does not fit its schema: {where}: {fault['msg']}"
        return reply._replace(data=None, kind="invalid_output", message=message)
    return reply._replace(data=data)


def _priced(reply: Reply, request: Request) -> Usage:
    usage = reply.usage
    if usage.cost_usd or not (usage.tokens or reply.kind in _PAID):
        return usage
    sent, received = len(request.system) + len(request.prompt), len(json.dumps(reply.data))
    cost = prices.cost_of(request.model, usage) or prices.estimate(request.model, sent, received)
    return usage.model_copy(update={"cost_usd": cost, "estimated": True})


def _quota(reply: Reply, client: str) -> list[QuotaObserved]:
    snapshots = dict(reply.quota)
    explained = any(snapshot.get("status") == "rejected" for snapshot in snapshots.values())
    if reply.kind in _REFUSALS and not explained:
        snapshots["default"] = {"status": "rejected", "message": reply.message}
    return [
        QuotaObserved(writer=client, window=window, snapshot=masked(snapshot))
        for window, snapshot in snapshots.items()
    ]
