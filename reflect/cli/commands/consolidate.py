from pathlib import Path

import click

from reflect.cli.opening import writable
from reflect.cli.output import format_option, say, say_json, tell, warn
from reflect.errors import NotFound
from reflect.home import Home
from reflect.project import find_project
from reflect.text import counted

SECTION = "Curate"


@click.command("consolidate")
@click.option("--dry-run", is_flag=True, help="Show the diff, and ask nothing.")
@click.option("-y", "--yes", is_flag=True, help="Write without asking.")
@click.option("--delete", is_flag=True, help="Also delete the merged memory folders, unasked.")
@format_option("text", "json")
@click.pass_obj
def command(home: Home, dry_run: bool, yes: bool, delete: bool, format: str) -> None:
    """Merge the memories of this project's deleted worktrees.

    Claude Code keeps a memory folder for each worktree. This gathers those whose worktree is gone
    into .agents/MEMORY.md, shows the diff, and asks before it writes or deletes anything.
    """
    from reflect.events.types.ingest import MemoriesConsolidated
    from reflect.workers.ingest import consolidation, orphans

    if (project := find_project(Path.cwd())) is None:
        raise NotFound(f"{Path.cwd()} is not in a repository")
    folders = orphans.orphaned_memories(home, project)
    edits, left_out = consolidation.merge(project.checkout, folders) if folders else ([], 0)
    diff = "\n".join(edit.diff(project.checkout) for edit in edits)
    show = say if format == "text" else tell
    show("\n".join(f"From {folder}" for folder in folders) or "No worktree left a memory behind.")
    if folders:
        show(diff or "There is nothing new in them.")
    if left_out:
        room = f"did not fit in {consolidation.MOST_LINES} lines"
        warn(f"{counted(left_out, 'item')} {room}; `reflect ingest` makes notes of them all")
    if written := bool(edits) and not dry_run and (yes or _agrees("Write this?", "--yes")):
        for edit in edits:
            edit.apply()
        merged = MemoriesConsolidated(file=str(edits[0].path), sources=list(map(str, folders)))
        with writable(home) as memory:
            memory.append(merged, project=project.id)
        show(f"Wrote {' and '.join(str(edit.path) for edit in edits)}.")
    spent = bool(folders) and not (dry_run or left_out) and (written or not edits)
    question = f"Delete the {counted(len(folders), 'memory folder')} above?"
    if deleted := spent and (delete or (not yes and _agrees(question, "--delete"))):
        for folder in folders:
            if not consolidation.delete_merged(folder):
                warn(f"{folder} stays, with the files in it that were not merged")
    if format == "json":
        done = {"written": written, "deleted": deleted, "left_out": left_out}
        say_json({"folders": folders, "diff": diff} | done)


def _agrees(question: str, flag: str) -> bool:
    try:
        return click.confirm(question, err=True)
    except click.Abort:
        tell(f"\nNo answer, so no. {flag} agrees in advance.")
        return False
