import click

from reflect.cli.naming import described, headline, note_argument
from reflect.cli.opening import writable
from reflect.cli.output import answer, format_option
from reflect.home import Home
from reflect.workers.curation.rules import pin


def pinning(verb: str, pinned: bool, help: str) -> click.Command:
    @click.command(verb, help=help)
    @note_argument
    @format_option("text", "json")
    @click.pass_obj
    def command(home: Home, name: str, format: str) -> None:
        with writable(home) as memory:
            note = pin(memory, name, pinned, by="cli")
        text = f"{'Pinned' if pinned else 'Unpinned'} {headline(note)}"
        answer(format, described(note) | {"pinned": pinned}, text)

    return command


command = pinning("pin", True, "Put a note at the top of the brief.")
