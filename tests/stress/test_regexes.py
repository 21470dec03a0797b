"""No regular expression in the source takes more than linear time, even on text made to hurt it."""

import ast
import pkgutil
import re
import signal
from importlib import import_module
from pathlib import Path
from re import _parser

import reflect
from reflect import secrets
from tests.support.forked import FULL_SIZE

LENGTH = 2**20 if FULL_SIZE else 2**17
# A linear pattern needs a small part of this; a quadratic one needs many times more.
CPU_SECONDS = 10 if FULL_SIZE else 1.5
ANCHORED = ("match", "fullmatch")
CLASSES = {"CATEGORY_DIGIT": "1", "CATEGORY_SPACE": " ", "CATEGORY_WORD": "a"}


def modules():
    for package in ("", ".events", ".projections", ".workers"):
        root = import_module(f"reflect{package}")
        for found in pkgutil.walk_packages(root.__path__, f"{root.__name__}."):
            if not found.name.endswith("graphrag"):  # needs the extra, and has no patterns
                yield import_module(found.name)


def patterns():
    """Each pattern and whether it is tried only at the start, by where it is."""
    for module in modules():
        tree = ast.parse(Path(module.__file__).read_text())
        calls = [n for n in ast.walk(tree) if isinstance(n, ast.Call) and hasattr(n.func, "attr")]
        uses = [(ast.unparse(call.func.value), call.func.attr, call) for call in calls]
        for name, value in vars(module).items():
            anchored = {method in ANCHORED for owner, method, _ in uses if owner == name} == {True}
            for pattern in compiled_in(value):
                yield pattern, anchored, f"{module.__name__}.{name}"
        for owner, method, call in uses:
            if owner == "re" and method not in ("escape", "compile"):
                try:
                    source = eval(ast.unparse(call.args[0]), vars(module))
                except NameError:
                    continue  # built from arguments; the parsers' own tests reach it
                yield re.compile(source), method in ANCHORED, f"{module.__name__}:{call.lineno}"
    for pattern in (*secrets.SPANS, *secrets.TOKENS):
        yield re.compile(pattern.regex), False, f"secrets.{pattern.kind}"


def compiled_in(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from compiled_in(item)


def prefixes(parsed, text=""):
    """The beginnings of one text that the pattern would match, a piece longer each time."""
    for operation, argument in parsed:
        name = str(operation)
        if name in ("SUBPATTERN", "ATOMIC_GROUP", "BRANCH") or name.endswith("REPEAT"):
            inner = argument if name == "ATOMIC_GROUP" else argument[-1]
            for text in prefixes(inner[0] if name == "BRANCH" else inner, text):  # noqa: B020
                yield text
        elif piece := sample(name, argument):
            yield (text := text + piece)


def sample(name, argument):
    if name == "IN":
        return sample(str(argument[0][0]), argument[0][1])
    if name in ("LITERAL", "RANGE"):
        return chr(argument if name == "LITERAL" else argument[0])
    if name == "CATEGORY":
        return CLASSES.get(str(argument), "a")
    return "a" if name in ("ANY", "NOT_LITERAL", "NEGATE") else ""


def hostile_lines(pattern):
    """A near match over and over, and a near match whose last character never ends."""
    starts = list(dict.fromkeys(prefixes(_parser.parse(pattern.pattern, pattern.flags))))
    starts = starts if FULL_SIZE else starts[:: max(1, len(starts) // 6)]
    for start in dict.fromkeys([*starts, " ", "a", "1", "a ", "a."]):
        for line in (start * (LENGTH // len(start)), start + start[-1] * LENGTH):
            yield line.encode() + b"\0" if isinstance(pattern.pattern, bytes) else line + "\0"


def overruns(pattern, anchored, line):
    def expire(*_):
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, expire)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    try:
        pattern.match(line) if anchored else pattern.findall(line)
    except TimeoutError:
        return True
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return False


def worst_line(pattern, anchored=False):
    return next(
        (line[:30] for line in hostile_lines(pattern) if overruns(pattern, anchored, line)), None
    )


def test_the_check_catches_a_quadratic_pattern():
    assert worst_line(re.compile(r"key\s*\s*=")) is not None


def test_every_pattern_is_linear():
    found = {(pattern, anchored): where for pattern, anchored, where in patterns()}
    print(f"\n{len(found)} patterns in reflect {reflect.__version__}")
    assert len(found) > 50
    slow = {where: line for case, where in found.items() if (line := worst_line(*case))}
    assert slow == {}
