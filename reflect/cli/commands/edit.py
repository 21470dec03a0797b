import shlex
import shutil
from pathlib import Path
from tempfile import mkdtemp

import click

from reflect import process
from reflect.cli.naming import headline, note_argument
from reflect.cli.opening import embed, writable
from reflect.cli.output import say, warn
from reflect.cli.team_output import mention_copies
from reflect.errors import BadInput, Conflict, ReflectError
from reflect.files import private_folder, read_if_present
from reflect.home import Home
from reflect.notes.checks import complaints
from reflect.workers.curation.actions import rewrite
from reflect.workers.notes.locking import refresh


@click.command("edit")
@note_argument
@click.pass_obj
def command(home: Home, name: str) -> None:
    """Edit a note in $VISUAL or $EDITOR."""
    editor = _editor(home)
    with writable(home) as memory:
        refresh(memory)
        before = memory.notes.revision(note := memory.notes.find(name))
        if note.place == "removed":
            raise Conflict(f"{note.id} was deleted; `reflect restore` brings it back")
        if note.place == "team":
            raise Conflict(f"{note.id} is the team's; change it in the team's repository")
        # A copy, so that a drain that revises the note meanwhile is not silently overwritten.
        copy = Path(mkdtemp(dir=private_folder(home.state / "edits"))) / note.file
        copy.write_bytes(before.content)
        try:
            if code := process.interact([*editor, str(copy)]):
                raise ReflectError(f"{editor[0]} exited with {code}, so nothing was changed")
            if not (after := read_if_present(copy) or b"").strip():
                raise BadInput("the note was left empty, so nothing was changed")
            note = rewrite(memory, note.key, after, based_on=before.content, by="edit")
        except ReflectError as error:
            if (typed := read_if_present(copy)) and typed.strip() and typed != before.content:
                raise ReflectError(f"{error}; your text is in {copy}") from None
            shutil.rmtree(copy.parent)
            raise
        shutil.rmtree(copy.parent)
        mention_copies(memory, note)
    for complaint in complaints(after):
        warn(f"{note.file}: {complaint}")
    embed(home)
    say("No change." if after == before.content else f"Saved {headline(note)}")


def _editor(home: Home) -> list[str]:
    line = home.env.get("VISUAL", "").strip() or home.env.get("EDITOR", "").strip() or "vi"
    if shutil.which(line, path=home.env.get("PATH")):  # a path with spaces, unquoted
        return [line]
    try:
        words = shlex.split(line)
    except ValueError:
        words = []
    if not (words and shutil.which(words[0], path=home.env.get("PATH"))):
        raise BadInput(f"cannot run the editor {line!r}; name yours in $VISUAL or $EDITOR")
    return words
