"""The shared Postgres workspace. It is on only when both are set."""

from reflect.settings.lookup import Setting

PG_DSN = Setting("postgres.dsn", "REFLECT_PG_DSN", "", "The server that `reflect sync` uses.")
WORKSPACE = Setting(
    "postgres.workspace_id", "REFLECT_WORKSPACE_ID", "", "The workspace on that server: a UUID."
)

# They may hold the server's password, so no other program is given them.
WITHHELD = (PG_DSN.variable, "PGPASSWORD")
