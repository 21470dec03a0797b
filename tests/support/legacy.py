"""The home that reflect-kb 0.3 leaves behind."""

import json
import shutil
import sqlite3
from contextlib import closing

from tests.support.places import FIXTURES

LEGACY = FIXTURES / "legacy-home"
# Two exchange-rate rules, an observation, a slot and a persona field had no note.
DATABASE_NOTES = 5


def install_legacy_home(user):
    shutil.copytree(LEGACY / "learnings", user.home.kb, dirs_exist_ok=True)
    shutil.copytree(LEGACY / "reflect", user.home.state, dirs_exist_ok=True)
    for path in (*user.home.kb.rglob("*"), *user.home.state.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
    return user


def old_sql(user, statement, values=()):
    """Read or write its tables, as its plugin would."""
    with closing(sqlite3.connect(user.home.log)) as db, db:
        return db.execute(statement, values).fetchall()


def append_line(path, record):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.write(json.dumps(record) + "\n")
