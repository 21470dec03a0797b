"""The patterns with which a note names commands, such as `npm` or `git push --force`.

A pattern is a program, its subcommands, and any options and operands that the call must have. It
fits however those are spelled and ordered. One that is only an option fits any program
that is given it, so spelled.
"""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile

from reflect.shell import operands, programs
from reflect.shell.call import Call, Usage, Word, called, family, usage_of

_PLACEHOLDER = r"<[^<>]*>|\.\.\.$|…"
_ONLY_TEXT = programs.names("echo printf grep rg man")
# They undo, finish or show what a subcommand began, so a rule about it does not mean them.
_HARMLESS_OPTIONS = programs.names("--dry-run --abort --continue --quit --list")
_HARMLESS = {"stash": ("list", "show", "pop", "apply"), "worktree": ("list",), "tag": ("",)}


def matches(pattern: str, call: Call) -> bool:
    if not (words := _words(pattern)):
        return False
    if "|" in words[1:-1]:
        return _is_piped(words, call)
    if words[0].startswith("-"):
        spelled = {*call.arguments, *(word.partition("=")[0] for word in call.arguments)}
        return {*words} <= spelled and call.program not in _ONLY_TEXT
    wanted = called(words)
    if wanted.arguments:
        wanted, call = _compose(wanted), _compose(call)
    if wanted.program not in (call.program, family(call.program)):
        return False
    if words[-1] == "--" and "--" not in call.arguments:  # `git checkout --` is about files
        return False
    needed = _meaning(wanted)
    given = _meaning(call, keeps_run=needed.operands == ["run"])
    if _lacks_operand(pattern, needed, given):
        return False
    if _only_asks(call, given) or (wanted.arguments and _is_harmless(needed, given)):
        return False
    return needed.options <= given.options and _has_words(family(call.program), needed, given)


def breaks(call: Call, forbids: Iterable[str], allows: Sequence[str] = ()) -> bool:
    """Whether a rule rules the call out: `uv run pytest` may be just what it asks for."""
    for pattern in forbids:
        if matches(pattern, call):
            ruled_out = called(_words(pattern))
            if not any(
                fits(allowed, call) and not fits(allowed, ruled_out)
                for allowed in allows
                for fits in (_spells, matches)
            ):
                return True
    return False


def keyword(pattern: str) -> str:
    """Text that every command line holds if it has a call that fits the pattern."""
    if not (words := _words(pattern)):
        return pattern
    if words[0].startswith("-"):
        return words[0]
    words = list(takewhile(lambda word: word != "|", words)) or words
    wanted = _compose(called(words)) if words[1:] else called(words)
    renamed = {"run"}
    for pair in programs.SAME_SUBCOMMANDS.get(family(wanted.program), {}).items():
        renamed.update(pair)
    plain = (word for word in usage_of(wanted).operands if re.fullmatch(r"\w[\w:-]*", word))
    fixed = [word for word in plain if word not in renamed]
    # A subcommand is rarer than its program: most calls of git are no `push`.
    return max(fixed[:2], key=len, default=wanted.program)


def may_write(command: str) -> bool:
    """False only if `parsing.written_paths` would find nothing."""
    if re.search(r">(?![&>]?\s*/dev/|&\d)", command):
        return True
    writers = operands.WRITERS.intersection(map(family, re.findall(r"\w+", command)))
    return bool(writers - operands.EDITORS or (writers and re.search(r"\s-[\w-]*i", command)))


def _words(pattern: str) -> list[str]:
    """Not by the parser: a pattern is plain words, which may be in quotes."""
    plain = re.sub(_PLACEHOLDER, "", pattern.strip("` "))
    words = re.findall(r"""(?:"[^"]*"|'[^']*'|\S)+""", plain)
    return [re.sub("[\"']", "", word) for word in words]


def _is_piped(words: list[str], call: Call) -> bool:
    """To `curl | sh`, one shell is as good as another, with `sudo` or without."""
    source, _, sink = " ".join(words).partition(" | ")
    feeder = call.fed_by or (call.through and call.through.fed_by)
    is_shell = sink in programs.SHELLS and call.program in programs.SHELLS
    return bool(feeder and matches(source, feeder) and (is_shell or matches(sink, call)))


def _compose(call: Call) -> Call:
    if call.program == "docker-compose":
        return Call("docker", ("compose", *call.arguments))
    return call


