import click
from click.core import ParameterSource

from reflect import clock
from reflect.cli.commands.archive import put_away
from reflect.cli.naming import described, note_ids
from reflect.cli.opening import writable_unless
from reflect.cli.output import WANTS_JSON, format_option, say, say_json
from reflect.errors import BadInput
from reflect.home import Home
from reflect.text import counted
from reflect.workers.curation.forget import forget


@click.command("forget")
@click.argument("notes", metavar="[NOTE]...", nargs=-1, shell_complete=note_ids)
@click.option("--dry-run", is_flag=True, help="List what has expired, and move nothing.")
@click.option("--now", metavar="ISO", help="Sweep as if it were this time.")
@format_option("json", "text")
@click.pass_context
def command(
    context: click.Context, notes: tuple[str, ...], dry_run: bool, now: str | None, format: str
) -> None:
    """Stop using these notes, without deleting them.

    They move to the archive, all or none, and a team's note is muted for you alone. For several
    notes, the JSON is a list.

    With no NOTE, it sweeps the notes that have expired to `documents/.forgotten/`, and prints JSON.
    `reflect restore NOTE` brings back either kind.
    """
    if not notes:
        _sweep(context.obj, dry_run, now, format)
    elif dry_run or now:
        raise click.UsageError("--dry-run and --now are for the sweep, which takes no NOTE")
    else:
        if context.get_parameter_source("format") == ParameterSource.DEFAULT:
            format, context.meta[WANTS_JSON] = "text", False
        put_away(context.obj, notes, format, "Forgot")


def _sweep(home: Home, dry_run: bool, now: str | None, format: str) -> None:
    if (moment := clock.parse_time(now) if now else clock.now()) is None:
        raise BadInput(f"cannot read --now {now!r}; write it as 2026-06-29T10:20:00Z")
    with writable_unless(dry_run, home) as memory:
        swept = forget(memory, moment, dry_run=dry_run)
    learnings = [
        {
            "id": note.id,
            "title": described(note)["title"],
            "forget_after": clock.stamp(clock.parse_time(note.expires) or moment, "seconds"),
            "files_archived": [str(home.kb / path) for path in files],
        }
        for note, files in swept
    ]
    if format == "json":
        counts = {"archived": 0 if dry_run else len(swept), "expired": len(swept)}
        say_json({"dry_run": dry_run} | counts | {"learnings": learnings})
        return
    for learning in learnings:
        say("[{id}] {title} (expired {forget_after})".format(**learning))
    say(f"{'Would forget' if dry_run else 'Forgot'} {counted(len(swept), 'note')}.")
