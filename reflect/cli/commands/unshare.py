import click

from reflect.cli.naming import note_argument
from reflect.cli.opening import writable
from reflect.cli.output import format_option
from reflect.cli.team_output import report
from reflect.home import Home
from reflect.workers.team.sharing import unshare


@click.command("unshare")
@note_argument
@format_option("text", "json")
@click.pass_obj
def command(home: Home, name: str, format: str) -> None:
    """Take your note out of the team's repository. You keep yours.

    High confidence is pushed, and anything else becomes a draft pull request.
    The text stays in git's history.
    """
    with writable(home) as memory:
        done = unshare(memory, name)
    text = "It no longer waits to be shared."
    if done.branch:
        text = f"Withdrawn on {done.branch}{' and pushed' if done.is_pushed else ''}."
    report(done.delivery, format, text, {"route": done.route, "branch": done.branch})
