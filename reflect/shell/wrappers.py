"""Programs that run another: `sudo`, `xargs`, `uv run`, `bash -c` and their like."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from reflect.shell.call import Call, called, family
from reflect.shell.programs import SHELLS, names

_UV = "--with --python -p --project --directory --extra --group --package --env-file --from"
_NODE = "--filter -F -C --dir --cwd --prefix -w --workspace -p --package"
# By the words that open each, its options that take a value. A "*" is a word of its own.
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D --user --group", "doas": "-u", "env": "-u -C --unset --chdir",
    "time": "-f -o", "nohup": "", "nice": "-n", "ionice": "-c -n", "stdbuf": "-i -o -e",
    "command": "", "exec": "-a", "builtin": "", "setsid": "", "caffeinate": "-t -w",
    "timeout *": "-k -s --kill-after --signal", "gtimeout *": "-k -s", "flock *": "-w",
    "watch": "-n", "xvfb-run": "-s -n", "cross-env": "", "dotenv": "-e -v", "corepack": "",
    "xargs": "-n -I -P -L -d -s -E -a --max-args --max-procs", "parallel": "-j -n",
    "npx": _NODE, "bunx": _NODE, "pnpx": _NODE, "npm exec": _NODE, "npm x": _NODE, "bun x": _NODE,
    "pnpm exec": _NODE, "pnpm dlx": _NODE, "yarn exec": _NODE, "yarn dlx": _NODE,
    "uv run": _UV, "uvx": _UV, "uv tool run": _UV, "pipx run": "--spec", "poetry run": "-C",
    "pipenv run": "", "pdm run": "", "hatch run": "", "rye run": "", "pixi run": "-e",
    "conda run": "-n -p", "micromamba run": "-n -p", "coverage run": "--source",
    "bundle exec": "", "direnv exec *": "", "rbenv exec": "", "pyenv exec": "", "asdf exec": "",
    # An interpreter runs its script, or with `-m` its module.
    "python": "-W -X", "node": "-r --require --import", "ruby": "-I -r", "php": "-d", "tsx": "",
    "source": "", ".": "", "pwsh": "", **dict.fromkeys(SHELLS, "-o -O"),
}  # fmt: skip
# These run whatever follows a `--`.
_AFTER_DASHES = names("doppler op aws-vault mise infisical dotenvx dotenv chamber")
# These also run a package's program by its bare name, unless it is a subcommand of their own.
_PACKAGE_MANAGERS = names("pnpm yarn bun")
_THEIR_OWN = names("""
    add audit bin build cache config create env global i import info init install link list ls node
    npm outdated pack patch publish remove rm run set start test uninstall unlink up update upgrade
    version why workspace
""")
# With one of these, what follows is a name to look up, or code in another language.
_RUNS_NOTHING = {
    "command": names("-v -V"), "sudo": names("-l -v"), "python": names("-c -"),
    "node": names("-e -p --eval --check -"), "ruby": names("-e -c -"), "php": names("-r -l"),
    **dict.fromkeys(SHELLS, names("-n -s")),
}  # fmt: skip
_EXECUTES = ("-exec", "-execdir", "-ok", "-x", "-X", "--exec")


def inner_calls(call: Call) -> Iterator[Call]:
    for words in _commands(family(call.program), call.arguments):
        if words:
            # `npx prisma@5` runs `prisma`.
            yield called([re.sub(r"(?<=\w)@[\w.^~-]+$", "", words[0]), *words[1:]], call)


def script_of(call: Call) -> str | None:
    """The command line that the call is given to run, as by `bash -c` or `eval`."""
    if call.program == "eval":
        return " ".join(call.arguments)
    if call.program in SHELLS:
        for at, argument in enumerate(call.arguments):
            if re.fullmatch(r"-[a-z]*c[a-z]*", argument):
                return next(iter(_after_options(call.arguments[at + 1 :], ())), "")
    return None


def runs_its_input(call: Call) -> bool:
    """Whether it is a shell that has been given no script."""
    if call.program not in SHELLS or "-n" in call.arguments:
        return False
    return "-s" in call.arguments or not _after_options(call.arguments, ("-o", "-euo", "-eo"))


def _commands(program: str, arguments: Sequence[str]) -> Iterator[Sequence[str]]:
    if program in ("find", "fd"):
        for at, argument in enumerate(arguments, 1):
            if argument in _EXECUTES:
                yield list(takewhile(lambda word: word not in (";", "+"), arguments[at:]))
    elif program in _AFTER_DASHES and "--" in arguments:
        yield arguments[arguments.index("--") + 1 :]
    elif (rest := _wrapped(program, arguments)) is not None:
        if _RUNS_NOTHING.get(program, frozenset()).isdisjoint(arguments[: -len(rest) or None]):
            yield rest
    elif program in _PACKAGE_MANAGERS:
        rest = _after_options(arguments, _NODE.split())
        yield rest if _THEIR_OWN.isdisjoint(rest[:1]) else ()


def _wrapped(program: str, arguments: Sequence[str]) -> Sequence[str] | None:
    for opening, options in _WRAPPERS.items():
        name, *further = opening.split()
        if name != program:
            continue
        rest = _after_options(arguments, options.split())
        for word in further:
            if not rest or word not in ("*", rest[0]):
                break
            rest = _after_options(rest[1:], options.split())
        else:
            return rest
    return None


def _after_options(words: Sequence[str], valued: Sequence[str]) -> Sequence[str]:
    at = 0
    while at < len(words) and re.match(r"-|\w+=", words[at]):
        at += 2 if words[at] in valued else 1
    return words[at:]
