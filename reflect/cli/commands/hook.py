import click

from reflect.hooks.run import main

SECTION = "For programs"


@click.command("hook")
@click.argument("harness")
@click.argument("event")
def command(harness: str, event: str) -> None:
    """Handle a client's hook event, given its payload on stdin.

    EVENT is the client's own name for it. This always exits 0.
    """
    main([harness, event])
