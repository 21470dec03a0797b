"""The one way to run `gh`."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from reflect import process
from reflect.errors import Conflict, ReflectError, Unavailable
from reflect.home import Home
from reflect.secrets import mask
from reflect.text import one_line
from reflect.workers.outside import gate
from reflect.workers.outside.github_text import inert_title

_LOGGED_OUT = 4
_FIRST_LIMIT = 500
_LABEL_COLOUR = "5319e7"


class Refused(ReflectError):
    """`gh` ran and reported a failure."""


class Issue(NamedTuple):
    number: int | None
    title: str
    url: str | None


class GitHub:
    """One repository: `repo` as OWNER/NAME, else the one that `gh` finds from `cwd`.

    Raises `Unavailable` if `gh` is missing or logged out, in which case nothing was sent.
    """

    def __init__(self, home: Home, repo: str = "", cwd: Path | None = None) -> None:
        self.home, self.repo, self.cwd = home, repo, cwd

    def issues(self) -> list[Issue]:
        """All of them, open and closed. Unfiltered, since GitHub's search misses new ones."""
        rows = self._list_all("issue", "list", "--state", "all", "--json", "number,title,url")
        return [Issue(row.get("number"), str(row.get("title", "")), row.get("url")) for row in rows]

    def labels(self) -> list[str]:
        return [str(row.get("name")) for row in self._list_all("label", "list", "--json", "name")]

    def create_label(self, name: str, description: str) -> None:
        """A label that already exists keeps its colour and description."""
        words = ["label", "create", name, "--color", _LABEL_COLOUR, "--description", description]
        try:
            self._run(*words)
        except Refused as refusal:
            if "already exists" not in str(refusal):
                raise

    def create_issue(self, title: str, body: str, labels: Sequence[str] = ()) -> Issue:
        flags = [word for label in labels for word in ("--label", label)]
        words = ["issue", "create", "--title", title, "--body-file", "-", *flags]
        url = _url_in(self._run(*words, stdin=body))
        number = re.search(r"/(\d+)$", url)
        return Issue(int(number[1]) if number else None, title, url or None)

    def create_draft_pull_request(self, *, base: str, head: str, title: str, body: str) -> str:
        """Return its URL. Push `head` first. `Conflict` means that the branch already has one."""
        words = ["pr", "create", "--draft", "--base", base, "--head", head]
        words += ["--title", inert_title(title), "--body-file", "-"]
        try:
            return _url_in(self._run(*words, stdin=body))
        except Refused as refusal:
            if "already exists" in str(refusal):
                raise Conflict(str(refusal)) from None
            raise

    def _list_all(self, *words: str) -> list[dict[str, Any]]:
        # `gh` has no page flag: a full answer means that there may be more.
        limit = _FIRST_LIMIT
        while len(rows := _rows_in(self._run(*words, "--limit", str(limit)))) >= limit:
            limit *= 10
        return rows

    def _run(self, *words: str, stdin: str = "") -> str:
        gate.admit(self.home)
        argv = ["gh", *words, *(["-R", self.repo] if self.repo else [])]
        env = gate.environment(self.home)
        env |= {"GH_PROMPT_DISABLED": "1", "NO_COLOR": "1", "CLICOLOR_FORCE": "0"}
        done = process.run(argv, timeout=300, stdin=stdin, env=env, cwd=self.cwd)
        if done.code == _LOGGED_OUT:
            raise Unavailable("gh is logged out; run `gh auth login`")
        if done.code:
            cause = one_line(mask(done.stderr or done.stdout, 400)) or f"exit {done.code}"
            raise Refused(f"gh {words[0]} {words[1]} failed: {cause}")
        return done.stdout


def _url_in(output: str) -> str:
    return next((word for word in reversed(output.split()) if word.startswith("http")), "")


def _rows_in(output: str) -> list[dict[str, Any]]:
    try:
        rows = json.loads(output.strip() or "[]")
    except ValueError:
        rows = None
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise Refused(f"gh printed something other than a list: {one_line(mask(output, 200))}")
    return rows
