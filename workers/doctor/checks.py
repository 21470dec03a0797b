"""Each check yields its findings. One that cannot even run is a failure, and the rest go on."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from datetime import timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from reflect import process
from reflect.clock import stamp
from reflect.errors import ReflectError, Unavailable
from reflect.events.database import is_corrupt
from reflect.harnesses import NAMES, harness
from reflect.harnesses.accounts import Account
from reflect.home import Home
from reflect.models.embedder import load_embedder, model_name
from reflect.models.hub import NoRuntime
from reflect.progress import ignore
from reflect.projections import error_sink, queue
from reflect.secrets import mask
from reflect.settings import core, drain
from reflect.settings.lookup import every_setting
from reflect.switch import why_off
from reflect.text import counted, one_line
from reflect.workers.boundary import explain
from reflect.workers.doctor.probe import can_probe, probe, write_sample
from reflect.workers.install.adapter import Adapter
from reflect.workers.install.hook_lines import QUIET
from reflect.workers.install.legacy import timers
from reflect.workers.install.status import status_of
from reflect.workers.open import open_copy, open_memory
from reflect.workers.outside import gate
from reflect.workers.outside.model import clients
from reflect.workers.outside.model.request import NoWriter
from reflect.workers.schedule import status as schedule
from reflect.workers.store import Memory

_LONG_WAIT = timedelta(days=1)


class Finding(NamedTuple):
    name: str
    status: Literal["ok", "warn", "fail"]
    detail: str
    fix: str = ""


def examine(home: Home, folder: Path, *, live: bool = False) -> Iterator[Finding]:
    checks: dict[str, Callable[[Home], Iterator[Finding]]] = {
        "settings": _settings,
        "switch": lambda home: _switch(home, folder),
        "hooks": _hooks,
        "writer": _writer,
        **({"live": _live} if live else {}),
        "model": _model,
        "scheduler": _scheduler,
        "queue": _queue,
        "errors": _errors,
    }
    for name, check in checks.items():
        try:
            for finding in check(home):
                yield finding._replace(detail=one_line(mask(finding.detail)))
        except (ReflectError, OSError, sqlite3.Error) as error:
            fix = "Run `reflect verify`." if is_corrupt(error) else "Fix that, and run this again."
            yield Finding(name, "fail", explain(home, "doctor", error), fix)


def _opened(home: Home) -> AbstractContextManager[Memory]:
    return open_copy(home, ignore) if home.is_read_only else open_memory(home)


def _settings(home: Home) -> Iterator[Finding]:
    home.settings.check_file()  # if it is malformed, the other checks go on with the defaults
    home.settings.check_keys()
    for setting in every_setting():
        home.settings[setting]  # raises if its value is of the wrong type
    yield Finding("settings", "ok", "they can be read")


def _switch(home: Home, folder: Path) -> Iterator[Finding]:
    if reason := why_off(home, folder):
        state, _, fix = reason.rpartition(": ")
        yield Finding("switch", "warn", state, f"To resume, {fix}.")
    elif gate.why_closed(home):
        yield Finding("switch", "warn", "nothing is sent", "Mend the settings, as above.")
    elif home.is_read_only:
        fix = "Run this outside any sandbox, as the folder's owner."
        yield Finding("switch", "warn", f"nothing is learnt, as {home.state} is read-only", fix)
    elif disabled := gate.kill_switch(home):
        yield Finding("switch", "warn", disabled, "Remove that to get new notes.")
    else:
        yield Finding("switch", "ok", "reflect is on")


def _hooks(home: Home) -> Iterator[Finding]:
    found = [status_of(home, name) for name in NAMES]
    if not any(status.installed for status in found):
        yield Finding("hooks", "fail", "no client runs reflect", "Run `reflect adapter install`.")
    for status in found:
        name = status.harness
        for problem in status.problems:
            yield Finding(name, "fail", problem.cause, problem.fix)
        if status.installed:
            yield _round_trip(home, name)
        elif status.present and not status.problems:
            yield Finding(name, "warn", "not installed", f"Run `reflect adapter install {name}`.")


def _round_trip(home: Home, name: str) -> Finding:
    event = next(event for event, kind in harness(name).EVENTS.items() if kind == "prompt")
    fix = f"Run `reflect adapter install {name}`."
    if (command := Adapter(home, name).commands().get(event)) is None:
        return Finding(name, "fail", f"no hook runs at {event}", fix)
    if not can_probe(command):
        detail = "not tried, as the hook names its own folders"
        return Finding(name, "warn", detail, "To have it tried, set them in your shell instead.")
    try:
        probe(home, command.replace(QUIET, ""))
    except ReflectError as error:
        return Finding(name, "fail", str(error), fix)
    return Finding(name, "ok", "a rule went through the hook, the log, the index and recall")


def _writer(home: Home) -> Iterator[Finding]:
    if (writer := clients.chosen_writer(home)) == "local":
        yield Finding("writer", "ok", "local: rules are kept in your own words")
        return
    client = clients.usual_client(home, writer).replace("local", clients.default_client(home))
    try:
        program = clients.program(home, client)
    except NoWriter as error:
        fix = f"Install {client}, or name another writer in REFLECT_DRAIN_WRITER."
        if writer == "auto":
            yield Finding("writer", "warn", f"{error}, so only stated rules become notes", fix)
        else:
            yield Finding("writer", "fail", str(error), fix)
        return
    if not (check := clients.CLIENTS[client].LOGIN_CHECK):
        yield Finding("writer", "ok", f"{client} is there; it cannot be asked about its login")
        return
    env = clients.environment(home)
    if process.run([program, *check], timeout=60, env=env, cwd=home.user).code:
        yield Finding("writer", "fail", f"{client} is not logged in", f"Run `{client}` and log in.")
    else:
        yield Finding("writer", "ok", f"{client} is logged in")


def _live(home: Home) -> Iterator[Finding]:
    if (client := clients.usual_client(home, clients.chosen_writer(home))) == "local":
        yield Finding(
            "live", "warn", "the local writer calls no model", "Install or name a client."
        )
        return
    call, notes = write_sample(home, client)
    cost = f"{'about ' if call.usage.estimated else ''}${call.usage.cost_usd:.4f}"
    cost += ", billed" if Account(call.account).is_billed else " at list prices"
    yield Finding("live", "ok", f"{call.account} answered, for {cost}")
    if notes:
        yield Finding("live", "ok", f"it would write: {notes[0].title}: {notes[0].rule}")
    else:
        fix = f"Name a stronger model in {drain.MODEL.variable}."
        yield Finding("live", "fail", "it found no lesson in a plain correction", fix)


def _model(home: Home) -> Iterator[Finding]:
    if (name := model_name(home)) is None:
        yield Finding("model", "ok", "none: recall uses keywords alone")
        return
    try:
        load_embedder(name)
    except NoRuntime as error:
        yield Finding("model", "warn", f"{error}; recall uses keywords alone", error.FIX)
    except Unavailable as error:
        fix = "Run `reflect reindex` while online. Until then recall uses keywords alone."
        yield Finding("model", "fail", str(error), fix)
    else:
        yield Finding("model", "ok", f"{name} loads")


def _scheduler(home: Home) -> Iterator[Finding]:
    with _opened(home) as memory:
        report = schedule.report(memory)
    fix = "Run `reflect schedule install`."
    if report["missing"]:
        missing = ", ".join(report["missing"])
        yield Finding("scheduler", "fail", f"{report['path']} runs {missing}, which is gone", fix)
    elif report["running"]:
        yield Finding("scheduler", "ok", "running")
    elif report["installed"]:
        yield Finding("scheduler", "warn", f"installed at {report['path']}, but not running", fix)
    elif home.settings[core.NO_JOBS]:
        detail = f"{core.NO_JOBS.variable} is set, so nothing runs in the background"
        yield Finding("scheduler", "warn", detail, "Unset it, or run `reflect drain` yourself.")
    else:
        yield Finding(
            "scheduler",
            "ok",
            "jobs run when a session starts; `reflect schedule install` adds a timer",
        )
    for job in report["jobs"]:
        if job["ok"] is False:
            fix = f"Run `reflect schedule tick {job['name']}` to try again."
            yield Finding("scheduler", "warn", f"{job['name']} failed: {job['result']}", fix)
    if old := timers(home):
        fix = "Run `reflect adapter install --remove-legacy`."
        yield Finding("scheduler", "warn", f"{counted(len(old), 'timer')} of reflect-kb 0.3", fix)


def _queue(home: Home) -> Iterator[Finding]:
    with _opened(home) as memory:
        waiting, poisoned = queue.waiting(memory.state), queue.poisoned(memory.state)
        long_ago = stamp(memory.clock() - _LONG_WAIT)
        moving = memory.log.last("drain.finished", since=long_ago)
    if poisoned:
        detail = f"{counted(len(poisoned), 'transcript')} set aside: {poisoned[-1].error}"
        yield Finding("queue", "warn", detail, "Run `reflect drain --retry`.")
    if not waiting:
        yield Finding("queue", "ok", "nothing waits")
        return
    oldest = min(entry.queued_at for entry in waiting)
    detail = f"{counted(len(waiting), 'transcript')} waiting, the oldest since {oldest[:16]}Z"
    if oldest >= long_ago:
        yield Finding("queue", "ok", detail)
    else:
        fix = "Run `reflect drain`. `reflect status` says what holds each one back."
        yield Finding("queue", "warn" if moving else "fail", detail, fix)


def _errors(home: Home) -> Iterator[Finding]:
    if count := error_sink.unacknowledged(home):
        fix = "Read them with `reflect errors list`, then run `reflect errors ack`."
        yield Finding("errors", "warn", f"{count} not acknowledged", fix)
    else:
        yield Finding("errors", "ok", "none")
