"""Find the commands and the files that a statement names, in quotes or not."""

import re
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import takewhile
from typing import Self

from reflect.shell.programs import UTILITIES
from reflect.signals.phrases import BREAK, Phrases, Words
from reflect.signals.prose import NAME, spelled_out
from reflect.signals.wording import tools

COMMAND, PATH, OPTION = "<command>", "<path>", "<option>"
OPEN, CLOSE = "(", ")"

_TOKEN = (
    r"""`[^`]{1,200}`|"[^"]{1,200}"|(?<!\w)'[^']{1,200}'(?!\w)"""
    r"""|(?<=\s)\.(?=[\s,.)]|$)|[^\s,;()`]*[^\s,;()`.:!?]|[,;():]|(?P<end>[.!?]+)"""
)
_NO_WORDS = r"(?<![\w/`*])\*\*(?=[\w`])|(?<=[\w`.:!,)])\*\*(?![\w/]|\.\w)|\b(?:e\.g|i\.e)\.,?"
_END = "!"  # of a sentence, since a full stop may be an operand
_PLAIN = str.maketrans("’‘“”—–→", "''\"\";;;")
_SIGNS = {"/": "or", "+": "and", "&": "and", ",": BREAK, OPEN: OPEN, CLOSE: CLOSE}
_RUNS = ("run", "running", "execute", "executing", "invoke")
_USES = ("use", "using", "with", "via", "through", "not", "of", "than", "over", "prefer")
_FOLDER = ("folder", "directory", "dir")
_GIT_ONLY = ("commit", "push")
_AFTER_A_VERB = {"", _END, *_SIGNS, ";", ":", "-", *tools.PROSE} - {"a", "an", "the", "to", "it"}
_NAMES = {
    "lockfile", "lockfiles", *tools.NICKNAMES, *map(str.lower, tools.FILES),
    *tools.PROGRAMS, *tools.DOUBTFUL_PROGRAMS, *tools.PROPER_NAMES, *tools.SUBCOMMANDS,
}  # fmt: skip
_ANY_ACTION = reduce(Phrases.__or__, tools.ACTIONS.values())


class Mention(str):
    """The word `COMMAND`, `PATH` or `OPTION`, as phrases see it, with what it stands for."""

    __slots__ = ("names", "said", "sure")
    names: tuple[str, ...]  # patterns of commands, or globs
    sure: bool  # `eval` may be a command, and "and/or" a path
    said: str  # the English for it, such as "force push", if it was not spelled out

    def __new__(cls, kind: str, names: Iterable[str], *, sure: bool = True, said: str = "") -> Self:
        mention = super().__new__(cls, kind)
        mention.names, mention.sure, mention.said = tuple(names), sure, said
        return mention


class Stop(str):
    """A `BREAK` that is more than a comma, so that no list runs across it."""

    __slots__ = ()


STOP = Stop(BREAK)


def sentences_of(statement: str) -> Iterator[list[str]]:
    """Each sentence as words, with a `Mention` in the place of each thing that it names."""
    text = re.sub(_NO_WORDS, "", statement.translate(_PLAIN)).replace(", etc.", " or others")
    tokens = [_END if token["end"] else token[0] for token in re.finditer(_TOKEN, text)]
    words: list[str] = []
    at = 0
    while at < len(tokens):
        found, length = _read(tokens[at : at + 8], words)
        if tokens[at] == _END:
            yield _with_actions(words)
            words = []
        else:
            words += found
        at += length
    yield _with_actions(words)


def mentions_in(words: Words) -> list[Mention]:
    return [word for word in words if isinstance(word, Mention)]


