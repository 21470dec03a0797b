from pathlib import Path

import click

from reflect.cli.naming import described, headline, note_argument
from reflect.cli.opening import embed, reporting, split, writable
from reflect.cli.output import answer, format_option, say, say_json, say_table, tell
from reflect.home import Home
from reflect.projections.ledger_files import FLEET
from reflect.workers.importing.fleet import importing
from reflect.workers.importing.fleet.entries import KINDS, Entry, Passed, read_entries
from reflect.workers.notes.indexing import reindex


@click.group("fleet")
def command() -> None:
    """Import a fleet's patterns, discoveries and corrections."""


@command.command("ingest")
@click.option(
    "--root",
    required=True,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The folder with the fleet's files.",
)
@click.option("--kinds", default=",".join(KINDS), show_default=True, help="Which to import.")
@click.option("--dry-run", is_flag=True, help="Count, and write nothing.")
@click.option(
    "--no-reindex", is_flag=True, help="Leave the embedding and the graph file for later."
)
@format_option()
@click.pass_context
def ingest(
    context: click.Context, root: Path, kinds: str, dry_run: bool, no_reindex: bool, format: str
) -> None:
    """Make a quarantined note of each entry. A repeat raises its note's occurrences."""
    home: Home = context.obj
    chosen = split(kinds.lower()) or tuple(KINDS)
    if unknown := [kind for kind in chosen if kind not in KINDS]:
        message = f"unknown kind {unknown[0]!r}; choose from {', '.join(KINDS)}"
        raise click.BadParameter(message, param_hint="--kinds")
    found = list(read_entries(root, chosen))
    entries = [item for item in found if isinstance(item, Entry)]
    passed = [item for item in found if isinstance(item, Passed)]
    counts = importing.prefetch(home, entries) if dry_run else _import(home, entries, no_reindex)
    errors = sum(item.failed for item in passed)
    totals = counts._asdict() | {"skipped": len(passed) - errors, "errors": errors}
    if format == "json":
        say_json(totals | {"dry_run": dry_run, "problems": [item._asdict() for item in passed]})
    else:
        say_table(("", ""), totals.items(), "Dry run: nothing was written" if dry_run else "")
    for file, line, reason, failed in passed:
        where = f"{file}:{line}" if line else file
        tell(f"{'Error' if failed else 'Skipped'}: {where}: {reason}")
    context.exit(1 if errors else 0)


def _import(home: Home, entries: list[Entry], no_reindex: bool) -> importing.Counts:
    with writable(home) as memory:
        counts = importing.ingest(memory, entries)
        if indexing := counts.imported and not no_reindex:
            reindex(memory)
    if indexing:
        embed(home)
    return counts


@command.command("status")
@format_option()
@click.pass_obj
def status(home: Home, format: str) -> None:
    """Count what was imported, and list the notes that keep coming back."""
    with reporting(home) as memory:
        documents, occurrences, candidates, waiting = importing.status(memory)
    totals = {
        "documents": documents,
        "occurrences": occurrences,
        "promotion_candidates": candidates,
        "ledger": home.state / FLEET,
    }
    if format == "json":
        say_json(totals | {"waiting": [{"id": id, "occurrences": n} for id, n in waiting.items()]})
        return
    say_table(("", ""), [(name.replace("_", " "), value) for name, value in totals.items()])
    if waiting:
        say()
        say_table(("Waiting for `reflect fleet promote`", "Times"), waiting.items())


@command.command("promote")
@note_argument
@format_option("text", "json")
@click.pass_obj
def promote(home: Home, name: str, format: str) -> None:
    """Take a fleet note out of quarantine, so that it can be delivered."""
    with writable(home) as memory:
        note = importing.promote(memory, name)
    answer(format, described(note), f"Promoted {headline(note)}")
