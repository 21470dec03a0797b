import click

from reflect.cli.output import format_option
from reflect.cli.switching import project_option, turn
from reflect.home import Home

SECTION = "Set up"


@click.command("on")
@project_option
@format_option("text", "json")
@click.pass_obj
def command(home: Home, project: bool, format: str) -> None:
    """Resume capture and recall."""
    turn(home, on=True, only_here=project, format=format)
