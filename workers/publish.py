"""Write the files that projections keep, such as ledgers and the graph file."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from reflect.events.log import Log
from reflect.files import locked, read_if_present, write_atomic
from reflect.home import Home
from reflect.projections.file_marks import has_news, look, mark
from reflect.projections.journal import Lines
from reflect.projections.views import Views
from reflect.workers.upgrade.due import shared_files


def publish(home: Home, views: Views, *, everything: bool = False, log: Log | None = None) -> None:
    """Write what lags or is missing. Slow files wait for `everything`.

    With `log`, a file that reflect-kb 0.3 has written to is left until that has been imported.
    """
    shared = shared_files(home)
    with locked(home.lock("publish")):
        lagging = views.unwritten()
        for projection in views.projections:
            if projection.slow_files and not everything:
                continue
            complete = True
            for path, render in projection.files(home).items():
                if projection.name not in lagging and path.exists():
                    continue
                if log and path in shared:
                    complete &= _write_shared(log, path, render, whole=everything)
                else:
                    _write(path, render, whole=everything)
            if complete and projection.name in lagging:
                views.mark_written(projection.name, lagging[projection.name])


def _write_shared(log: Log, path: Path, render: Callable[[], bytes], *, whole: bool) -> bool:
    with _other_writers_lock(path):
        if has_news(log, path):
            return False
        _write(path, render, whole=whole)
        mark(log, path, look(path))
    return True


def _other_writers_lock(path: Path) -> AbstractContextManager[None]:
    lock = path.with_suffix(".lock")
    return locked(lock) if lock.exists() else nullcontext()


def _write(path: Path, render: Callable[[], bytes], *, whole: bool) -> None:
    appendable = not whole and path.exists()
    if isinstance(render, Lines) and appendable and (rest := render.missing_from(path)) is not None:
        with path.open("ab") as file:
            file.write(rest)
    elif (data := render()) != read_if_present(path):
        write_atomic(path, data, mode=0o600, durable=False)
