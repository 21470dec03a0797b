"""Every model call passes here, so none is uncapped, unmasked or unrecorded."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from reflect.clock import stamp
from reflect.events.types.model_calls import ModelAnswered, ModelCalled, ModelFailed
from reflect.files import locked
from reflect.notes.lesson import masked
from reflect.projections.spend import spent_on
from reflect.secrets import mask
from reflect.settings import drain
from reflect.workers.memory import Memory
from reflect.workers.model import claude
from reflect.workers.model.request import ModelError, OverBudget, Request

Shape = TypeVar("Shape", bound=BaseModel)


def ask(memory: Memory, request: Request, shape: type[Shape], **context: str | None) -> Shape:
    """Make one call whose answer fits `shape`. Raises `OverBudget` or `ModelError`."""
    claude.program(memory.home)
    call = {"purpose": request.purpose, "writer": "claude", "model": request.model}
    call["transcript"] = request.transcript
    # One call at a time: its cost must be known before the next is allowed.
    with locked(memory.home.lock("model")):
        memory.catch_up()
        check_budget(memory)
        memory.append(ModelCalled.model_validate(call), **context)
        try:
            request = request._replace(prompt=mask(request.prompt))
            answer = claude.call(memory.home, request, shape.model_json_schema())
            data = masked(answer.data)
            try:
                result = shape.model_validate(data)
            except ValidationError as error:
                reason = f"the answer does not fit its schema: {error.errors()[0]['msg']}"
                raise ModelError("invalid_output", reason, answer.usage) from None
        except ModelError as error:
            failure = {"usage": error.usage, "kind": error.kind, "message": mask(str(error))}
            memory.append(ModelFailed.model_validate(call | failure), **context)
            raise
        memory.append(ModelAnswered(**call, usage=answer.usage, answer=data), **context)
    return result


def check_budget(memory: Memory) -> None:
    settings = memory.home.settings
    calls, usd = spent_on(memory.state, stamp(memory.clock())[:10])
    if calls >= settings[drain.DAILY_MAX]:
        raise OverBudget(f"the daily cap of {settings[drain.DAILY_MAX]} model calls is reached")
    if usd >= settings[drain.DAILY_USD]:
        raise OverBudget(f"the daily cap of ${settings[drain.DAILY_USD]:.2f} is reached")
