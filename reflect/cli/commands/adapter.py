import click

from reflect.cli.opening import embed
from reflect.cli.output import say
from reflect.home import Home
from reflect.workers.adapters import claude

SECTION = "Set up"


@click.group("adapter")
def command() -> None:
    """Connect reflect to your coding clients."""


@command.command()
@click.argument("harness", type=click.Choice(["claude"]), default="claude")
@click.pass_obj
def install(home: Home, harness: str) -> None:
    """Add reflect's hooks, keeping all other settings."""
    done = "Installed" if claude.install(home) else "Already installed"
    embed(home, fetch=True)
    say(f"{done} for {harness}: {claude.settings_path(home)}")


@command.command()
@click.argument("harness", type=click.Choice(["claude"]), default="claude")
@click.pass_obj
def uninstall(home: Home, harness: str) -> None:
    """Remove reflect's hooks. Your notes stay."""
    done = "Removed" if claude.uninstall(home) else "Not installed"
    say(f"{done} for {harness}: {claude.settings_path(home)}")
