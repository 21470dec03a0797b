"""The files that a command line reads. Some clients have no other way to read one."""

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

_MOST_CHARACTERS = 2000
_JOINTS = ";&|()\n"


def files_read(line: str, cwd: Path, readers: frozenset[str]) -> Iterator[Path]:
    """The operands of each of the `readers`, wherever it stands in a list or a pipeline."""
    for program, *words in _commands(line):
        operands = [word for word in words if not word.startswith("-")]
        if program == "cd" and operands:
            cwd /= operands[0]
        elif program in readers:
            for word in operands[1:] if program == "sed" else operands:  # its first is a script
                # `Path.is_file` would raise for a word too long to be a name.
                if "." in word or "/" in word or os.path.isfile(cwd / word):  # noqa: PTH113
                    yield cwd / word


def _commands(line: str) -> list[list[str]]:
    before_any_document = line[:_MOST_CHARACTERS].partition("<<")[0]
    lexer = shlex.shlex(before_any_document, posix=True, punctuation_chars=_JOINTS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t<>", True, ""
    words: list[str] = []
    with suppress(ValueError):  # a quote that is never closed; the words before it stand
        words.extend(lexer)
    runs = groupby(words, lambda word: bool(word) and not word.strip(_JOINTS))
    return [list(run) for is_joint, run in runs if not is_joint]
