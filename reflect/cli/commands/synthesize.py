import sys

import click

from reflect.cli.naming import described, headline
from reflect.cli.opening import embed, writable_unless
from reflect.cli.output import format_option, say, say_json, tell
from reflect.home import Home
from reflect.text import counted
from reflect.workers.curation.synthesis import Report, find_clusters, synthesize


@click.command("synthesize")
@click.option("--dry-run", is_flag=True, help="List the clusters; call no model.")
@format_option("text", "json")
@click.pass_obj
def command(home: Home, dry_run: bool, format: str) -> None:
    """Merge look-alike notes, and those queued in the browser.

    Each cluster costs one model call, under the daily cap. The merged note supersedes its sources,
    and `reflect undo RUN` reverses the pass.
    """
    with writable_unless(dry_run, home) as memory:
        report = Report(None, find_clusters(memory), []) if dry_run else synthesize(memory)
    if report.notes:
        embed(home)
    groups = [[note.id for note in cluster.notes] for cluster in report.clusters]
    if format == "json":
        notes = [described(note) for note in report.notes]
        outcome = {"run": report.run, "clusters": groups, "notes": notes}
        say_json({"dry_run": dry_run} | outcome | ({"error": report.error} if report.error else {}))
    else:
        say(f"Found {counted(len(groups), 'cluster')}.")
        for ids in groups:
            say(f"  {', '.join(ids)}")
        for note in report.notes:
            say(f"Merged into {headline(note)}")
        if not (dry_run or report.error) and (apart := len(groups) - len(report.notes)):
            say(f"Left {counted(apart, 'cluster')} unmerged.")
        if report.notes and report.run:
            say(f"To reverse this: reflect undo {report.run[:8]}")
    if report.error:
        tell(f"Error: {report.error}")
        sys.exit(1)
