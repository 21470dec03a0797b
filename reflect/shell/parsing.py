"""Read a command line with tree-sitter's grammar of Bash. One that does not parse does nothing."""

import posixpath
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

from tree_sitter import Language, Node, Parser

from reflect.shell import operands, wrappers
from reflect.shell.call import Call, called

MOST_CHARACTERS = 200_000
_MOST_WRAPPERS = 8
_LONGEST_PATH = 1024
_OWN_FOLDER = ("subshell", "command_substitution", "process_substitution")


def calls(command: str) -> list[Call]:
    """Every call, in order. `sudo rm x` is two: one of `sudo`, and one of `rm` through it."""
    return list(_read(command).calls)


def calls_in_folders(command: str) -> list[tuple[Call, str]]:
    """The same, each with where any `cd` before it leads."""
    reading = _read(command)
    return list(zip(reading.calls, reading.folders, strict=True))


def written_paths(command: str) -> list[str]:
    """What it writes, moves or deletes: as spelled there, but after any `cd`."""
    return list(dict.fromkeys(_read(command).written))


def read_paths(command: str) -> list[str]:
    """What it shows with `cat`, `head` and the like: as spelled there, but after any `cd`."""
    return list(dict.fromkeys(_read(command).read))


class _Reading:
    def __init__(self) -> None:
        self.calls: list[Call] = []
        self.folders: list[str] = []
        self.written: list[str] = []
        self.read: list[str] = []
        self.folder = ""

    def script(self, text: str, through: Call | None = None) -> None:
        root = _parser().parse(f"{text}\n".encode(errors="replace")).root_node
        if not root.has_error:
            folder = self.folder
            self._visit(root, through)
            self.folder = folder

    def _visit(self, node: Node, through: Call | None) -> None:
        folder = self.folder
        if node.type == "command":
            fed_by = called(_words(feeder)) if (feeder := _feeder(node)) else None
            self._call(called(_words(node), through)._replace(fed_by=fed_by), node)
        elif node.type == "file_redirect":
            self._redirect(node)
        for child in node.named_children:
            self._visit(child, through)
        if node.type in _OWN_FOLDER:
            self.folder = folder

    def _call(self, call: Call, node: Node) -> None:
        self.calls.append(call)
        self.folders.append(self.folder)
        self.written += self._placed(operands.written_by(call))
        self.read += self._placed(operands.read_by(call))
        if _depth(call) > _MOST_WRAPPERS:
            return
        if call.program in ("cd", "pushd"):
            self._enter(call.arguments[-1] if call.arguments else "~")
        elif call.program == "popd":
            self._enter("-")
        elif (script := wrappers.script_of(call)) is not None:
            self.script(script, call)
        elif wrappers.runs_its_input(call):
            self.script(_input_of(node), call)
        else:
            for inner in wrappers.inner_calls(call):
                self._call(inner, node)

    def _enter(self, folder: str) -> None:
        """Going back is taken to undo every `cd`: a line seldom has more than one."""
        entered = next(iter(self._placed([folder])), self.folder)
        self.folder = "" if folder == "-" else entered[:_LONGEST_PATH]

    def _redirect(self, node: Node) -> None:
        operator = next((child.type for child in node.children if not child.is_named), "")
        target = node.child_by_field_name("destination")
        if target and target.type not in ("number", "process_substitution"):
            paths = self.written if ">" in operator else self.read
            paths += self._placed([_unquoted(target)])

    def _placed(self, paths: Iterable[str]) -> list[str]:
        return [
            posixpath.normpath(path if path[0] in "~$" else posixpath.join(self.folder, path))
            for path in paths
            if path not in ("", "-", "{}") and not path.startswith("/dev/")
        ]


@lru_cache(maxsize=1)
def _read(command: str) -> _Reading:
    reading = _Reading()
    try:
        reading.script(command if len(command) <= MOST_CHARACTERS else "")
    except RecursionError:
        return _Reading()
    return reading


@cache
def _parser() -> Parser:
    # Only the grammar's compiled half: its package's imports take as long as starting Python.
    package = find_spec("tree_sitter_bash")
    folders = package.submodule_search_locations if package else []
    if not (spec := PathFinder.find_spec("tree_sitter_bash._binding", folders)):
        raise ModuleNotFoundError("No module named 'tree_sitter_bash'")
    return Parser(Language(module_from_spec(spec).language()))


def _depth(call: Call) -> int:
    return 1 + _depth(call.through) if call.through else 0


def _words(command: Node) -> list[str]:
    nodes = command.children_by_field_name("name") + command.children_by_field_name("argument")
    for redirect in _redirects(command):  # the grammar gives it the arguments that follow it
        nodes += redirect.children_by_field_name("destination")[1:]
        nodes += redirect.children_by_field_name("argument")
    return [_unquoted(node) for node in nodes] or [""]


def _redirects(command: Node) -> list[Node]:
    """The grammar hangs those of a list's last command on the whole list."""
    found, node = command.children_by_field_name("redirect"), command
    while (parent := node.parent) and parent.type in ("list", "pipeline", "negated_command"):
        if node.next_named_sibling:
            return found
        node = parent
    if parent and parent.type == "redirected_statement":
        found += parent.named_children[1:]
    return found


def _feeder(command: Node) -> Node | None:
    """The command just before it in a pipeline."""
    is_piped = command.parent and command.parent.type == "pipeline"
    before = command.prev_named_sibling if is_piped else None
    if before and before.type == "redirected_statement":
        before = before.child_by_field_name("body")
    return before if before and before.type == "command" else None


def _input_of(command: Node) -> str:
    """The text that a command is fed by a here-document, or through a pipe by `echo` or `cat`."""
    feeds = _redirects(command)
    if (feeder := _feeder(command)) and _words(feeder)[0] in ("echo", "printf"):
        return _words(feeder)[-1].replace("\\n", "\n")
    if (pipe := command.parent) and pipe.type == "pipeline" and not command.prev_named_sibling:
        feeds += [pipe.parent] if pipe.parent else []
    for feed in feeds:
        if feed.type == "herestring_redirect":
            return _unquoted(feed.named_children[-1])
        for part in feed.named_children:
            if part.type == "heredoc_body":
                return _text(part)
    return ""


def _unquoted(node: Node) -> str:
    text = _text(node)
    match node.type:
        case "command_name" | "concatenation":
            return "".join(map(_unquoted, node.children))
        case "raw_string":
            return text[1:-1]
        case "ansi_c_string":
            return text[2:-1].replace("\\n", "\n")
        case "string":
            return re.sub(r'\\([$`"\\])', r"\1", text[1:-1])
        case "word":
            return re.sub(r"\\(.)", r"\1", text)
    return text


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
