"""Start the background work that is due."""

from reflect.hooks.visit import Visit


def run(visit: Visit) -> None:
    starting = visit.moment.kind == "session_start"
    if starting or not visit.home.state_views.exists():
        from reflect.workers.upgrade.due import is_due  # most hooks never need it

        if is_due(visit.home):
            visit.start_job("upgrade")
    if starting and visit.moment.source != "compact":
        visit.start_job("schedule", "tick", "--unless-running")
