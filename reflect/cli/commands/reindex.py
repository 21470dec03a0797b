from pathlib import Path

import click

from reflect.cli.opening import embed, writable
from reflect.cli.output import format_option, say, say_json
from reflect.home import Home
from reflect.project import find_project
from reflect.text import counted
from reflect.workers.curation.stale import review_stale
from reflect.workers.importing.ingest.run import follow
from reflect.workers.notes import qmd
from reflect.workers.notes.indexing import reindex


@click.command("reindex")
@click.option("--force", is_flag=True, help="Rebuild the search index and the graph from nothing.")
@click.option("--accept-deletions", is_flag=True, help="Go on even if every note is gone.")
@format_option("text", "json")
@click.pass_obj
def command(home: Home, force: bool, accept_deletions: bool, format: str) -> None:
    """Take in files changed by hand, and embed what is new.

    Keywords answer as soon as the notes are read. Embedding resumes if it is interrupted.
    """
    with writable(home) as memory:
        total = reindex(memory, force=force, missing="deleted" if accept_deletions else "ask")
        follow(memory)
        review_stale(memory, find_project(home, Path.cwd()))
        found = {kind: memory.scanned[f"note.{kind}"] for kind in ("captured", "edited", "removed")}
    if not any(found.values()):  # after any change it has been started already
        qmd.refresh_later(home)
    embed(home, fetch=True)
    if format == "json":
        say_json({"documents": total} | found)
    elif total or any(found.values()):
        changes = "{captured} new, {edited} edited, {removed} removed".format(**found)
        say(f"Indexed {counted(total, 'note')}: {changes}.")
    else:
        say("No documents to index.")
