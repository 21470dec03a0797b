"""Run a program so that nothing it starts outlives it, or its caller.

`process.run` starts this file as a script: `supervisor.py LIFELINE PROGRAM [ARG...]`. LIFELINE is
the read end of a pipe, which closes when the caller gives up or dies, even by SIGKILL.
"""

import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

CANNOT_RUN = 127
_PR_SET_CHILD_SUBREAPER = 36


def supervise(lifeline: int, argv: list[str]) -> int:
    os.set_inheritable(lifeline, False)
    _adopt_orphans()
    try:
        child = os.posix_spawnp(argv[0], argv, os.environ, setpgroup=0, setsigdef=[signal.SIGPIPE])
    except OSError as error:
        print(f"cannot run {argv[0]}: {error.strerror}", file=sys.stderr)
        return CANNOT_RUN

    def stop(*_: object) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child, signal.SIGKILL)

    def watch() -> None:
        os.read(lifeline, 1)
        stop()

    signal.signal(signal.SIGTERM, stop)
    threading.Thread(target=watch, daemon=True).start()
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    stop()
    while orphans := _children():
        for orphan in orphans:
            os.kill(orphan, signal.SIGKILL)
            os.waitpid(orphan, 0)
    return code if code >= 0 else 128 - code


def _adopt_orphans() -> None:
    """On Linux, a descendant that leaves the process group still ends up as our child."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _children() -> list[int]:
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            if int((process / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(process.name))
    return found


if __name__ == "__main__":
    sys.exit(supervise(int(sys.argv[1]), sys.argv[2:]))
