"""Install reflect again from where it came, into the environment that it runs in."""

import json
import sys
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote, urlsplit

from reflect import git, process
from reflect.errors import Unavailable
from reflect.home import Home
from reflect.progress import Tell
from reflect.secrets import mask
from reflect.text import one_line

_NAME = "reflect-kb"
_EXTRAS = {"graph": "nano_graphrag", "postgres": "pgvector"}  # each with a module that it brings
_SECONDS = 1800
_BY_HAND = "run the README's install command again"


def update(home: Home, tell: Tell) -> str:
    """Returns the version that is installed afterwards."""
    installed = metadata.distribution(_NAME)
    origin = json.loads(installed.read_text("direct_url.json") or "{}")  # PEP 610
    extras = ",".join(extra for extra, module in _EXTRAS.items() if find_spec(module))
    suffix = f"[{extras}]" if extras else ""
    by_uv = (installed.read_text("INSTALLER") or "").strip() == "uv"
    if vcs := origin.get("vcs_info"):
        revision = f"@{named}" if (named := vcs.get("requested_revision")) else ""
        url = origin["url"] if by_uv else _url_for_pip(home, origin["url"])
        source = f"{vcs['vcs']}+{url}{revision}"
        wanted = [f"{_NAME}{suffix} @ {source}"]
    elif "dir_info" in origin:
        _pull(home, clone := _folder_at(origin["url"]), tell)
        source = str(clone)
        wanted = ["--editable"] * origin["dir_info"].get("editable", False) + [source + suffix]
    else:
        raise Unavailable(f"reflect came from neither a clone nor a git URL; {_BY_HAND}")
    tell(f"Installing from {mask(source)}")
    if by_uv:
        again = ("--reinstall-package", _NAME)
        _run(home, "uv", "pip", "install", "--python", sys.executable, *again, *wanted)
    else:
        pip = (sys.executable, "-P", "-m", "pip", "install")
        _run(home, *pip, *wanted)
        if vcs:  # pip passes over a new commit that has the old version number
            _run(home, *pip, "--force-reinstall", "--no-deps", *wanted)
    return _run(home, *process.REFLECT, "--version").split()[-1]


def _folder_at(url: str) -> Path:
    if not (folder := Path(unquote(urlsplit(url).path))).is_dir():
        raise Unavailable(f"reflect came from {folder}, which is gone; {_BY_HAND}")
    return folder


def _url_for_pip(home: Home, url: str) -> str:
    if not url.startswith("file:"):
        return url
    folder = _folder_at(url)
    # pip asks for a partial clone. Of a shallow repository, each git fetch then starts another.
    if git.run(home.env, folder, "rev-parse", "--is-shallow-repository").stdout.strip() == "true":
        raise Unavailable(
            f"pip cannot clone {folder}, which is shallow; run `git fetch --unshallow` there first"
        )
    return url.replace("file:///", "file://localhost/")  # the pip of Python 3.11 needs a host


def _pull(home: Home, clone: Path, tell: Tell) -> None:
    if not (clone / ".git").exists() or git.run(home.env, clone, "rev-parse", "@{upstream}").code:
        tell(f"{clone} follows no remote branch, so it is installed as it stands.")
        return
    done = git.run(home.env, clone, "pull", "--ff-only", timeout=_SECONDS, ours=True)
    if done.code:
        cause = one_line(mask(done.stderr), 400)
        raise Unavailable(f"git cannot pull in {clone}; mend that and update again: {cause}")


def _run(home: Home, *argv: str) -> str:
    may_ask = process.has_terminal()
    done = process.run(
        argv,
        timeout=_SECONDS,
        env=home.env,
        cwd=Path(sys.prefix),  # in the working folder, a `uv.toml` could name another index
        may_ask=may_ask,
        supervised=not may_ask,
    )
    if done.code:
        cause = one_line(mask(done.stderr)[-400:])
        raise Unavailable(f"the update failed; mend this, or {_BY_HAND}: {cause}")
    return done.stdout
