import sys

import click

from reflect.cli.naming import note_argument
from reflect.cli.opening import embed, writable_unless
from reflect.cli.output import answer, format_option, say, tell
from reflect.cli.team_output import report
from reflect.home import Home
from reflect.text import decode
from reflect.workers.notes.team_places import is_set_up
from reflect.workers.team import sharing

_PLANS = {
    "push": "commit it and push it to the team",
    "pull_request": "propose it in a draft pull request",
    "review": "put it in your review queue",
}


@click.command("share")
@note_argument
@click.option("--dry-run", is_flag=True, help="Show what would leave, and stop.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first. Only a terminal is asked.")
@format_option("text", "json")
@click.pass_obj
def command(home: Home, name: str, dry_run: bool, yes: bool, format: str) -> None:
    """Give a copy of a note to your team.

    High confidence is pushed, low waits in `reflect review`, and anything else becomes a draft
    pull request. The copy has no local paths, and a secret stops it.
    """
    with writable_unless(dry_run, home) as memory:
        outgoing = sharing.prepare(memory, name)
        route = sharing.route_of(home, outgoing)
        files = {path: decode(data) for path, data in outgoing.files.items()}
        facts = {
            "id": outgoing.note.id,
            "confidence": outgoing.tier,
            "route": route,
            "files": files,
        }
        asking = not (yes or dry_run or route == "review") and sys.stdin.isatty()
        if format == "text" or asking:
            for path, text in files.items():
                (say if format == "text" else tell)(f"==> {path}\n{text}")
        if dry_run:
            answer(format, facts | {"dry_run": True}, f"Would {_PLANS[route]}.")
            return
        if asking:
            click.confirm(f"{_PLANS[route].capitalize()}?", abort=True, err=True)
        shared = sharing.share(memory, outgoing)
    embed(home)
    done = {
        "dry_run": False,
        "route": shared.route,
        "changed": shared.changed,
        "branch": shared.branch,
    }
    report(shared.delivery, format, _outcome(home, shared), facts | done)


def _outcome(home: Home, shared: sharing.Shared) -> str:
    if shared.branch is None:
        why = "Its confidence is low" if is_set_up(home) else "There is no team yet"
        return f"{why}, so it waits in `reflect review`; approving it there sends it."
    if not shared.changed:
        return "The team's repository has this version already."
    return f"Committed to {shared.branch}{' and pushed' if shared.is_pushed else ''}."
