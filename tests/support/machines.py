"""Several people, or one person's machines, each with a home of its own."""

import uuid

from tests.support.user import User, files_under


def machine(folder, **env):
    folder.mkdir(exist_ok=True)
    return User(folder, {"HOME": str(folder)} | env)


def notes_of(user):
    """The bytes of every note and sidecar, wherever it is."""
    found = files_under(user.home.kb).items()
    return {path: data for path, data in found if path.startswith(("documents/", "archived/"))}


def conflicts(user):
    return [item for item in user.json("review", "list") if item["kind"] == "conflict"]


class Workspace:
    """One workspace in a database of its own, and the machines that sync with it."""

    def __init__(self, postgres, folder):
        self.postgres, self.folder = postgres, folder
        self.database, self.id = postgres.add_database(), str(uuid.uuid4())

    def machine(self, name, role="owner", workspace=None):
        dsn = self.postgres.dsn(self.database, role)
        return machine(
            self.folder / name, REFLECT_PG_DSN=dsn, REFLECT_WORKSPACE_ID=workspace or self.id
        )

    def sql(self, statement, values=None):
        """As the superuser, who sees every row."""
        return self.postgres.execute(self.database, statement, values)

    def dump(self):
        return self.postgres.dump(self.database)


def sync(*users):
    return [user.json("sync") for user in users][-1]
