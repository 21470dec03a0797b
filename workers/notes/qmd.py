"""Keep the index of `qmd` current, for those who search their notes with it."""

import shutil

from reflect import process
from reflect.errors import ReflectError
from reflect.files import locked
from reflect.home import Home
from reflect.secrets import mask
from reflect.text import one_line

_STEPS = {"update": 30, "embed": 120}  # and the seconds that each may take


def refresh_later(home: Home) -> None:
    if shutil.which("qmd", path=home.env.get("PATH", "")):
        home.start_job("refresh-qmd")


def refresh(home: Home) -> None:
    with locked(home.lock("qmd")):
        for step, seconds in _STEPS.items():
            done = process.run(["qmd", step], timeout=seconds, env=home.env, cwd=home.user)
            if done.code:
                cause = one_line(mask(done.stderr, 300)) or f"exit {done.code}"
                raise ReflectError(f"qmd {step} failed: {cause}")
