"""What `reflect off` and `reflect on` share."""

from pathlib import Path

import click

from reflect.cli.output import say, say_json
from reflect.errors import BadInput
from reflect.home import Home
from reflect.project import find_project
from reflect.switch import is_off, switch

project_option = click.option(
    "--project", is_flag=True, help="Only for the repository that you are in."
)


def turn(home: Home, *, on: bool, only_here: bool, format: str) -> None:
    here = find_project(Path.cwd())
    if only_here and here is None:
        raise BadInput("--project needs a git repository, and this folder is in none")
    target = here if only_here else None
    switch(home, target, on=on)
    if format == "json":
        project = target.id if target else None
        say_json({"on": on, "project": project, "on_here": not is_off(home, here)})
        return
    place = f" in {target.id}" if target else ""
    if not on:
        say(f"reflect is off{place}. `reflect on{' --project' * only_here}` brings it back.")
    elif is_off(home):
        say("reflect is still off everywhere: run `reflect on`.")
    elif here and is_off(home, here):
        fix = "run `reflect on --project`" if here.enabled else "its .reflect.toml says so"
        say(f"reflect is on, but not in {here.id}: {fix}.")
    else:
        say(f"reflect is on{place}.")
