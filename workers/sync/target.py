"""Which server and workspace the settings name. Needs no driver."""

from dataclasses import dataclass, field
from importlib.util import find_spec
from uuid import UUID

from reflect.errors import BadInput, Unavailable
from reflect.home import Home
from reflect.settings.sharing import PG_DSN, WORKSPACE
from reflect.workers.outside import gate


@dataclass(frozen=True)
class Target:
    dsn: str = field(repr=False)
    workspace: UUID


def why_off(home: Home) -> str:
    """What is left to set before anything is shared, or ""."""
    if not (unset := [s for s in (PG_DSN, WORKSPACE) if not home.settings[s].strip()]):
        return ""
    variables, keys = " and ".join(s.variable for s in unset), " and ".join(s.key for s in unset)
    return f"Postgres sync is off; set {variables}, or {keys} in reflect.toml"


def target_of(home: Home) -> Target:
    if reason := why_off(home):
        raise Unavailable(reason)
    gate.admit(home)
    try:
        workspace = UUID(home.settings[WORKSPACE].strip())
    except ValueError:
        raise BadInput(f"{WORKSPACE.variable} must be a UUID; `uuidgen` makes one") from None
    if not (find_spec("psycopg") and find_spec("pgvector")):
        raise Unavailable(
            "Postgres sync needs the [postgres] extra of reflect-kb; install reflect with it"
        )
    return Target(home.settings[PG_DSN].strip(), workspace)
