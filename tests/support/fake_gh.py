"""A strict stand-in for `gh`: unknown flags fail, and lists keep the real defaults.

`FakeGh(tmp_path / "bin" / "gh")` installs it. It then runs this file as its program.
"""

import argparse
import json
import os
import signal
import sys
from pathlib import Path

SITE = "https://github.com"


class FakeGh:
    """`state` has `issues`, `labels`, `pulls` and `calls`, oldest first."""

    def __init__(self, program: Path):
        self.file = program.parent.parent / "fake-gh.json"
        empty = {"issues": [], "labels": [], "pulls": [], "calls": []}
        self.file.write_text(json.dumps(empty))
        program.write_text(
            f'#!/bin/sh\nexec "{sys.executable}" -IS "{__file__}" "{self.file}" "$@"\n'
        )
        program.chmod(0o755)

    @property
    def state(self):
        return json.loads(self.file.read_text())

    def set(self, **changes):
        """Also `logged_out`, `read_only`, `refuse` (a title), `kill_caller` (before or after)."""
        self.file.write_text(json.dumps(self.state | changes))
        return self

    def has_issues(self, *titles, state="OPEN"):
        issues = self.state["issues"]
        for title in titles:
            issues.append(_issue(len(issues) + 1, "acme/shop", title, "", [], state))
        return self.set(issues=issues)


def _issue(number, repo, title, body, labels, state="OPEN"):
    url = f"{SITE}/{repo}/issues/{number}"
    return {"number": number, "title": title, "body": body, "labels": labels, "state": state,
            "url": url}  # fmt: skip


def _parser(*required):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("-R", "--repo", default="acme/shop")
    for flag in required:
        parser.add_argument(flag, required=True)
    return parser


def _print_list(rows, args):
    parser = _parser("--json")
    parser.add_argument("--limit", type=int, default=30)
    parser.add_argument("--state", choices=["open", "closed", "all"], default="open")
    given = parser.parse_args(args)
    rows = [row for row in rows if given.state in ("all", row.get("state", "open").lower())]
    fields = given.json.split(",")
    print(json.dumps([{key: row[key] for key in fields} for row in rows[: given.limit]]))


def issue_list(state, args):
    _print_list(state["issues"][::-1], args)


def label_list(state, args):
    _print_list([{"name": name} for name in state["labels"]], args)


def label_create(state, args):
    parser = _parser("--color", "--description")
    parser.add_argument("name")
    name = parser.parse_args(args).name
    if state.get("read_only"):
        sys.exit("HTTP 404: Not Found")
    if name.lower() in map(str.lower, state["labels"]):
        sys.exit(f'label with name "{name}" already exists')
    state["labels"].append(name)


def issue_create(state, args):
    parser = _parser("--title", "--body-file")
    parser.add_argument("--label", action="append", default=[])
    given = parser.parse_args(args)
    if missing := set(given.label) - set(state["labels"]):
        sys.exit(f"could not add label: '{missing.pop()}' not found")
    if given.title == state.get("refuse"):
        sys.exit("GraphQL: was submitted too quickly (createIssue)")
    if state.get("kill_caller") != "before":
        number = len(state["issues"]) + 1
        state["issues"].append(_issue(number, given.repo, given.title, _body(given), given.label))
        print(state["issues"][-1]["url"])


def pr_create(state, args):
    parser = _parser("--base", "--head", "--title", "--body-file")
    parser.add_argument("--draft", action="store_true")
    given = parser.parse_args(args)
    for pull in state["pulls"]:
        if pull["head"] == given.head:
            sys.exit(f'a pull request for branch "{given.head}" already exists:\n{pull["url"]}')
    url = f"{SITE}/{given.repo}/pull/{len(state['pulls']) + 1}"
    state["pulls"].append(vars(given) | {"body": _body(given), "url": url})
    print(url)


def _body(given):
    return sys.stdin.read() if given.body_file == "-" else Path(given.body_file).read_text()


def main(file, args):
    commands = (issue_list, issue_create, label_list, label_create, pr_create)
    command = {c.__name__: c for c in commands}.get("_".join(args[:2]))
    state = json.loads(file.read_text())
    state["calls"].append(args)
    try:
        if state.get("logged_out"):
            print("To get started with GitHub CLI, please run:  gh auth login", file=sys.stderr)
            sys.exit(4)
        if command is None:
            sys.exit(f"unknown command {args[:2]}")
        command(state, args[2:])
    finally:
        file.write_text(json.dumps(state))
    if command is issue_create and state.get("kill_caller"):
        os.kill(os.getppid(), signal.SIGKILL)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