def _meaning(call: Call, *, keeps_run: bool = False) -> Usage:
    """Its usage, with each other way to say a thing turned into the common one."""
    program = family(call.program)
    options, words = usage_of(call)
    same = programs.SAME_SUBCOMMANDS.get(program, {})
    words = [word._replace(text=same.get(word.text, word.text)) for word in words]
    first = next((word for word in words if word.role != "value"), Word("", "operand"))
    if program in programs.RUN_SCRIPTS and first.text == "run" and first is not words[-1]:
        if not (keeps_run or any(word.text in programs.RUN_SCRIPTS[program] for word in words)):
            words.remove(first)
    elif (program, first.text) == ("git", "push"):
        options |= {"-f" for word in words if word.text.startswith("+")}
        options |= {"-d" for word in words if word.text.startswith(":")}
        words = [word._replace(text=_branch(word.text)) for word in words]
    elif (program, first.text) == ("git", "branch") and "-D" in options:
        options = options - {"-D"} | {"-d", "-f"}
    return Usage(options, words)


def _branch(refspec: str) -> str:
    return refspec.rpartition(":")[2].removeprefix("+").removeprefix("refs/heads/")


def _lacks_operand(pattern: str, needed: Usage, given: Usage) -> bool:
    """A bare `npm install` is no `npm install <package>`."""
    *_, before, last = "", *pattern.split()
    is_needed = last.startswith("<") and last.endswith(">") and not before.startswith("-")
    return is_needed and sum(word.role == "operand" for word in given.words) <= len(needed.operands)


def _only_asks(call: Call, usage: Usage) -> bool:
    if family(call.program) in programs.UTILITIES:
        return not usage.options.isdisjoint(("--help", "--version"))
    if call.program in ("sudo", "xargs", "env", "timeout"):  # the options are another program's
        return call.arguments in (("--help",), ("--version",))
    if "--version" in usage.options and not usage.words:  # `helm install --version 2` installs
        return True
    last = call.arguments[-1] if call.arguments else ""
    asks = not usage.options.isdisjoint(("--help", "-help"))
    return asks or last == "-h" or call.arguments[:1] == ("help",)


def _is_harmless(needed: Usage, given: Usage) -> bool:
    if _HARMLESS_OPTIONS & (given.options - needed.options):
        return True
    group, verb, *_ = *given.operands, "", ""
    return verb in _HARMLESS.get(group, ()) and verb not in needed.operands


def _has_words(program: str, needed: Usage, given: Usage) -> bool:
    rest = list(given.words)
    is_subcommand = program not in programs.UTILITIES
    for word in needed.words:
        if is_subcommand and word.role == "operand" and re.fullmatch(r"\w[\w:-]*", word.text):
            while rest and rest[0].role != "operand" and not _is_operand(word.text, rest[0]):
                del rest[0]
            if not rest or rest.pop(0).text != word.text:
                return False
            is_subcommand = word.text not in programs.TAKE_OPERANDS
        elif word.role == "value":
            if not any(_names(word.text, one.text) for one in given.words if one.option):
                return False
        elif not any(_names(word.text, one.text) for one in rest if one.role != "value"):
            return False
    return True


def _is_operand(text: str, word: Word) -> bool:
    return word.text == text and word.role != "value"


def _names(wanted: str, operand: str) -> bool:
    """The same word, a path in that folder, that file anywhere, or that package at a version."""
    wanted, operand = (re.sub(r"^\./(?=.)|(?<=.)/$", "", text) for text in (wanted, operand))
    inside = wanted.strip("./~") and operand.startswith((f"{wanted}/", f"{wanted}@", f"{wanted}=="))
    is_file = re.search("[.*]", wanted) and wanted.strip(".*/~")
    name = operand if "/" in wanted else operand.rpartition("/")[2]
    return wanted == operand or bool(inside) or bool(is_file and fnmatchcase(name, wanted))


def _spells(pattern: str, call: Call | None) -> bool:
    """Whether the call, or one that runs it, has the pattern's very words."""
    if not (call and (words := _words(pattern))):
        return False
    wanted = called(words)
    same = wanted.program in (call.program, family(call.program))
    return (same and {*wanted.arguments} <= {*call.arguments}) or _spells(pattern, call.through)
