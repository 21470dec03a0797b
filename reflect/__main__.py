"""The console script. Commands that run in every prompt start before click is imported."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module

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
    gc.set_threshold(50_000)  # imports make many objects and no garbage
    for words, module in QUICK.items():
        rest = args[len(words) :]
        if tuple(args[: len(words)]) == words and rest not in (["--help"], ["-h"]):
            _leave(import_module(module).main(rest))
    from reflect.cli.main import run

    try:
        return run(args)
    finally:
        gc.freeze()  # spares the collections at exit


def _leave(code: int) -> None:
    """Tearing the interpreter down would cost a tenth of a hook."""
    with suppress(OSError, ValueError, AttributeError):
        sys.stdout.flush()
    os._exit(code)


if __name__ == "__main__":
    sys.exit(main())
