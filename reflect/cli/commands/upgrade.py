import click

from reflect.cli.opening import embed
from reflect.cli.output import format_option, say, say_json, warn
from reflect.home import Home

SECTION = "Maintain"


@click.command("upgrade")
@format_option("text", "json")
@click.pass_obj
def command(home: Home, format: str) -> None:
    """Import what reflect-kb 0.3 left on this machine.

    Any command or hook does this on first contact. Running it again is safe, and shows what was
    imported.
    """
    from reflect.workers.memory import open_memory

    with open_memory(home, warn=warn, tell=lambda _: None) as memory:
        memory.refresh()
        finished = memory.log.last("upgrade.finished", kb=memory.kb)
    embed(home)
    nothing = {"summary": "Nothing from reflect-kb 0.3 was found.", "imported": {}}
    report = finished.data if finished else nothing
    if format == "json":
        say_json({"upgraded_at": finished and finished.at} | report)
    else:
        say(str(report["summary"]))
