import click

from reflect.cli.output import format_option
from reflect.cli.switching import project_option, turn
from reflect.home import Home

SECTION = "Set up"


@click.command("off")
@project_option
@format_option("text", "json")
@click.pass_obj
def command(home: Home, project: bool, format: str) -> None:
    """Stop capture and recall in every client, from the next prompt."""
    turn(home, on=False, only_here=project, format=format)
