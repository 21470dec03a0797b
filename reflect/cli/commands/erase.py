import sys
from contextlib import suppress
from typing import Any

import click

from reflect.cli.opening import embed, writable
from reflect.cli.output import format_option, say, say_json, tell
from reflect.daemon import client
from reflect.errors import ReflectError
from reflect.home import Home
from reflect.text import counted, well_formed
from reflect.workers.erasure import run
from reflect.workers.erasure.plan import MOST_CHARACTERS, Plan, plan_for_note, plan_for_text
from reflect.workers.memory import Memory
from reflect.workers.sync import run as sync
from reflect.workers.sync.target import why_off

SECTION = "Curate"

OUT_OF_REACH = (
    "git history and remotes, the team's repository included",
    "your clients' transcripts, and the files that notes were imported from",
    "archives made by `reflect export`, and backups that reflect did not make",
    "other machines, until they sync",
    "a Postgres server's backups, write-ahead log and pages that are not yet vacuumed",
)


@click.command("erase")
@click.argument("id", required=False)
@click.option("--text", metavar="STRING", help="Erase this wherever it is; - reads it from stdin.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
@format_option("text", "json")
@click.pass_obj
def command(
    home: Home, id: str | None, text: str | None, dry_run: bool, yes: bool, format: str
) -> None:
    """Remove a note or a leaked secret for good, history included.

    This cannot be undone; `reflect archive` can. It ends with a raw scan of every file, and exits 1
    if the text is still in one.

    \b
    reflect erase use-decimal
    pbpaste | reflect erase --text - --yes    keeps the secret out of your shell history
    """
    if (id is None) == (text is None):
        raise click.UsageError("give either ID or --text")
    if text == "-":
        text = sys.stdin.read(2 * MOST_CHARACTERS)
    is_shared = not why_off(home)
    with writable(home) as memory:
        run.scan_all(memory)
        if is_shared and not dry_run:
            with suppress(ReflectError):  # reported below, if it lasts
                sync.receive(memory)
        if id is None:
            plan = plan_for_text(memory.log, well_formed(text or ""))
        else:
            plan = plan_for_note(memory.log, memory.notes, memory.notes.find(id))
        report = _describe(memory, plan) | {"dry_run": dry_run, "out_of_reach": OUT_OF_REACH}
        kbs = run.knowledge_bases(memory)
        if not dry_run:
            _confirm(report, yes)
            client.stop(home)  # it holds notes in memory
            run.erase(memory, plan)
        shared = _erase_on_server(memory, plan) if is_shared and not dry_run else None
        report["shared"] = shared
    if not dry_run:
        run.sweep(home, kbs, plan)
    report["scanned"], report["remaining"] = run.remaining(home, kbs, plan)
    if format == "json":
        say_json(report)
    else:
        say(_in_words(report))
    if not dry_run:
        embed(home)
        sys.exit(1 if report["remaining"] or (shared and not shared["erased"]) else 0)


def _erase_on_server(memory: Memory, plan: Plan) -> dict[str, Any]:
    try:
        left = sync.finish_erasure(memory, plan.redact)
    except ReflectError as error:
        message = f"The shared log may still hold it; the next sync finishes the erasure. {error}"
        return {"erased": False, "message": message}
    found = f"the text in {counted(left, 'event')}" if left else "no trace"
    return {"erased": not left, "message": f"A scan of the shared log found {found}."}


def _describe(memory: Memory, plan: Plan) -> dict[str, Any]:
    events, keys, tables = run.reach(memory, plan)
    notes = [memory.notes.find(key) for key in keys]
    return {
        "events": events,
        "deleted": [note.file for note in notes if note.key in plan.keys],
        "edited": [plan.redact(note.file) for note in notes if note.key not in plan.keys],
        "tables": tables,
    }


def _changes(report: dict[str, Any]) -> list[str]:
    return [
        f"  rewrite {counted(report['events'], 'event')}, and all that is derived from them",
        *(f"  delete {file}" for file in report["deleted"]),
        *(f"  edit {file}" for file in report["edited"]),
        *(f"  edit reflect-kb 0.3's table {table}" for table in report["tables"]),
    ]


def _confirm(report: dict[str, Any], yes: bool) -> None:
    tell("\n".join(["Erasing will:", *_changes(report)]))
    if not yes and not sys.stdin.isatty():
        raise ReflectError("nothing was erased: there is no terminal to ask on, so pass --yes")
    if not yes:
        click.confirm("This cannot be undone. Go on?", abort=True, err=True)


def _in_words(report: dict[str, Any]) -> str:
    lines = ["Erasing would:", *_changes(report)] if report["dry_run"] else []
    found = f"the text in {len(report['remaining'])}:" if report["remaining"] else "no trace."
    lines.append(f"A raw scan of {counted(report['scanned'], 'file')} found {found}")
    lines += [f"  {path}" for path in report["remaining"]]
    lines += [report["shared"]["message"]] if report["shared"] else []
    return "\n".join([*lines, "Out of reach:", *(f"  {place}" for place in OUT_OF_REACH)])
