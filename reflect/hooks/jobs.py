"""Start the background work that is due."""

from reflect.hooks.visit import Visit


def run(visit: Visit) -> None:
    home, kind = visit.home, visit.moment.kind
    if kind == "session_start" or not home.state_views.exists():
        from reflect.workers.upgrade.due import is_due  # most hooks never need it

        if is_due(home):
            visit.start_job("upgrade")
    if kind == "session_start" and visit.moment.source != "compact":
        visit.start_job("schedule", "tick", "--unless-running")
    if kind == "prompt" and not home.kb_views.exists() and home.documents.is_dir():
        visit.start_job("reindex")  # or recall would be silent until the next session
