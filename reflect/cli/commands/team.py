from pathlib import Path

import click

from reflect.cli.opening import embed, writable
from reflect.cli.output import format_option, say, say_json, say_table
from reflect.cli.team_output import report
from reflect.home import Home
from reflect.text import counted
from reflect.workers.notes.team_places import is_set_up
from reflect.workers.team import joining, run

path_option = click.option(
    "--path",
    type=click.Path(path_type=Path),
    help="Where the clone goes, if not in the state folder.",
)


@click.group("team")
def command() -> None:
    """A knowledge base that a team shares through git.

    Its notes reach your agent as `team:ID`, read-only. `reflect share` adds one of yours.
    """


@command.command("init")
@click.argument("url", required=False)
@path_option
@click.option("--owner", help="Who reviews notes, for CODEOWNERS.  [default: your git email]")
@format_option("text", "json")
@click.pass_obj
def init(home: Home, url: str | None, path: Path | None, owner: str | None, format: str) -> None:
    """Lay out a team's repository, and push it to URL.

    With a new folder in place of URL, or with neither, it stays here until you add a remote.
    """
    joining.start(home, url, path, owner)
    _sync(home, format)


@command.command("clone")
@click.argument("url")
@path_option
@format_option("text", "json")
@click.pass_obj
def clone(home: Home, url: str, path: Path | None, format: str) -> None:
    """Join the team whose repository is at URL."""
    joining.join(home, url, path)
    _sync(home, format)


@command.command("sync")
@format_option("text", "json")
@click.pass_obj
def sync(home: Home, format: str) -> None:
    """Pull the team's notes, and send whatever still waits."""
    _sync(home, format)


@command.command("status")
@format_option("text", "json")
@click.pass_obj
def status(home: Home, format: str) -> None:
    """Show the clone, and what waits to be sent."""
    found = run.status(home) if is_set_up(home) else None
    if format == "json":
        say_json({"configured": bool(found)} | (found._asdict() if found else {}))
    elif found:
        rows = [
            ("Clone", found.path),
            ("Remote", found.remote or "none"),
            ("Notes", f"{found.notes:,} on {found.branch}"),
            ("To push", counted(found.unpushed, "commit")),
            *(("To propose", branch) for branch in found.waiting_branches),
        ]
        say_table(("", ""), rows)
    else:
        say("No team yet: `reflect team init URL` starts one, `reflect team clone URL` joins one.")


@command.command("leave")
@click.option("--force", is_flag=True, help="Even if the clone holds work that is not pushed.")
@click.pass_obj
def leave(home: Home, force: bool) -> None:
    """Stop using the team's notes, and remove the clone. What you shared stays theirs."""
    with writable(home) as memory:
        kept = run.leave(memory, force=force)
    say("Left the team." + (f" Its clone stays in {kept}." if kept else ""))


def _sync(home: Home, format: str) -> None:
    with writable(home) as memory:
        delivery = run.sync(memory)
    embed(home)
    found = run.status(home)
    text = f"{run.summary(delivery)} {counted(found.notes, 'note')} in {found.path}"
    report(delivery, format, text, found._asdict())
