import click

from reflect.cli.naming import described, headline, note_argument
from reflect.cli.opening import embed, writable
from reflect.cli.output import answer, format_option
from reflect.cli.team_output import mention_copies
from reflect.home import Home
from reflect.text import well_formed
from reflect.workers.curation.actions import fix


@click.command("fix")
@note_argument
@click.argument("text", nargs=-1, required=True)
@format_option("text", "json")
@click.pass_obj
def command(home: Home, name: str, text: tuple[str, ...], format: str) -> None:
    """Give a note new words. Its title, triggers and guards follow.

    NOTE, here and in other commands, is an id, or any words that only one note has.

    \b
    reflect fix "database port" "The dev database is on port 7654"
    """
    with writable(home) as memory:
        fixed = fix(memory, name, well_formed(" ".join(text)), by="cli")
        mention_copies(memory, fixed)
    embed(home)
    answer(format, described(fixed), f"Fixed {headline(fixed)}")
