import sys
from contextlib import suppress
from pathlib import Path

import click

from reflect.cli.opening import embed, writable
from reflect.cli.output import format_option, say, say_json, tell, warn
from reflect.cli.secret_prompt import ask_secret
from reflect.errors import ReflectError
from reflect.home import Home
from reflect.recall import client
from reflect.text import counted, decode, well_formed
from reflect.workers.erasure import residue, run
from reflect.workers.erasure.of_note import key_meant_by, plan_for_note
from reflect.workers.erasure.of_text import MOST_CHARACTERS, plan_for_text
from reflect.workers.erasure.plan import Plan
from reflect.workers.notes.team_places import team_folder
from reflect.workers.store import Memory
from reflect.workers.sync import run as sync
from reflect.workers.sync.bookmark import bound_kbs
from reflect.workers.sync.reports import Erased
from reflect.workers.sync.target import why_off

OUT_OF_REACH = (
    "git remotes, the team's repository included",
    "your clients' transcripts, and the files that notes were imported from",
    "what `reflect export` and `reflect replay --into` wrote, and your own backups",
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

    This cannot be undone; `reflect forget` can. ID is a note's id, and not its words. It ends
    with a raw scan of every file and of the knowledge base's git history, and exits 1 if the
    text is still in one.

    \b
    reflect erase use-decimal
    reflect erase --text -                    asks for the secret, and does not show it
    pbpaste | reflect erase --text - --yes    keeps it out of your shell history too
    """
    if (id is None) == (text is None):
        raise click.UsageError("give either ID or --text")
    text = _typed_or_piped() if text == "-" else well_formed(text or "")
    with writable(home) as memory:
        run.scan_all(memory)
        key = key_meant_by(memory, id) if id else ""  # before a pull brings a namesake
        if not (dry_run or why_off(home)):
            with suppress(ReflectError):  # reported afterwards, if it lasts
                sync.receive(memory)
        plan = _plan(memory, id, key, text)
        reach, kbs, shared = run.reach(memory, plan), run.knowledge_bases(memory), None
        if not dry_run:
            _confirm(reach, yes)
            shared = _erase(memory, plan)
    proof = residue.prove(home, kbs, plan)
    if format == "json":
        ending = {"shared": shared and shared._asdict(), "out_of_reach": OUT_OF_REACH}
        say_json({"dry_run": dry_run} | reach._asdict() | proof._asdict() | ending)
    else:
        say(_listing("Erasing would:", _changes(reach)) if dry_run else "Erased.")
        say(_in_words(home, proof, shared))
    if not dry_run:
        embed(home)
        sys.exit(1 if proof.remaining or (shared and not shared.erased) else 0)


def _typed_or_piped() -> str:
    if sys.stdin.isatty():
        return ask_secret("The text to erase")
    return decode(sys.stdin.buffer.read(8 * MOST_CHARACTERS))


def _plan(memory: Memory, id: str | None, key: str, text: str) -> Plan:
    """A second attempt takes up the first one's plan, as the log may have lost its clues."""
    if (earlier := run.unfinished(memory.home)) and earlier.asked == (id or text.strip()):
        return earlier
    return plan_for_text(memory.log, text) if id is None else plan_for_note(memory, id, key)


def _confirm(reach: run.Reach, yes: bool) -> None:
    tell(_listing("Erasing will:", _changes(reach)))
    if yes:
        return
    if not sys.stdin.isatty():
        raise ReflectError("nothing was erased: there is no terminal to ask on, so pass --yes")
    click.confirm("This cannot be undone. Go on?", abort=True, err=True)


def _erase(memory: Memory, plan: Plan) -> Erased | None:
    run.erase(memory, plan)
    client.stop(memory.home)  # it holds notes in memory
    if not (reason := why_off(memory.home)):
        return sync.finish_erasure(memory, plan.words.redact)
    if bound_kbs(memory.log):
        warn(f"the shared log keeps it until the next sync. {reason}")
    return None


def _changes(reach: run.Reach) -> list[str]:
    return [
        f"rewrite {counted(reach.events, 'event')}, and all that is derived from them",
        *(f"delete {file}" for file in reach.deleted),
        *(f"edit {file}" for file in (*reach.edited, *reach.files)),
        *(f"edit reflect-kb 0.3's table {table}" for table in reach.tables),
    ]


def _in_words(home: Home, proof: residue.Proof, shared: Erased | None) -> str:
    places = [f"{path}{_advice(home, path)}" for path in proof.remaining]
    places += [f"{path} (yours, so it was left alone)" for path in proof.left_alone]
    found = f"the text in {len(places):,}:" if places else "no trace."
    scan = _listing(f"A raw scan of {counted(proof.scanned, 'file')} found {found}", places)
    server = [shared.message] if shared else []
    return "\n".join([scan, *server, _listing("Out of reach:", list(OUT_OF_REACH))])


def _advice(home: Home, path: Path) -> str:
    if path.name == ".git":
        return " (git's history: rewrite it, for instance with git filter-repo)"
    return (
        " (the team's: change it there)" if path.is_relative_to(team_folder(home).resolve()) else ""
    )


def _listing(heading: str, items: list[str]) -> str:
    return "\n  ".join([heading, *items])
