"""The globs with which a note names files. They read like the lines of a `.gitignore`."""

import re
from fnmatch import fnmatchcase

_MOST_CHARACTERS = 300
_MOST_ALTERNATIVES = 32


def alternatives(glob: str) -> list[str]:
    """The glob tidied, once for each choice in its `{a,b}` groups."""
    waiting = [glob.strip().strip("`").replace("\\", "/")[:_MOST_CHARACTERS]]
    done: list[str] = []
    while waiting and len(done) < _MOST_ALTERNATIVES:
        text = waiting.pop()
        if group := re.search(r"\{([^{},]*,[^{}]*)\}", text):
            before, after = text[: group.start()], text[group.end() :]
            waiting += [before + choice.strip() + after for choice in group[1].split(",")]
        else:
            done.append(text.removeprefix(".") if text.startswith("./") else text)
    return done


def fixed_part(glob: str) -> str:
    """The longest text that every matching path holds. Empty if the glob names no file at all."""
    return max((run.strip("/") for run in re.split(r"[*?]|\[.*\]", glob)), key=len)


def matches(glob: str, path: str) -> bool:
    """Whether the glob names this file, or a folder that holds it."""
    steps = glob.strip("/").split("/")
    if "/" not in glob.rstrip("/"):
        steps.insert(0, "**")  # a bare name counts at any depth
    names = path.strip("/").split("/")
    reached = {0}  # how many of the names the steps so far can account for
    for step in steps:
        if step == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and _fits(step, names[n])}
        if not reached:
            return False
    return True


def _fits(step: str, name: str) -> bool:
    return step == name or fnmatchcase(name, step)  # `[id].tsx` is a file's real name too
