"""Take transcripts from the queue and store their lessons."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from reflect.clock import stamp
from reflect.errors import BadInput
from reflect.events.types.drain import DrainFailed, DrainFinished, DrainStarted
from reflect.files import locked
from reflect.harnesses.transcripts import read_turns
from reflect.notes.lesson import Lesson
from reflect.project import find_project
from reflect.projections import queue
from reflect.projections.catalog import StoredNote
from reflect.secrets import mask
from reflect.settings import core, drain
from reflect.workers import curation
from reflect.workers.drain import writers
from reflect.workers.drain.excerpt import Excerpt, excerpt_of
from reflect.workers.memory import Memory
from reflect.workers.model.gateway import ask, check_budget
from reflect.workers.model.request import ModelError, NoWriter, Request

WRITERS = ("auto", "claude", "local")


class Result(NamedTuple):
    transcript: str
    outcome: str
    notes: Sequence[StoredNote] = ()
    error: str = ""


def is_due(memory: Memory) -> bool:
    settings = memory.home.settings
    since = stamp(memory.clock() - timedelta(seconds=settings[drain.DEBOUNCE]))
    last = memory.log.last("drain.started")
    return not settings[core.DISABLED] and (last is None or last.at < since)


def entries(memory: Memory, named: Sequence[Path]) -> list[queue.Entry]:
    if named:
        return [queue.entry_for(memory.state, str(path.resolve())) for path in named]
    ours = [entry for entry in queue.waiting(memory.state) if entry.kb == memory.kb]
    return ours[: memory.home.settings[drain.MAX]]


def preview(entry: queue.Entry) -> str:
    """What the model would be sent."""
    return mask(writers.prompt_for(_excerpt(entry)))


def drain_all(memory: Memory, named: Sequence[Path], writer: str) -> Iterator[Result]:
    with locked(memory.home.lock("drain"), wait=False):
        memory.catch_up()
        for entry in entries(memory, named):
            yield _drain(memory, entry, writer)


def _excerpt(entry: queue.Entry) -> Excerpt:
    return excerpt_of(read_turns(Path(entry.transcript), entry.offset))


def _drain(memory: Memory, entry: queue.Entry, writer: str) -> Result:
    path, through = entry.transcript, memory.log.head()
    if not Path(path).is_file():
        memory.append(DrainFinished(transcript=path, outcome="stale", through=through))
        return Result(path, "stale")
    if writer != "local":
        check_budget(memory)
    context = {"project": entry.project, "session": entry.session}
    [started] = memory.append(
        DrainStarted(transcript=path, writer=writer), cause=entry.event, **context
    )
    context["cause"] = started.id
    try:
        excerpt = _excerpt(entry)
        context["project"] = entry.project or _project_of(excerpt)
        lessons, writer = _write(memory, entry, excerpt, writer, context)
    except (ModelError, BadInput) as error:
        kind, message = getattr(error, "kind", "unreadable"), mask(str(error))
        memory.append(DrainFailed(transcript=path, kind=kind, message=message), **context)
        return Result(path, "failed", error=message)
    with memory.editing():
        contents = [lesson.as_note(memory.clock()) for lesson in lessons]
        notes = [curation.capture(memory, content, by="drain", **context) for content in contents]
        finished = DrainFinished(
            transcript=path,
            outcome="ok",
            writer=writer,
            offset=excerpt.end or entry.offset,
            through=through,
            notes=[note.key for note in notes],
        )
        memory.append(finished, **context)
    return Result(path, "ok", notes)


def _project_of(excerpt: Excerpt) -> str | None:
    folder = next((turn.cwd for turn in excerpt.turns if turn.cwd), "")
    project = find_project(folder) if folder and Path(folder).is_dir() else None
    return project.id if project else None


def _write(
    memory: Memory,
    entry: queue.Entry,
    excerpt: Excerpt,
    writer: str,
    context: dict[str, str | None],
) -> tuple[list[Lesson], str]:
    settings, project = memory.home.settings, context["project"]
    if writer != "local" and excerpt.kept:
        limits = (settings[drain.MODEL], settings[drain.TIMEOUT])
        prompt = writers.prompt_for(excerpt)
        request = Request("drain", writers.SYSTEM, prompt, *limits, entry.transcript)
        try:
            answer = ask(memory, request, writers.Notes, **context)
            return writers.from_model(answer, project), "claude"
        except NoWriter as error:
            if writer != "auto":
                raise
            memory.warn(f"{error}; keeping stated rules in your own words")
    return writers.in_own_words(excerpt, project), "local"


def job(memory: Memory) -> str:
    return f"{len(list(drain_all(memory, (), 'auto'))) if is_due(memory) else 0} drained"
