"""Carrying out what the planner decides, now and whenever the files change."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from reflect.aliases import Projects
from reflect.events.log import Log
from reflect.events.types.ingest import IngestFinished, SourceIngested
from reflect.home import Home
from reflect.notes import layout
from reflect.notes.frontmatter import set_fields
from reflect.project import Project, find_project
from reflect.projections.catalog import Catalog
from reflect.recall import followed
from reflect.text import counted
from reflect.workers.importing.ingest import sources
from reflect.workers.importing.ingest.pieces import Piece
from reflect.workers.importing.ingest.plan import Planner, Step
from reflect.workers.importing.ingest.sources import Source
from reflect.workers.notes import learning
from reflect.workers.notes.editor import Editor, Known, edit
from reflect.workers.store import Memory

_BATCH = 200
_CURATED = ("superseded_by", "status", "quarantine", "forget_after")  # these outlast a revision
_LEFT = "it left its source"


class Order(NamedTuple):
    """One place to ingest. It is kept, and carried out again."""

    kind: str  # home, project or path
    path: str = ""
    project: str = ""
    everywhere: bool = False


def orders_for(project: Project | None, paths: Sequence[Path], *, everywhere: bool) -> list[Order]:
    if paths:
        return [Order("path", str(path), everywhere=everywhere) for path in paths]
    here = [Order("project", str(project.checkout), project.id, everywhere)] if project else []
    return [Order("home", everywhere=everywhere), *here]


def preview(home: Home, notes: Catalog, orders: Sequence[Order]) -> list[Step]:
    origin = ""
    if log := Log.open_to_read(home.log):
        with log:
            origin = log.origin
    return list(Planner(home, notes, origin).steps(*_survey(home, orders)))


def ingest(memory: Memory, orders: Sequence[Order]) -> list[Step]:
    with edit(memory, "ingest") as editor:
        done = _carry_out(editor, orders)
        editor.record(IngestFinished(counts=Counter(step.action for step in done)))
        # A project is followed in one checkout, or two branches would undo each other.
        kept = {(one.kind, one.project or one.path): one for one in (*_kept(memory), *orders)}
        memory.log.set_meta(_orders_key(memory), json.dumps([*kept.values()]))
    return done


def follow(memory: Memory) -> str:
    """Bring the notes into line with all that has been ingested on this machine."""
    if not _kept(memory):
        return "nothing has been ingested"
    with edit(memory, "ingest") as editor:
        done = _carry_out(editor, _kept(memory), whole=True)
    changes = sum(step.action in ("added", "revised", "retired") for step in done)
    return f"changed {counted(changes, 'note')}"


def _orders_key(memory: Memory) -> str:
    return f"ingest.orders:{memory.kb}"


def _kept(memory: Memory) -> list[Order]:
    return [Order(*one) for one in json.loads(memory.log.meta(_orders_key(memory)) or "[]")]


def _survey(home: Home, orders: Sequence[Order]) -> tuple[list[Source], list[Path]]:
    """The sources, and the folders in which a missing file was deleted rather than unmounted."""
    found: dict[str, Source] = {}
    within: list[Path] = []
    for order in orders:
        its: list[Source] = []
        if order.kind == "home":
            its = sources.in_the_home(home)
            within += filter(Path.is_dir, sources.tool_folders(home))
        elif order.kind == "path":
            path = Path(order.path)
            its = sources.named(home, [path] * path.exists())
            within += [path] * (path.is_dir() or (bool(path.suffix) and path.parent.is_dir()))
        elif project := _project_of(home, order):
            its = sources.in_a_project(home, project)
            top = project.checkout
            within += [top] if project.is_repository else sources.rule_paths(top)
        for source in its:
            chosen = source._replace(project=None) if order.everywhere else source
            if order.everywhere or order.kind == "path" or str(source.path) not in found:
                found[str(source.path)] = chosen
    return list({source.name: source for source in found.values()}.values()), within


def _project_of(home: Home, order: Order) -> Project | None:
    """When its worktree is deleted or moved, wherever it was last seen."""
    stored = Projects.load(home).by_name.get(order.project)
    folders = [order.path, *(seen.folder for seen in reversed(stored.sightings if stored else []))]
    found = (find_project(home, folder) for folder in folders if Path(folder).is_dir())
    return next((one for one in found if one and order.project in one.aliases), None)


def _carry_out(editor: Editor, orders: Sequence[Order], *, whole: bool = False) -> list[Step]:
    memory, done = editor.memory, []
    found, within = _survey(memory.home, orders)
    planner = Planner(memory.home, memory.notes, memory.log.origin, memory.concealer())
    # Before reading, so that a change made meanwhile is noticed later.
    stamps = {str(source.path): planner.as_first_read(source).name for source in found}
    stamps |= {str(one.path.parent): "" for one in found if one.form != "instructions"}
    seen = followed.stamped(dict.fromkeys(_awaited(orders), "") | stamps)
    added: dict[str, str] = {}
    new_rules = []
    for step in planner.steps(_with_progress(memory, found), within):
        done.append(step._replace(piece=None))
        if piece := step.piece:
            key = step.key or added.get(step.file, "")
            if step.action != "unchanged":
                key = added[step.file] = _change(editor, step, piece).key
            new_rules += [key] if step.action == "added" and piece.words else []
            where = {"source": piece.name, "file": step.path, "tool": piece.source.tool}
            name = layout.stem_of(step.file)
            editor.record(SourceIngested(**where, hash=piece.hash, key=key, note=name))
        if len(editor.keys) >= _BATCH:
            editor.commit()
    editor.commit()
    imported = {reading.key for reading in planner.readings.values()} | {*added.values()}
    for key in new_rules if planner.known.keys() - imported else ():
        learning.check_imported(editor, key, imported)
        editor.commit()
    followed.keep(memory.log, memory.home, seen, replacing=whole)
    return done


def _awaited(orders: Sequence[Order]) -> Iterator[str]:
    """Where a project's next rule file would most likely appear."""
    for order in (order for order in orders if order.kind == "project"):
        yield from map(str, sources.rule_paths(Path(order.path)))


def _with_progress(memory: Memory, found: Sequence[Source]) -> Iterator[Source]:
    for done, source in enumerate(found, 1):
        yield source
        memory.progress("Ingesting", done, len(found))


def _change(editor: Editor, step: Step, piece: Piece) -> Known:
    if step.action == "added":
        return editor.put(piece.content(), step.file, sidecar=piece.sidecar)
    if step.action == "retired":
        return editor.amend(step.key, {"status": "retired", "retired_reason": _LEFT}, reason=_LEFT)
    old = editor.get(step.key).note
    kept = {name: old.fields[name] for name in _CURATED if old.fields.get(name)}
    if old.text("retired_reason") == _LEFT:  # and now it is back
        kept.pop("status", None)
    content = set_fields(
        piece.content(), {name: kept[name] for name in kept if name not in piece.note.fields}
    )
    return editor.rewrite(step.key, content, sidecar=piece.sidecar, reason="its source changed")
