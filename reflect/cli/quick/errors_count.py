"""`reflect errors count`, which status lines run all the time."""

import sqlite3

from reflect.errors import ReflectError
from reflect.home import Home
from reflect.projections.error_sink import unacknowledged


def main(args: list[str]) -> int:
    if not args:
        try:
            print(unacknowledged(Home()))
        except (ReflectError, OSError, sqlite3.Error):
            pass  # the full command words the failure
        else:
            return 0
    from reflect.cli.main import run

    return run(["errors", "count", *args])