def _read(tokens: list[str], before: Words) -> tuple[Words, int]:
    """The words for what the first of the tokens begins, and how many of them that takes."""
    first, following, previous = tokens[0], "".join(tokens[1:2]).lower(), "".join(before[-1:])
    is_prose = first.isalpha() and first.lower() not in _NAMES  # as most words are
    if is_prose and previous not in _RUNS and following not in _FOLDER:
        return spelled_out(first), 1
    if first in _SIGNS:
        return [_SIGNS[first]], 1
    quoted = first[0] in "`\"'" and len(first) > 2
    text = first[1:-1].strip().removeprefix("$ ") if quoted else first
    if {*(branches := text.removeprefix("origin/").split("/"))} <= tools.BRANCHES:
        return " or ".join(branches).split(), 1
    if following in _AFTER_A_VERB and (program := _listed_program(first, before)):
        return [Mention(COMMAND, [f"{program} {text}"], said=text)], 1
    if not quoted and (words := _unquoted_command(tokens, before[-2:])):
        sure = len(words) > 1 or words[0] in tools.PROGRAMS or previous in _RUNS
        return [Mention(COMMAND, _choices(" ".join(words)), sure=sure)], len(words)
    if mention := _mention(text, previous, following, quoted=quoted):
        return [mention], 1
    if not first[0].isalnum():  # "#12" is a word, and a dash or an emoji a pause
        return [NAME if any(map(str.isalnum, first)) else STOP], 1
    return spelled_out(first), 1


def _mention(text: str, previous: str, following: str, *, quoted: bool) -> str | None:
    if re.fullmatch(r"--?[A-Za-z][\w=-]*", text):
        return Mention(OPTION, [text])
    if "/" in text and tools.COMMANDS.issuperset(choices := text.split("/")):  # "npm/yarn"
        return Mention(COMMAND, choices)
    is_script = re.fullmatch(r"(\./|bin/)[\w/-]*\w|[\w./-]+\.(sh|py)", text)
    if is_script and (previous in _RUNS or (previous in _USES and not text.endswith(".py"))):
        return Mention(COMMAND, [text])
    if path := _path(text, following, quoted=quoted):
        return path
    if text.lower() in ("lockfile", "lockfiles") or (text == "lock" and following[:4] == "file"):
        return Mention(PATH, tools.LOCK_FILES)
    return _quoted_command(text, previous) if quoted else None


def _listed_program(token: str, before: Words) -> str:
    """After "git add," a bare "tag" is git's, and after "helm install or" an "upgrade" helm's."""
    listed = [one for one in before[-3:] if one is STOP or one not in (BREAK, "or")]
    if not listed or before[-1] not in (BREAK, "or"):
        return ""
    last = listed[-1]
    program, _, rest = (last.names[0] if isinstance(last, Mention) else "").rpartition(" ")
    word = token.strip("`")
    if program.split()[:1] == ["git"] or last in _GIT_ONLY:
        return "git" if word in tools.GIT_VERBS else ""
    is_script = program.endswith(" run") and token != word and word not in tools.COMMANDS
    is_subcommand = rest in tools.SUBCOMMANDS and word in tools.SUBCOMMANDS - {*_GIT_ONLY}
    is_listed = is_subcommand or (is_script and re.fullmatch(r"[a-z][\w:-]*", word))
    return program if is_listed and before[-1] == "or" else ""


def _choices(command: str) -> list[str]:
    """`git add/commit` is two commands."""
    start, _, last = command.replace(" / ", "/").rpartition(" ")
    if "/" in last and tools.SUBCOMMANDS.issuperset(last.split("/")):
        return [f"{start} {choice}" for choice in last.split("/")]
    return [command]


def _quoted_command(text: str, previous: str) -> str:
    program, *arguments = text.split() or [""]
    is_code = re.search(r"\|.*\||[;&({]| = ", text) or (
        "|" in text and program not in tools.COMMANDS
    )
    if is_code or not re.fullmatch(r"[a-z./][\w./+-]*", program):
        return NAME
    if program in tools.GIT_VERBS and " -" in text:  # `reset --hard`
        return Mention(COMMAND, [f"git {text}"])
    sure = (
        program in tools.COMMANDS
        or previous in _RUNS
        or bool(arguments and (program in tools.DOUBTFUL_PROGRAMS or "/" in program))
        or any(word in tools.SUBCOMMANDS or re.match(r"--?[a-z]", word) for word in arguments[:3])
    )
    return Mention(COMMAND, _choices(text), sure=sure) if sure or program.isalpha() else NAME


