"""Where the team's clone, and the notes that wait to be shared, are on this machine."""

from pathlib import Path

from reflect.home import Home


def team_folder(home: Home) -> Path:
    """The clone, or a link to it."""
    return home.state / "team"


def is_set_up(home: Home) -> bool:
    return (team_folder(home) / ".git").exists()


def review_queue(home: Home) -> Path:
    """Other tools look for it here, wherever the knowledge base is."""
    return home.user / ".learnings" / "review-queue"
