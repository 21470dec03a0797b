import shlex
import shutil
from pathlib import Path
from tempfile import mkdtemp

import click

from reflect import process
from reflect.cli.opening import embed, note_ids, writable
from reflect.cli.output import say, warn
from reflect.errors import Conflict, ReflectError
from reflect.files import private_folder
from reflect.home import Home
from reflect.notes.checks import complaints
from reflect.workers.curation import rewrite

SECTION = "Curate"


@click.command("edit")
@click.argument("id", shell_complete=note_ids)
@click.pass_obj
def command(home: Home, id: str) -> None:
    """Edit a note in $VISUAL or $EDITOR."""
    editor = shlex.split(home.env.get("VISUAL") or home.env.get("EDITOR") or "vi")
    with writable(home) as memory:
        memory.refresh()
        before = memory.notes.revision(note := memory.notes.find(id))
        if note.place == "removed":
            raise Conflict(f"{note.id} was deleted; `reflect restore` brings it back")
        # A copy, so that a drain that revises the note meanwhile is not silently overwritten.
        copy = Path(mkdtemp(dir=private_folder(home.state / "edits"))) / note.file
        copy.write_bytes(before.content)
        try:
            if code := process.interact([*editor, str(copy)]):
                raise ReflectError(f"{editor[0]} exited with {code}, so nothing was changed")
            after = copy.read_bytes()
            rewrite(memory, note.key, after, based_on=before.content, by="edit")
        except ReflectError as error:
            if copy.read_bytes() != before.content:
                raise ReflectError(f"{error}; your text is in {copy}") from None
            shutil.rmtree(copy.parent)
            raise
        shutil.rmtree(copy.parent)
    for complaint in complaints(after):
        warn(f"{note.file}: {complaint}")
    embed(home)
    say("No change." if after == before.content else f"Saved [{note.id}]")
