"""What a note must be before it enters a team's repository."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from reflect.errors import BadInput, NotFound
from reflect.files import read_if_present
from reflect.git import run as run_git
from reflect.home import Home
from reflect.notes import layout
from reflect.notes.checks import sidecar_fault
from reflect.notes.note import read_note
from reflect.notes.privacy import is_personal, objection, suspected_secrets
from reflect.text import decode, one_line

if TYPE_CHECKING:
    from jsonschema import ValidationError

DATA = Path(__file__).with_name("data")
SCHEMA = "schema/frontmatter.schema.json"


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    """A folder stands for the notes and sidecars in it, or in its `documents/`."""
    for path in paths:
        if not path.exists():
            raise NotFound(f"{path} does not exist; check the path")
        if path.is_dir():
            folder = path / "documents" if (path / "documents").is_dir() else path
            yield from (
                file for file in sorted(folder.iterdir()) if layout.is_note_or_sidecar(file.name)
            )
        else:
            yield path


@contextmanager
def staged(home: Home) -> Iterator[tuple[Path, list[Path]]]:
    """A copy of the notes about to be committed in the working folder, and its root."""

    def git(*args: str, stdin: str = "") -> str:
        done = run_git(home.env, None, *args, stdin=stdin)
        if done.code:
            raise BadInput(f"--staged needs a git repository: {one_line(done.stderr, 100)}")
        return done.stdout

    git("rev-parse", "--show-toplevel")
    changed = git("diff", "--cached", "--name-only", "--diff-filter=d", "-z").split("\0")
    names = [name for name in changed if name.rpartition("/")[0] == "documents"]
    names = [name for name in names if layout.is_note_or_sidecar(name.rpartition("/")[2])]
    with TemporaryDirectory() as folder:
        wanted = [*names, *git("ls-files", "--", SCHEMA).split()]
        git("checkout-index", f"--prefix={folder}/", "-z", "--stdin", stdin="\0".join(wanted))
        yield Path(folder), [Path(folder, name) for name in names]


def check_file(path: Path) -> list[str]:
    if not path.is_file():
        return ["is not a regular file"]
    if reason := layout.refusal(path.name, path.stat().st_size):
        return [reason]
    content = note = path.read_bytes()
    if path.name.endswith(layout.SIDECAR):
        note = read_if_present(path.with_name(layout.note_beside(path.name))) or b""
    kinds = suspected_secrets(f"{path.name}\n{decode(content)}", note)
    secrets = [objection(kinds)] if kinds else []
    return secrets + faults(path.name, content, root=path.resolve().parent.parent)


def faults(name: str, content: bytes, root: Path) -> list[str]:
    """What is wrong with a note or a sidecar, by the schema of the repository at `root`."""
    if name.endswith(layout.SIDECAR):
        return list(filter(None, [sidecar_fault(content)]))
    found = ["is marked personal"] if is_personal(content) else []
    note = read_note(content)
    if note.problem:
        return [*found, str(note.problem)]
    return found + [message for _, message in violations(note.fields, root)]


def violations(fields: dict[str, Any], root: Path | None = None) -> list[tuple[str, str]]:
    """Each key that breaks the schema ("" for the whole), and how."""
    from referencing.exceptions import Unresolvable

    own = root and read_if_present(root / SCHEMA)
    validator = _validator(own or (DATA / "frontmatter.schema.json").read_bytes())
    try:
        errors = sorted(validator.iter_errors(fields), key=lambda error: error.json_path)
    except Unresolvable as error:
        raise BadInput(f"{SCHEMA} refers to {error.ref}, which is not in it") from None
    return [(str(error.path[0]) if error.path else "", _worded(error)) for error in errors]


def _worded(error: "ValidationError") -> str:
    where = f"{error.json_path.removeprefix('$.')}: " if error.path else ""
    wanted = error.path and isinstance(error.schema, dict) and error.schema.get("description")
    return where + one_line(error.message, 200) + (f"; write {wanted}" if wanted else "")


@cache
def _validator(schema: bytes) -> Any:
    from jsonschema import Draft202012Validator as Validator
    from jsonschema import SchemaError
    from referencing import Registry

    try:
        Validator.check_schema(loaded := json.loads(decode(schema)))
    except (ValueError, SchemaError) as error:
        raise BadInput(f"{SCHEMA} is not a JSON schema: {one_line(str(error), 100)}") from None
    # An empty registry, or a `$ref` would be fetched from the network.
    return Validator(loaded, format_checker=Validator.FORMAT_CHECKER, registry=Registry())
