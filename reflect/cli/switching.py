"""`reflect off` and `reflect on`."""

from pathlib import Path

import click

from reflect.cli.naming import name_of
from reflect.cli.opening import required_project
from reflect.cli.output import format_option, say, say_json
from reflect.errors import BadInput
from reflect.home import Home
from reflect.switch import switch_off, switch_on, why_off


def switch_command(name: str, *, on: bool, help: str) -> click.Command:
    @click.command(name, help=help)
    @click.option("--project", is_flag=True, help="Only for the project or folder that you are in.")
    @format_option("text", "json")
    @click.pass_obj
    def command(home: Home, project: bool, format: str) -> None:
        target = required_project(home) if project else None
        (switch_on if on else switch_off)(home, target)
        where, still = f" in {name_of(target)}" if target else "", why_off_here(home)
        if format == "json":
            say_json({"on": on, "project": target.id if target else None, "on_here": not still})
        elif on:
            say(f"{still.replace(' is off', ' is still off', 1) or f'reflect is on{where}'}.")
        else:
            say(f"reflect is off{where}. `reflect on{' --project' * project}` brings it back.")

    return command


def why_off_here(home: Home) -> str:
    """The main switch must work in a deleted folder, and beside a broken `.reflect.toml`."""
    try:
        return why_off(home, Path.cwd())
    except BadInput as error:
        return f"reflect is off here: {error}"
    except OSError:
        return why_off(home)
