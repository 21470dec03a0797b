"""Where the copies of the log are, and whether they have outlived it. Light, for hooks."""

from pathlib import Path

from reflect.home import Home


def backups(home: Home) -> list[Path]:
    """Newest first."""
    return sorted(home.backups.glob("log-*.db"), reverse=True)


def is_lost(home: Home) -> bool:
    """Whether the log is missing or empty, though it once had a history worth backing up."""
    return not (home.log.exists() and home.log.stat().st_size) and bool(backups(home))
