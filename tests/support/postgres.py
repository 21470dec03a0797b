"""A throwaway PostgreSQL with pgvector, which listens on its own Unix socket and nowhere else."""

import itertools
import os
import pwd
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from tests.support.places import PARTS

INSTALLED = (PARTS / "postgres").resolve()
PASSWORD = "made-up-" + "pw7x9"
# Nothing here outlives the tests, so nothing needs to reach the disk.
OPTIONS = "-c listen_addresses= -c fsync=off -c shared_buffers=256MB"


def is_installed():
    return (INSTALLED / "share" / "extension" / "vector.control").is_file()


class Postgres:
    """Each database belongs to a role `owner` that is no superuser, as in a careful set-up."""

    def __init__(self, folder):
        self.folder, self.prefix = folder, INSTALLED
        self.numbers = itertools.count()
        self.identity = {}
        if os.geteuid() == 0:  # Postgres refuses to run as root
            nobody = pwd.getpwnam("nobody")
            self.identity = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            if not all(parent.stat().st_mode & 0o001 for parent in (INSTALLED, *INSTALLED.parents)):
                self.prefix = shutil.copytree(INSTALLED, folder / "programs", symlinks=True)

    def create(self):
        self._run("initdb", "-D", "data", "-U", "admin", "-E", "UTF8", "--no-locale", "--no-sync")
        rules = "local all admin trust\nlocal all all password\n"
        (self.folder / "data" / "pg_hba.conf").write_text(rules)
        self.start()
        self.add_role("owner")
        self.execute("template1", "CREATE EXTENSION vector")

    def start(self):
        options = f"-k {self.folder} {OPTIONS}"
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def stop(self):
        """As a power cut would."""
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def add_role(self, name=None):
        name = name or f"role{next(self.numbers)}"
        self.execute("postgres", f"CREATE ROLE {name} LOGIN PASSWORD '{PASSWORD}'")
        return name

    def add_database(self, like="template1"):
        name = f"db{next(self.numbers)}"
        self.execute("postgres", f"CREATE DATABASE {name} OWNER owner TEMPLATE {like}")
        return name

    def dsn(self, database, role="owner"):
        return f"postgresql://{role}:{PASSWORD}@/{database}?host={self.folder}"

    def connect(self, database, role="admin"):
        return psycopg.connect(self.dsn(database, role), autocommit=True)

    def execute(self, database, statement, values=None):
        with self.connect(database) as db:
            cursor = db.execute(statement, values)
            return cursor.fetchall() if cursor.description else []

    def dump(self, database):
        return self._run("pg_dump", "--dbname", self.dsn(database, "admin"))

    def _run(self, program, *args):
        argv = [self.prefix / "bin" / program, *args]
        done = subprocess.run(
            argv, cwd=self.folder, env={}, capture_output=True, text=True, **self.identity
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@contextmanager
def running():
    # Not pytest's folder: a socket's path must be short, and open to the server's user.
    with tempfile.TemporaryDirectory(prefix="reflect-pg-", dir="/tmp") as folder:
        server = Postgres(Path(folder))
        try:
            server.create()
            yield server
        finally:
            if (server.folder / "data" / "postmaster.pid").exists():
                server.stop()


@pytest.fixture(scope="session")
def postgres():
    if not is_installed():
        pytest.skip("PostgreSQL with pgvector is absent; .ci/install/postgres installs it")
    with running() as server:
        yield server
