import click

from reflect import clock
from reflect.cli.opening import readable, required_project
from reflect.cli.output import agrees, format_option, say, say_json, tell
from reflect.home import Home
from reflect.secrets import mask
from reflect.text import counted
from reflect.workers.importing.ingest import exporting


@click.group("rules")
def command() -> None:
    """Give this project's rules to those who have no reflect."""


@command.command()
@click.option(
    "--to",
    "target",
    type=click.Choice(list(exporting.TARGETS)),
    default="agents",
    show_default=True,
    help="A section of AGENTS.md, or this tool's rule files.",
)
@click.option("--dry-run", is_flag=True, help="Show the diff, and ask nothing.")
@click.option("-y", "--yes", is_flag=True, help="Write without asking.")
@format_option("text", "json")
@click.pass_obj
def export(home: Home, target: str, dry_run: bool, yes: bool, format: str) -> None:
    """Write this project's rules where other tools read them.

    It shows the diff first, and changes only its own marked block. Personal notes, and rules that
    hold in every project, are left out.
    """
    project = required_project(home)
    with readable(home) as notes:
        edits = exporting.export(home, notes, project, exporting.TARGETS[target], clock.now())
    diff = mask("\n".join(edit.diff(project.checkout) for edit in edits))
    show = say if format == "text" else tell
    show(diff or "Nothing to change: this project has no rule that those files lack.")
    written = bool(edits) and not dry_run and (yes or agrees("Write this?", "--yes"))
    if written:
        for edit in edits:
            edit.apply()
        show(f"Changed {counted(len(edits), 'file')}.")
    if format == "json":
        say_json({"files": [edit.path for edit in edits], "diff": diff, "written": written})
