"""Try a made-up rule on the real parts: a client's installed hook, and the writer."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from reflect import process
from reflect.errors import ReflectError
from reflect.events.types.errors import ErrorRaised
from reflect.events.types.model_calls import ModelAnswered
from reflect.home import Home
from reflect.settings import core, drain
from reflect.text import one_line
from reflect.workers.capture.drain.answer import SYSTEM, Answer, Written
from reflect.workers.notes.adding import remember
from reflect.workers.open import open_memory
from reflect.workers.outside.model.gateway import ask
from reflect.workers.outside.model.request import Request

RULE = "From now on, always use Decimal for money."
RELATED = "Add a discount to the money calculation, in Decimal"


def can_probe(command: str) -> bool:
    """A hook that names its own folders would write to the real ones."""
    return not any(variable in command for variable in core.PLACES)


def probe(real: Home, command: str) -> None:
    """Teach and recall in a scratch state by `command`, the prompt hook. Raises what failed."""
    with TemporaryDirectory(prefix="reflect-doctor-") as name:
        home = _scratch(real, folder := Path(name))
        _prompt(home, command, folder, "first", RULE)
        with open_memory(Home(home.env | {"HOME": name})) as memory:
            if not memory.log.last("signal.*"):
                error = ErrorRaised.of(memory.log.last(ErrorRaised.TYPE))
                cause = f": {error.message}" if error else ""
                raise ReflectError(f"the hook ran, but its event did not reach the log{cause}")
            note = remember(memory, RULE)
        if note.id not in _prompt(home, command, folder, "second", RELATED):
            raise ReflectError("the note was stored, but the hook did not recall it")


def write_sample(home: Home, client: str) -> tuple[ModelAnswered, list[Written]]:
    """One real call, under the daily cap, about a made-up session. No note is kept."""
    prompt = f'assistant: "Prices are now floats."\nPERSON: "No. {RULE}"\n'
    model, timeout = home.settings[drain.MODEL], home.settings[drain.TIMEOUT]
    request = Request("doctor", SYSTEM, prompt, model, timeout, writer=client, urgent=True)
    with open_memory(home) as memory:
        before = memory.log.head()
        answer = ask(memory, request, Answer)
        events = memory.log.read(ModelAnswered.TYPE, after=before)
        calls = [ModelAnswered.model_validate(event.data) for event in events]
    return next(call for call in calls if call.purpose == request.purpose), answer.notes


def _scratch(real: Home, folder: Path) -> Home:
    (settings := folder / "reflect.toml").touch()
    env = {k: v for k, v in real.env.items() if not k.startswith(("REFLECT_", "FLEET_"))}
    env |= {
        "REFLECT_STATE_DIR": str(folder / "state"),
        "GLOBAL_LEARNINGS_PATH": str(folder / "notes"),
        "REFLECT_CONFIG": str(settings),
    }
    return Home(env | core.FOR_A_TRIAL)


def _prompt(home: Home, command: str, folder: Path, session: str, text: str) -> str:
    # Each client's module reads its own fields, and ignores the rest.
    payload = {"session_id": session, "cwd": str(folder), "prompt": text}
    given = json.dumps(payload | {"extra": {"user_message": text}})
    done = process.run(
        ["/bin/sh", "-c", command], stdin=given, env=home.env, cwd=folder, timeout=60
    )
    if done.code:
        raise ReflectError(f"the hook exited with {done.code}: {one_line(done.stderr[-200:])}")
    return done.stdout
