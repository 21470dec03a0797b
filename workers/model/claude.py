"""One tool-less, hook-less `claude -p` call on the person's own login."""

import json
import shutil
from contextlib import suppress
from typing import Any

from reflect import process
from reflect.errors import Unavailable
from reflect.events.types.model_calls import Usage
from reflect.harnesses.neutral import record_at, records_at, text_at
from reflect.home import Home
from reflect.settings import core, drain
from reflect.workers.model.request import Answer, ModelError, NoWriter, Request

_ISOLATION = ("--safe-mode", "--settings", '{"disableAllHooks":true,"verbose":false}',
              "--tools", "", "--strict-mcp-config", "--disable-slash-commands",
              "--no-session-persistence")  # fmt: skip
_ENVIRONMENT = {
    core.CHILD_MARKER: "1",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # or an `@path` in a transcript would be read and sent
    "CLAUDE_CODE_MAX_RETRIES": "1",
}
_STATUSES = {429: "rate_limit", 529: "overloaded", 404: "unknown_model"}


def program(home: Home) -> str:
    name = home.settings[drain.CLAUDE_BIN]
    if not (found := shutil.which(name, path=home.env.get("PATH"))):
        raise NoWriter("missing", f"{name} is not on PATH")
    return found


def call(home: Home, request: Request, schema: dict[str, Any]) -> Answer:
    argv = [program(home), "-p", *_ISOLATION, "--model", request.model]
    argv += ["--max-turns", str(home.settings[drain.MAX_TURNS]), "--system-prompt", request.system]
    argv += ["--output-format", "json", "--json-schema", json.dumps(schema)]
    try:
        finished = process.run(
            argv,
            stdin=request.prompt,
            timeout=request.timeout,
            env=home.env | _ENVIRONMENT,
            cwd=home.path(home.settings[drain.CWD]),
        )
    except process.TimedOut as error:
        raise ModelError("timeout", str(error)) from None
    except Unavailable as error:
        raise NoWriter("missing", str(error)) from None
    return read_result(finished)


def read_result(finished: process.Finished) -> Answer:
    """An error can exit 0 and say `success`; only structured output is an answer."""
    result: dict[str, Any] = {}
    with suppress(ValueError):
        printed = json.loads(finished.stdout)
        result = (records_at(printed) or [record_at(printed)])[-1]
    if not result:
        said = finished.stderr.strip() or finished.stdout.strip() or "nothing"
        raise ModelError("no_output", f"claude exited {finished.code} and said: {said[:300]}")
    usage = _usage(result)
    if not result.get("is_error") and isinstance(result.get("structured_output"), dict):
        return Answer(result["structured_output"], usage)
    message = (text_at(result, "result") or str(result.get("errors", "no answer")))[:300]
    status = result.get("api_error_status")
    if status == 401 or result.get("api_error") == "no_credential":
        raise NoWriter("logged_out", f"claude is not logged in: {message}", usage)
    raise ModelError(_STATUSES.get(status or 0, "invalid_output"), message, usage)


def _usage(result: dict[str, Any]) -> Usage:
    tokens = record_at(result, "usage")
    return Usage(
        turns=result.get("num_turns") or 0,
        input=tokens.get("input_tokens") or 0,
        output=tokens.get("output_tokens") or 0,
        cache_read=tokens.get("cache_read_input_tokens") or 0,
        cache_creation=tokens.get("cache_creation_input_tokens") or 0,
        cost_usd=result.get("total_cost_usd") or 0,
    )
