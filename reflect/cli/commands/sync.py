from dataclasses import asdict

import click

from reflect.cli.opening import reporting, writable
from reflect.cli.output import answer, format_option, say_json, say_table, warn
from reflect.home import Home
from reflect.text import counted
from reflect.workers.sync import run
from reflect.workers.sync.filters import PERSONAL
from reflect.workers.sync.target import target_of, why_off


@click.command("sync")
@click.option("--status", is_flag=True, help="Show what waits on either side; send nothing.")
@click.option("--grant", "role", metavar="ROLE", help="Bind a database role to this workspace.")
@format_option("text", "json")
@click.pass_obj
def command(home: Home, status: bool, role: str | None, format: str) -> None:
    """Exchange notes with your other machines, through Postgres.

    It needs `dsn` and `workspace_id` under [postgres] in reflect.toml, or REFLECT_PG_DSN and
    REFLECT_WORKSPACE_ID. Prompts, signals, transcripts and personal notes never leave this machine.
    """
    if status and role is not None:
        raise click.UsageError("--status and --grant do not go together")
    if status:
        _status(home, format)
    elif role is not None:
        _grant(home, role, format)
    else:
        _sync(home, format)


def _sync(home: Home, format: str) -> None:
    target_of(home)  # so that a wrong setting is refused before anything is opened
    with writable(home) as memory:
        synced = run.sync(memory)
    for held in synced.held:
        if held.reason != PERSONAL:
            warn(f"{held.id} stays on this machine: {held.reason}")
    answer(format, asdict(synced), synced.summary())


def _grant(home: Home, role: str, format: str) -> None:
    run.grant(home, role)
    workspace = target_of(home).workspace
    text = f"{role} may now read and write workspace {workspace}."
    answer(format, {"role": role, "workspace": workspace}, text)


def _status(home: Home, format: str) -> None:
    if reason := why_off(home):
        answer(format, {"enabled": False, "message": reason}, f"{reason}.")
        return
    with reporting(home) as memory:
        status = run.status(memory)
    if format == "json":
        say_json({"enabled": True} | asdict(status))
        return
    rows = [
        ("Server", status.server),
        ("Workspace", status.workspace),
        ("Origin", status.origin),
        ("Last sync", status.last_sync or "never"),
        ("To push", counted(status.to_push, "event")),
        ("To pull", status.problem or counted(status.to_pull or 0, "event")),
        *(("Kept here", f"{held.id}: {held.reason}") for held in status.held),
    ]
    say_table(("", ""), rows)
    if status.row_level_security is False:
        warn("this role is exempt from row-level security; use one that is not a superuser")
