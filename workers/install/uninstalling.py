"""Remove what reflect put into clients and repositories, and on request its data."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from reflect.aliases import Projects
from reflect.errors import BadInput, Unavailable
from reflect.files import write_atomic
from reflect.harnesses import NAMES, folder_of
from reflect.home import Home
from reflect.notes.layout import FOLDERS, list_folder
from reflect.projections.ledger_files import COSTS, ERRORS, FLEET, ISSUES
from reflect.recall import client
from reflect.workers.install import git_hook
from reflect.workers.install.adapter import Adapter
from reflect.workers.install.applying import carry_out
from reflect.workers.install.settings_file import BACKUP, SettingsFile
from reflect.workers.schedule import service

_IN_STATE = ("views", "sessions", "spool", "backups", "backup-0.3", "damaged", "locks", "daemon",
             "edits", "team", "off", "off-in", "pauses", "vectors.db", "erasing.json", "drain.log",
             "drain.log.1", "drain.off", "scheduler.err", "reflect.toml", COSTS, ERRORS, FLEET,
             ISSUES)  # fmt: skip


@dataclass
class Uninstalled:
    removed: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def uninstall(home: Home, folder: Path) -> Uninstalled:
    """Git hooks are looked for in `folder`, and in every repository that reflect has met."""
    done = Uninstalled()
    for each in service.present(home):
        each.uninstall()
        done.removed.append(str(each.path))
    for name in NAMES:
        _leave_client(home, name, done)
    for top in dict.fromkeys([folder, *(Path(s.folder) for s in Projects.load(home).sightings)]):
        with suppress(BadInput, Unavailable):  # no repository, or no git
            if top.is_dir() and git_hook.uninstall(hook := git_hook.hook_path(home, top)):
                done.removed.append(f"the git hook in {hook}")
    client.stop(home)
    return done


def _leave_client(home: Home, name: str, done: Uninstalled) -> None:
    outcome = carry_out(home, name, Adapter.removal, dry_run=False)
    done.remarks += outcome.remarks
    if outcome.error:
        done.errors.append(outcome.error)
        return  # its backups may be needed
    own = folder_of(home, name)
    done.removed += [f"the hooks, skills and server in {own}"] * bool(outcome.changes)
    paths = {change.path for change in outcome.changes}
    patterns = (f"*{BACKUP}*", f"*/*{BACKUP}*")
    backups = {path for pattern in patterns for path in own.glob(pattern)}
    backups |= {*own.parent.glob(f"{own.name}.*{BACKUP}*")}  # as `~/.claude.json`
    backups |= {found for path in paths for found in path.parent.glob(f"{path.name}{BACKUP}*")}
    for backup in sorted(backups):
        _drop(backup)
        done.removed.append(str(backup))


def _drop(backup: Path) -> None:
    """A file that says again just what it said before reflect came gets its own layout back."""
    original = backup.with_name(backup.name.removesuffix(BACKUP))
    with suppress(BadInput):
        if original != backup and original.exists():
            now, before = SettingsFile(original), backup.read_bytes()
            if now.says_the_same_as(before):
                write_atomic(original, before)
    backup.unlink()


def data_of(home: Home) -> list[Path]:
    """What `purge` removes. A folder that the person named may hold other things, which stay."""
    found = dict.fromkeys(path for path in _data(home) if path.exists())
    return [path for path in found if path.parent not in found]


def _data(home: Home) -> Iterator[Path]:
    if home.kb == home.user.resolve() / ".learnings":
        yield home.kb
    else:
        yield from (home.kb / path for place in FOLDERS for path in list_folder(home.kb, place))
        yield from home.kb.glob("metrics*.jsonl")
    if home.state == home.user.resolve() / ".reflect":
        yield home.state
    else:
        yield from (home.state / name for name in _IN_STATE)
    yield from (Path(f"{home.log}{ending}") for ending in ("", "-wal", "-shm"))


def purge(home: Home) -> list[Path]:
    for path in (paths := data_of(home)):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    return paths
