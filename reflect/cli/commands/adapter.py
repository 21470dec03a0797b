import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from typing import Any

import click

from reflect.cli.opening import embed
from reflect.cli.output import format_option, say, say_json, say_table, tell
from reflect.errors import BadInput, NotFound
from reflect.files import locked
from reflect.harnesses import NAMES, harness
from reflect.home import Home
from reflect.secrets import mask
from reflect.text import counted
from reflect.workers.adapters import legacy
from reflect.workers.adapters.adapter import Adapter, Plan, StatusLine
from reflect.workers.adapters.clients import ADAPTERS, present
from reflect.workers.adapters.status import status_of

SECTION = "Set up"

Report = dict[str, Any]
names_argument = click.argument("names", metavar="[HARNESS]...", nargs=-1, type=click.Choice(NAMES))
dry_run_option = click.option("--dry-run", is_flag=True, help="Only say what would change.")


@click.group("adapter")
def command() -> None:
    """Connect reflect to your coding clients.

    HARNESS is claude, codex, copilot or hermes. With none, it is each one that is present.
    """


@command.command()
@names_argument
@dry_run_option
@click.option("--statusline", is_flag=True, help="Add the status line, unless you have one.")
@click.option("--replace-statusline", is_flag=True, help="Add it even if you have one.")
@click.option(
    "--remove-legacy/--keep-legacy",
    default=None,
    help="What to do with reflect-kb 0.3's hooks and timers. In a terminal, the default is to ask.",
)
@format_option("text", "json")
@click.pass_obj
def install(
    home: Home,
    names: tuple[str, ...],
    dry_run: bool,
    statusline: bool,
    replace_statusline: bool,
    remove_legacy: bool | None,
    format: str,
) -> None:
    """Add reflect's hooks, skills and MCP server, keeping all other settings."""
    if not (chosen := names or present(home)):
        raise NotFound(f"found no client; name one of {', '.join(NAMES)}")
    line: StatusLine = "replace" if replace_statusline else "add" if statusline else "leave"

    def plan(adapter: Adapter) -> Plan:
        tidy = _agrees_to_remove(adapter.leftovers(), remove_legacy, dry_run)
        return adapter.installation(line, tidy=tidy)

    reports = [_carry_out(home, name, plan, dry_run) for name in chosen]
    timers = legacy.timers(home)
    if _agrees_to_remove(list(map(str, timers)), remove_legacy, dry_run):
        for timer in timers:
            tell(f"{'Would remove' if dry_run else 'Removing'} {timer}")
            if not dry_run:
                legacy.remove_timer(home, timer)
    done = [report for report in reports if not dry_run and not report["error"]]
    for report in done:
        report["remarks"] += map(str, status_of(home, report["harness"]).problems)
    if done:
        embed(home, fetch=True)
    verb = "Would install" if dry_run else "Installed"
    _show(reports, format, dry_run, verb, "Already installed")
    if done and format == "text":
        tell("`reflect doctor` checks it all. `reflect backfill` learns from your past sessions.")


@command.command()
@names_argument
@dry_run_option
@format_option("text", "json")
@click.pass_obj
def uninstall(home: Home, names: tuple[str, ...], dry_run: bool, format: str) -> None:
    """Remove what `install` added. Your notes stay."""
    chosen = names or present(home) or NAMES
    reports = [_carry_out(home, name, Adapter.removal, dry_run) for name in chosen]
    _show(reports, format, dry_run, "Would remove" if dry_run else "Removed", "Not installed")


@command.command()
@names_argument
@format_option()
@click.pass_obj
def status(home: Home, names: tuple[str, ...], format: str) -> None:
    """Show what is installed in each client, and what is left to do."""
    found = [status_of(home, name) for name in names or NAMES]
    if format == "json":
        say_json({"harnesses": list(map(asdict, found))})
        return
    rows = []
    for one in found:
        state = "installed" if one.installed else "not installed" if one.present else "not found"
        parts = ("yes" if part else "no" for part in (one.plugin, one.mcp, one.statusline))
        rows.append((one.harness, state, one.hooks, one.skills, *parts))
    say_table(("Harness", "State", "Hooks", "Skills", "Plugin", "MCP", "Status line"), rows)
    for one in found:
        for problem in one.problems:
            say(f"{one.harness}: {problem}")


def _agrees_to_remove(leftovers: Sequence[str], answer: bool | None, dry_run: bool) -> bool:
    if not leftovers or answer is not None:
        return bool(answer)
    tell("\n  ".join(["These look like parts of reflect-kb 0.3:", *map(mask, leftovers)]))
    if sys.stdin.isatty() and not dry_run:
        return click.confirm("Remove them? A backup is kept", default=True, err=True)
    tell("They stay, and would run beside this version. --remove-legacy removes them.")
    return False


def _carry_out(home: Home, name: str, make: Callable[[Adapter], Plan], dry_run: bool) -> Report:
    """One client's fault does not stop the others. Nothing is written until all its files parse."""
    report: Report = {"harness": name, "changes": [], "remarks": [], "error": None}
    try:
        with nullcontext() if dry_run else locked(home.lock("adapter")):
            plan = make(ADAPTERS[name](home))
            report["remarks"] = plan.remarks
            for change in plan.changes:
                described = {"path": change.path, "action": change.action}
                backup = None if dry_run else change.apply()
                report["changes"].append(described | {"backup": backup})
    except (BadInput, OSError) as error:
        report["error"] = str(error)
    return report


def _show(reports: list[Report], format: str, dry_run: bool, verb: str, otherwise: str) -> None:
    errors = [report["error"] for report in reports if report["error"]]
    if format == "json":
        say_json(
            {"dry_run": dry_run, "harnesses": reports} | ({"error": errors[0]} if errors else {})
        )
    for report in reports if format == "text" else ():
        if not report["error"]:
            say(
                f"{verb if report['changes'] else otherwise} for {harness(report['harness']).TITLE}"
            )
            for line in (*_described(report["changes"]), *report["remarks"]):
                say(f"  {line}")
    for error in errors:
        tell(f"Error: {error}")
    if errors:
        raise click.exceptions.Exit(1)


def _described(changes: list[Report]) -> list[str]:
    skills = [c for c in changes if c["path"].name == "SKILL.md" and not c["backup"]]
    lines = [
        f"{c['action']} {c['path']}" + (f" (backup: {c['backup'].name})" if c["backup"] else "")
        for c in changes
        if c not in skills
    ]
    if skills:
        folder = skills[0]["path"].parents[1]
        lines.append(f"{skills[0]['action']} {counted(len(skills), 'skill')} in {folder}")
    return lines
