import click

from reflect.cli.opening import writable
from reflect.cli.output import format_option, say, say_json
from reflect.home import Home
from reflect.text import counted
from reflect.workers.notes.indexing import generate_sidecars


@click.command("generate-sidecars")
@click.option("--force", is_flag=True, help="Replace the sidecars that exist, too.")
@format_option("text", "json")
@click.pass_obj
def command(home: Home, force: bool, format: str) -> None:
    """Guess the entities of notes that have no sidecar."""
    with writable(home) as memory:
        generated = generate_sidecars(memory, replace=force)
        skipped = len(memory.notes.in_place()) - len(generated)
    if format == "json":
        say_json({"generated": len(generated), "skipped": skipped, "failed": 0})
        return
    for note, (entities, relationships) in generated:
        found = counted(len(entities), "entity", "entities")
        say(f"{note.file}: {found}, {counted(len(relationships), 'relationship')}")
    say(f"Generated: {len(generated)}\nSkipped: {skipped}")
