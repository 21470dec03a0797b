import sys

import click

from reflect.cli.commands import adapter, backfill, brief, ingest, init
from reflect.cli.output import agrees, say, warn
from reflect.errors import NotFound, ReflectError


@click.command("setup")
@click.option("-y", "--yes", is_flag=True, help="Take the choices that cost and send nothing.")
@click.pass_context
def command(context: click.Context, yes: bool) -> None:
    """Connect your clients, and take in the rules that you have.

    It runs `init`, connects the clients that it finds, and offers to `ingest` your rule files and
    to `backfill` your past sessions. Running it again is safe.
    """
    failed = False

    def step(title: str, action: click.Command, **options: object) -> None:
        """One that fails does not hold up the rest."""
        nonlocal failed
        say(f"\n{title}")
        try:
            context.invoke(action, **options)
        except click.exceptions.Exit as ended:
            failed |= bool(ended.exit_code)
        except ReflectError as error:
            warn(str(error))
            failed |= not isinstance(error, NotFound)

    context.invoke(init.command)
    step("Your clients", adapter.install, **{"remove_legacy": False} if yes else {})
    if not yes:
        step("Your rule files", ingest.command, dry_run=True)
    question = "Make notes of these? It calls no model."
    if yes or (context.meta.get(ingest.FOUND) and agrees(question, "--yes", default=True)):
        step("Ingesting", ingest.command)
    asks = sys.stdin.isatty() and not yes
    step("Your past sessions", backfill.command, dry_run=not asks)
    if not asks:
        say("`reflect backfill` learns from past sessions, when you choose to.")
    step("This project's brief", brief.command)
    context.exit(int(failed))
