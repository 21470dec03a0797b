"""`drain.log`: a plain record of runs, for `tail -f`. Nothing is read back from it."""

import os

from reflect.clock import stamp
from reflect.secrets import mask
from reflect.settings import drain
from reflect.text import one_line, printable
from reflect.workers.memory import Memory


def write(memory: Memory, text: str) -> None:
    """Call it only while holding the drain's lock."""
    path = memory.home.state / "drain.log"
    if path.exists() and path.stat().st_size > memory.home.settings[drain.LOG_MAX_BYTES]:
        path.replace(path.with_name("drain.log.1"))
    line = f"[{stamp(memory.clock(), 'seconds')}] {printable(one_line(mask(text)))}\n"
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "wb") as file:
        file.write(line.encode())
