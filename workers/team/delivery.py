"""Getting commits to the team's remote. What cannot be delivered stays committed, and waits."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory

from reflect.errors import Conflict, ReflectError, Unavailable
from reflect.files import write_atomic
from reflect.workers.github import GitHub
from reflect.workers.team.git import Git, GitFailed

_ATTEMPTS = 5
_WAITING = "reflectwaiting"  # in a branch's git config, until it is pushed and proposed


@dataclass
class Delivery:
    pulled: int = 0  # commits
    pushed: int = 0
    set_aside: str | None = None  # the branch that took the trunk's commits after a conflict
    pull_requests: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def commit(git: Git, files: Mapping[str, bytes], subject: str) -> bool:
    """Commit these files alone, or leave them as they were. False if that changes nothing."""
    if git.run("status", "--porcelain", "--", *files):
        raise Conflict(f"this note has changes in {git.folder} that are not committed")
    try:
        for path, data in files.items():
            write_atomic(git.folder / path, data)
        git.run("add", "--force", "--", *files)
        if changed := bool(git.run("status", "--porcelain", "--", *files)):
            git.run("commit", "--message", subject, "--", *files)
    except BaseException:
        git.ask("restore", "--source=HEAD", "--staged", "--worktree", "--", *files)
        raise
    return changed


def commit_on_branch(git: Git, branch: str, files: Mapping[str, bytes], subject: str) -> bool:
    """In a passing worktree, so that the clone never shows a note that is only proposed."""
    local, remote = git.commit_of(f"refs/heads/{branch}"), git.commit_of(f"origin/{branch}")
    trunk = git.commit_of(f"origin/{git.trunk}") or git.trunk
    # A reviewer's commits count, unless ours have yet to be pushed.
    base = (local if branch in waiting_branches(git) else remote or local) or trunk
    try:
        with TemporaryDirectory() as folder:
            git.run("worktree", "add", "--detach", folder, base)
            aside = Git(git.home, Path(folder))
            if changed := commit(aside, files, subject):
                _queue(git, branch, aside.commit_of("HEAD"))
    finally:
        git.ask("worktree", "prune")
    return changed


def waiting_branches(git: Git) -> list[str]:
    lines = git.ask("config", "--name-only", "--get-regexp", rf"^branch\..*\.{_WAITING}$")
    return [line.removeprefix("branch.").removesuffix(f".{_WAITING}") for line in lines.split()]


def unpushed(git: Git) -> int:
    return int(git.run("rev-list", "--count", git.trunk, "--not", *_upstream(git)))


def deliver(git: Git) -> Delivery:
    """Bring the trunk level with the remote, then propose every waiting branch."""
    done = Delivery()
    if not git.remote:
        done.notices.append(f"nothing is pushed until `git remote add origin URL` in {git.folder}")
        return done
    try:
        _level_trunk(git, done)
    except ReflectError as error:
        done.failures.append(str(error))
    for branch in waiting_branches(git):
        try:
            _propose(git, branch, done)
        except ReflectError as error:
            done.failures.append(f"{branch}: {error}")
    return done


def require_trunk(git: Git) -> None:
    if not git.is_on_trunk:
        raise Conflict(f"{git.folder} is not on {git.trunk}; switch back to it first")


def _level_trunk(git: Git, done: Delivery) -> None:
    require_trunk(git)
    git.run("fetch", "--prune", "origin")
    for attempt in range(1, _ATTEMPTS + 1):
        _rebase(git, done)
        if not (ahead := unpushed(git)):
            return
        try:
            git.run("push", "--set-upstream", "origin", git.trunk)
        except GitFailed:
            seen = _upstream(git)
            git.ask("fetch", "origin")
            if _upstream(git) == seen or attempt == _ATTEMPTS:
                raise  # nobody came between, so a rebase would not help
        else:
            done.pushed += ahead
            return


def _rebase(git: Git, done: Delivery) -> None:
    for upstream in _upstream(git):
        if not (behind := int(git.run("rev-list", "--count", f"HEAD..{upstream}"))):
            return
        try:
            git.run("rebase", "--autostash", upstream)
        except GitFailed:
            clashed = git.ask("ls-files", "--unmerged")
            git.ask("rebase", "--abort")
            if not clashed:
                raise
            _set_aside(git, upstream, done)
        done.pulled += behind


def _set_aside(git: Git, upstream: str, done: Delivery) -> None:
    """A teammate changed the same lines. People decide that, in a pull request."""
    ours = git.commit_of("HEAD")
    branch = done.set_aside = f"knowledge/conflict-{ours[:8]}"
    _queue(git, branch, ours)
    git.run("reset", "--keep", upstream)
    done.notices.append(f"a teammate changed the same note, so your version is on {branch}")


def _propose(git: Git, branch: str, done: Delivery) -> None:
    git.run("push", "origin", f"refs/heads/{branch}")
    title = git.run("log", "-1", "--format=%s", f"refs/heads/{branch}")
    body = "Proposed with `reflect share`. Once merged, it joins the recall of the whole team."
    try:
        with suppress(Conflict):  # it has one, which the push has updated
            github = GitHub(git.home, cwd=git.folder)
            done.pull_requests.append(
                github.create_draft_pull_request(
                    base=git.trunk, head=branch, title=title, body=body
                )
            )
    except ReflectError as error:
        if _can_retry(git, error):
            raise
        done.notices.append(f"{branch} is pushed; open its pull request yourself ({error})")
    git.run("config", "--unset", f"branch.{branch}.{_WAITING}")


def _can_retry(git: Git, error: ReflectError) -> bool:
    """Not without `gh`, nor on a host other than GitHub."""
    missing = isinstance(error, Unavailable) and not which("gh", path=git.home.env.get("PATH"))
    return not missing and "known GitHub host" not in str(error)


def _queue(git: Git, branch: str, tip: str) -> None:
    git.run("branch", "--force", branch, tip)
    git.run("config", f"branch.{branch}.{_WAITING}", "true")


def _upstream(git: Git) -> list[str]:
    """The remote trunk's commit as last fetched, if there is one."""
    return git.commit_of(f"refs/remotes/origin/{git.trunk}").split()
