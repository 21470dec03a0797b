"""The console script. Commands that run in every prompt start before click is imported."""

import os
import sys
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
    for words, module in QUICK.items():
        rest = args[len(words) :]
        if tuple(args[: len(words)]) == words and rest not in (["--help"], ["-h"]):
            return int(import_module(module).main(rest))
    from reflect.cli.main import run

    return run(args)


if __name__ == "__main__":
    sys.exit(main())
