"""What the person has been working on, as git tells it."""

from reflect import process
from reflect.errors import ReflectError
from reflect.home import Home
from reflect.project import Project

_COMMITS = 5
_MOST_FILES = 20


def recent_work(home: Home, project: Project, seconds: float) -> tuple[list[str], list[str]]:
    """The latest commits' subjects, and the changed files. Either is empty if git is too slow."""
    log = ("log", f"-{_COMMITS}", "-z", "--format=%s", "--no-show-signature", "--no-merges")
    status = ("status", "--porcelain", "-z", "--no-renames", "--ignore-submodules")
    subjects = [subject[:200] for subject in _git(home, project, log, seconds / 3)]
    changed = [entry[3:] for entry in _git(home, project, status, seconds * 2 / 3)]
    return subjects, changed[:_MOST_FILES]


def _git(home: Home, project: Project, args: tuple[str, ...], seconds: float) -> list[str]:
    # Looking must not rewrite the index, nor run a monitor program that the repository names.
    git = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false")
    try:
        done = process.run([*git, *args], timeout=seconds, env=home.env, cwd=project.checkout)
    except (ReflectError, OSError):
        return []
    return list(filter(None, done.stdout.split("\0")))