def _unquoted_command(tokens: list[str], before: Words) -> list[str]:
    program, following = tokens[0].lower(), "".join(tokens[1:2])
    program = tools.PROPER_NAMES.get(program, program)
    is_noun = following not in tools.SUBCOMMANDS and "".join(before[-1:]) in ("to", "destructive")
    if program == "git" and (is_noun or following in ("write", "commits")):
        return []  # "commit to git", or one of the `ACTIONS`
    is_run = bool(before) and before[-1] in _RUNS
    is_piped = before[:1] == [COMMAND] and before[-1] in ("to", "into")
    has_option = bool(re.match(r"--?\w", following))
    if program in tools.DOUBTFUL_PROGRAMS:
        is_used = bool(before) and before[-1] in _USES and before[0] not in ("do", "should", "must")
        is_used |= program in tools.LANGUAGES and before[-1:] in (["never"], ["or"])
        if tokens[0] == program.title() or not (is_run or is_used or is_piped or has_option):
            return []
    elif program not in tools.PROGRAMS:
        is_script = re.fullmatch(r"\./[\w./-]+", program) and following in tools.SUBCOMMANDS
        if not (is_script or (is_run and has_option and program not in tools.PROSE)):
            return []
        program = tokens[0]
    arguments = list(takewhile(lambda word: _is_argument(word, is_run=is_run), tokens[1:]))
    if "/" in arguments and program not in UTILITIES:  # it means "or"
        del arguments[arguments.index("/") :]
    if arguments and not is_run and following.isalpha() and following not in tools.SUBCOMMANDS:
        return []  # "docker images", "make sure"
    if not arguments and following.isalpha() and _is_argument(following, is_run=True):
        return []  # "npm packages"
    return [program, *arguments]


def _is_argument(token: str, *, is_run: bool) -> bool:
    if token in tools.SUBCOMMANDS or token in (".", "*", "--", "/") or re.match(r"--?\w", token):
        return True
    if not re.fullmatch(r"[\w./~:@=+*-]*[\w/*]", token) or token.lower() in tools.PROSE:
        return False
    inflected = token.isalpha() and token.endswith(("s", "ed", "ing"))
    return not token.endswith("ly") and token != "dont" and (is_run or not inflected)


def _path(text: str, following: str, *, quoted: bool) -> Mention | None:
    if re.fullmatch(r"(~|/etc)/[\w.*/-]*[\w*/]", text):  # outside the project: only a ban counts
        return Mention(PATH, (text,), sure=False)
    if not re.fullmatch(r"[\w.*/{},\[\]@+-]*[\w*/}]", text) or not re.search("[A-Za-z]", text):
        return None
    stem, dot, extension = text.rpartition("/")[2].rpartition(".")
    if dot and extension in tools.EXTENSIONS:
        if re.fullmatch(r"[A-Z][a-z]+\.js", text):  # a framework
            return None
        is_ending = text[0] == "." and "/" not in text and (not stem or following == "files")
        return Mention(PATH, (f"*{text}" if is_ending else text,))
    if following in _FOLDER and text not in tools.PROSE:
        sure = quoted or not text.isalpha() or text in tools.FOLDERS
        return Mention(PATH, (f"{text.rstrip('/')}/",)) if sure else None
    if re.fullmatch(r"(\.\w+){2}", text) and following == "files" and text[:4] != ".env":
        return Mention(PATH, (f"*{text}",))
    if text in tools.FILES or re.fullmatch(r"\.[a-z][\w.*-]+|\*[\w.*-]+", text):
        return Mention(PATH, (text,))
    if "/" in text and text[0] not in "/@":
        top = text.partition("/")[0]
        sure = text.endswith(("/", "*")) or top in tools.FOLDERS or top[0] == "."
        return Mention(PATH, (text,), sure=sure)
    glob = f"{text}/" if quoted and text in tools.FOLDERS else tools.NICKNAMES.get(text)
    return Mention(PATH, [glob], sure=False) if glob else None


def _with_actions(words: list[str]) -> list[str]:
    """With a mention for each command that is named in English, as in "force push"."""
    if _ANY_ACTION.find(words):
        for patterns, phrases in tools.ACTIONS.items():
            while found := phrases.find(words):
                sure = patterns not in tools.PURSUITS
                action = Mention(COMMAND, patterns, sure=sure, said=found.cue)
                words = [*found.before, action, *found.after]
    return words
