"""The console script. Commands that run in every prompt start before click is imported."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from types import ModuleType

QUICK: dict[tuple[str, ...], str] = {
    ("hook",): "reflect.hooks.run",
    ("statusline",): "reflect.cli.quick.statusline",
    ("errors", "count"): "reflect.cli.quick.errors_count",
}


def main() -> int:
    args = sys.argv[1:]
    if sys.getfilesystemencoding() != "utf-8":
        # Note names are UTF-8 on disk, whatever the locale says.
        os.execv(sys.executable, [sys.executable, "-P", "-X", "utf8", "-m", "reflect", *args])
    gc.set_threshold(300_000)  # imports make many objects and no garbage
    for words, module in QUICK.items():
        rest = args[len(words) :]
        if tuple(args[: len(words)]) == words and rest not in (["--help"], ["-h"]):
            _import_pathlib_lightly()
            _leave(import_module(module).main(rest))
    from reflect.cli.main import run

    try:
        return run(args)
    finally:
        gc.freeze()  # spares the collections at exit


def _import_pathlib_lightly() -> None:
    """Import pathlib without urllib, which before 3.13 it loads for `as_uri` alone.

    That is about a twentieth of a quiet hook, and most of its margin under 1.5 times the floor of
    `tests/bench/speed.py`. Only pathlib sees the stand-in, which loads the real module if called.
    """
    if sys.version_info < (3, 13) and "urllib.parse" not in sys.modules:

        def quote_from_bytes(path: bytes) -> object:
            return import_module("urllib.parse").quote_from_bytes(path)

        sys.modules["urllib.parse"] = stand_in = ModuleType("urllib.parse")
        vars(stand_in)["quote_from_bytes"] = quote_from_bytes
        try:
            import_module("pathlib")
        finally:
            del sys.modules["urllib.parse"]


def _leave(code: int) -> None:
    """Tearing the interpreter down would cost a tenth of a hook."""
    with suppress(OSError, ValueError, AttributeError):
        sys.stdout.flush()
    os._exit(code)


if __name__ == "__main__":
    sys.exit(main())
