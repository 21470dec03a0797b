"""Long work, shown on stderr: as bars on a terminal, and elsewhere as a line for each tenth."""

import sys
import time
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from reflect.cli.output import tell

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


class Bars(AbstractContextManager["Bars"]):
    """Call it with a label, how much is done, and the total. Finished work leaves no bar.

    Work that has been under way for less than `patience` seconds is not shown.
    """

    def __init__(self, patience: float = 0) -> None:
        self._patience = patience
        self._began: dict[str, float] = {}
        self._tenths: dict[str, int] = {}
        self._tasks: dict[str, TaskID] = {}
        self._display: Progress | None = None

    def __call__(self, label: str, done: int, total: int) -> None:
        now = time.monotonic()
        if done >= total:
            self._finish(label)
        elif now - self._began.setdefault(label, now) >= self._patience:
            show = self._draw if sys.stderr.isatty() else self._print
            show(label, done, total)

    def __exit__(self, *_: object) -> None:
        for label in list(self._began):
            self._finish(label)

    def _print(self, label: str, done: int, total: int) -> None:
        if (tenth := 10 * done // total) != self._tenths.get(label):
            self._tenths[label] = tenth
            tell(f"{label}: {done:,} of {total:,}")

    def _draw(self, label: str, done: int, total: int) -> None:
        if self._display is None:
            from rich.console import Console
            from rich.progress import Progress

            self._display = Progress(console=Console(stderr=True), transient=True)
            self._display.start()
        if label not in self._tasks:
            self._tasks[label] = self._display.add_task(label)
        self._display.update(self._tasks[label], completed=done, total=total)

    def _finish(self, label: str) -> None:
        self._began.pop(label, None)
        self._tenths.pop(label, None)
        if self._display and label in self._tasks:
            self._display.remove_task(self._tasks.pop(label))
            if not self._tasks:
                self._display.stop()
                self._display = None
