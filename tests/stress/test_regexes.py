"""No regular expression in the source takes more than linear time, even on text made to hurt it."""

import ast
import pkgutil
import re
import signal
import sys
from collections import defaultdict
from importlib import import_module
from pathlib import Path
from re import _parser
from uuid import uuid4

import pytest

import reflect
from reflect import secrets, text
from reflect.errors import Unavailable
from reflect.events.types.model_calls import Usage
from reflect.harnesses import codex, transcripts, writing
from reflect.harnesses.settings_json import settings_in
from reflect.home import Home
from reflect.notes import rewording, stance, values
from reflect.secrets.patterns import SPANS, TOKENS
from reflect.signals import endings, likely, requests
from reflect.workers.erasure import spelling
from reflect.workers.install import yaml_edit
from reflect.workers.install.adapter import Adapter
from reflect.workers.issues import duplicates, privacy
from reflect.workers.outside.model import prices
from reflect.workers.sync import server
from reflect.workers.sync.target import Target
from reflect.workers.team import outgoing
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


def patterns(built):
    """Each pattern, whether it is tried only at the start, and where it is."""
    for module in modules():
        tree = ast.parse(Path(module.__file__).read_text())
        calls = [n for n in ast.walk(tree) if isinstance(n, ast.Call) and hasattr(n.func, "attr")]
        uses = [(ast.unparse(call.func.value), call.func.attr, call) for call in calls]
        for name, value in vars(module).items():
            anchored = {method in ANCHORED for owner, method, _ in uses if owner == name} == {True}
            for pattern in compiled_in(value):
                yield pattern, anchored, f"{module.__name__}.{name}"
        at_import = [pattern.pattern for pattern in compiled_in(vars(module))]
        for owner, method, call in uses:
            if owner == "re" and method != "escape":
                where = f"{module.__name__}:{call.lineno}"
                try:
                    source = eval(ast.unparse(call.args[0]), vars(module))
                    found = [] if source in at_import else [re.compile(source)]
                except NameError:
                    found = built[where]
                    assert found, f"build_patterns must reach {where}"
                yield from ((pattern, method in ANCHORED, where) for pattern in found)


def build_patterns(folder):
    """Run the code that makes a pattern from its arguments or from a table."""
    examples = "\n".join(pattern.example for pattern in (*SPANS, *TOKENS))
    secrets.mask(examples)
    text.printable("\0")
    stance.stance_of.__wrapped__("Use tabs")
    values.other_value("The retry limit is 3", "The retry limit is 5")
    values.other_value("The build server is atlas", "The build server is now borealis")
    likely.as_rule("Use tabs")
    requests.request_in("Forget the rule about tabs, or whatever it was")
    endings.without_limit("Work until the branch is green")
    rewording.reworded(b"# Tabs\n\nUse tabs\n", "a", "Use spaces")
    codex.read_payload("PreToolUse", {"tool_name": "apply_patch"})
    Adapter(Home(), "claude")
    (folder / "commented.json").write_text("{} // a comment")
    settings_in(folder / "commented.json")
    writing.kind_of("")
    transcripts._stored(Path("a#b"))
    yaml_edit.rewritten("", {}, {"hooks": 1})
    prices.cost_of("unknown", Usage())
    list(privacy.audit(privacy.sanitise("", {"aa a": "b"})))
    duplicates.unprefixed("", "aa a")
    outgoing._without_paths("", {"/a/a": "~"})
    spelling.Phrase("aa a'\\é", "").is_in("")
    with pytest.raises(Unavailable), server.connect(Target(f"host={folder} password=aaa", uuid4())):
        pass


@pytest.fixture
def built(tmp_path, monkeypatch):
    """The patterns that `build_patterns` makes, by where they are used."""
    found, compile = defaultdict(set), re._compile

    def spy(source, flags):
        caller = sys._getframe(2)
        found[f"{caller.f_globals['__name__']}:{caller.f_lineno}"].add(compile(source, flags))
        return compile(source, flags)

    with monkeypatch.context() as spying:
        spying.setattr(re, "_compile", spy)
        build_patterns(tmp_path)
    return found


def compiled_in(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from compiled_in(item)


def prefixes(parsed, start=""):
    """The beginnings of one text that the pattern would match, a piece longer each time."""
    for operation, argument in parsed:
        name = str(operation)
        if name in ("SUBPATTERN", "ATOMIC_GROUP", "BRANCH") or name.endswith("REPEAT"):
            inner = argument if name == "ATOMIC_GROUP" else argument[-1]
            for start in prefixes(inner[0] if name == "BRANCH" else inner, start):  # noqa: B020
                yield start
        elif piece := sample(name, argument):
            yield (start := start + piece)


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


def test_every_pattern_is_linear(built):
    found = {(pattern, anchored): where for pattern, anchored, where in patterns(built)}
    print(f"\n{len(found)} patterns in reflect {reflect.__version__}")
    assert len(found) > 50
    slow = {where: line for case, where in found.items() if (line := worst_line(*case))}
    assert slow == {}
