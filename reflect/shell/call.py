"""One call of a program, and what its arguments mean however they are spelled."""

import re
from typing import Literal, NamedTuple

from reflect.shell import programs


class Call(NamedTuple):
    program: str  # without its folder
    arguments: tuple[str, ...] = ()  # without their quotes; variables are not expanded
    through: "Call | None" = None  # the call that runs it, such as `sudo` or `uv run`
    fed_by: "Call | None" = None  # the call just before it in a pipeline

    def __str__(self) -> str:
        return " ".join((self.program, *self.arguments))


class Word(NamedTuple):
    text: str
    # A word after an option that we do not know may be its value, or an operand.
    role: Literal["operand", "value", "either"]
    option: str = ""  # whose value it is, or may be


class Usage(NamedTuple):
    """A call's arguments, sorted out."""

    options: set[str]  # each by its shortest name, and no longer bundled
    words: list[Word]

    @property
    def operands(self) -> list[str]:
        return [word.text for word in self.words if word.role != "value"]


def called(words: list[str], through: Call | None = None) -> Call:
    return Call(words[0].rpartition("/")[2], tuple(words[1:]), through)


def family(program: str) -> str:
    """`python3.12` is `python`, and `gsed` is `sed`."""
    name = program.rstrip("0123456789.") if program.startswith(("python", "pip")) else program
    return programs.SAME_PROGRAMS.get(name, name)


def usage_of(call: Call) -> Usage:
    program = family(call.program)
    known = programs.options_of(program)
    usage = Usage(set(), [])
    waiting = ""  # the option just before
    subcommand = ""
    for at, argument in enumerate(call.arguments):
        if waiting in known.valued:
            usage.words.append(Word(argument, "value", waiting))
            waiting = ""
        elif argument == "--":
            usage.words.extend(Word(rest, "operand") for rest in call.arguments[at + 1 :])
            break
        elif re.match(r"--?\w", argument):
            names, value = _options_in(argument, program, known)
            usage.options.update(names)
            waiting = names[-1] if value is None and not known.is_switch(names[-1]) else ""
            if value is not None:
                usage.words.append(Word(value, "value", names[-1]))
        elif not (program == "cargo" and argument.startswith("+")):  # a toolchain
            subcommand = subcommand or argument
            known = programs.options_of(program, subcommand)
            usage.words.append(Word(argument, "either" if waiting else "operand", waiting))
            waiting = ""
    return usage


def _options_in(
    argument: str, program: str, known: programs.Options
) -> tuple[list[str], str | None]:
    """The options in `-uf` or `--message=text`, and the value that is joined to the last."""
    name, equals, value = argument.partition("=")
    if program in programs.ONE_DASH:
        name = f"-{name.lstrip('-')}"
    elif not name.startswith("--"):
        letters = []
        for at, letter in enumerate(argument[1:], 2):
            letters.append(known.short.get(f"-{letter}", f"-{letter}"))
            if letters[-1] in known.valued or not argument[at : at + 1].isalnum():
                return letters, argument[at:].removeprefix("=") or None
    return [known.short.get(name, name)], value if equals else None
