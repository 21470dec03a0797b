"""Start the background work that is due."""

from reflect.hooks.visit import Visit


def run(visit: Visit) -> None:
    if visit.moment.kind == "session_start" and visit.moment.source != "compact":
        visit.start_job("schedule", "tick", "--unless-running")
