from pathlib import Path
from typing import Any

import click

from reflect.cli.naming import described, note_argument
from reflect.cli.opening import reporting, writable
from reflect.cli.output import format_option, say, say_json, tell
from reflect.clock import to_the_minute
from reflect.errors import BadInput
from reflect.harnesses.caller import calling_harness
from reflect.home import Home
from reflect.project import find_project
from reflect.recall.rulebook import Guard, Rulebook, rule_of
from reflect.scope import NOWHERE
from reflect.secrets import mask
from reflect.settings import injection as settings
from reflect.workers.curation.rules import Level, Stopped, recent_stops, set_guard
from reflect.workers.notes.locking import refresh

_MOST_STOPS = 3
_STATES = {"once": "stops once", "always": "always stops", "": "stops nothing"}
_VERBS = {"forbids": "Forbids", "protects": "Protects", "commands": "Bears on", "files": "Names"}


@click.group("guards", invoke_without_command=True)
@format_option("text", "json")
@click.pass_context
def command(context: click.Context, format: str) -> None:
    """List the rules that can stop a call here, and their stops."""
    if context.invoked_subcommand:
        return
    home, project = context.obj, find_project(context.obj, Path.cwd())
    with reporting(home) as memory:
        refresh(memory)
        book = Rulebook(home, memory.notes, project.here if project else NOWHERE, memory.clock())
        stops = recent_stops(memory)
        guards = [_described(guard, stops[guard.note.key]) for guard in book.guards()]
    enabled = home.settings[settings.GUARDS]
    if format == "json":
        say_json({"enabled": enabled, "guards": guards})
        return
    if not enabled:
        tell(f"Guards are off, by the setting {settings.GUARDS.key}.")
    say("\n\n".join(map(_text, guards)) or "No rule here names a command or a file.")


def _setting(verb: str, level: Level, help: str) -> None:
    @command.command(verb, help=help)
    @note_argument
    @click.pass_obj
    def choose(home: Home, name: str) -> None:
        with writable(home) as memory:
            refresh(memory)
            was = rule_of(memory.notes, memory.notes.find(name)).guard
            if "always" in (was, level) and calling_harness(home.env) != "other":
                raise BadInput("only the person sets or lifts `always`, in a terminal of their own")
            note = set_guard(memory, name, level, by="cli")
        say(f"[{note.id}] {_STATES.get(level, _STATES[''])}: {mask(note.key_insight)}")


_setting("on", "once", "Stop each call once. This also approves somebody else's rule.")
_setting("always", "always", "Never let a call that breaks the rule run.")
_setting("off", "off", "Keep the rule, but let it stop nothing.")


def _described(guard: Guard, stops: list[Stopped]) -> dict[str, Any]:
    return described(guard.note) | {
        "guard": guard.rule.guard or "off",
        "author": guard.rule.author,
        **{kind: [mask(c.pattern) for c in guard.cues if c.kind == kind] for kind in _VERBS},
        "stops": len(stops),
        "recent_stops": [stop._asdict() for stop in stops[:_MOST_STOPS]],
    }


def _text(guard: dict[str, Any]) -> str:
    state = _STATES.get(guard["guard"]) or f"stops nothing until `reflect guards on {guard['id']}`"
    lines = [f"[{guard['id']}] {state}", guard["key_insight"]]
    lines += [f"{verb}: {', '.join(guard[kind])}" for kind, verb in _VERBS.items() if guard[kind]]
    for stop in guard["recent_stops"]:
        lines.append(f"Stopped {to_the_minute(stop['at'])}: {' '.join(stop['call'].split())}")
    return "\n  ".join(lines)
