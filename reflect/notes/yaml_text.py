"""YAML from outside: bounded, and read so that no scalar changes its spelling."""

import json
import re
from dataclasses import dataclass
from typing import Any

import yaml

from reflect.errors import BadInput, OverLimit

MOST_LEVELS = 20
MOST_VALUES = 100_000

_Parser = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_Dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
_TOO_DEEP = f"YAML nests deeper than the limit of {MOST_LEVELS} levels"
_UNPRINTABLE = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
# Only what prints back the same is converted, so dates, `no`, `1.10` and `0123` stay text.
_WORDS = {"true": True, "false": False} | dict.fromkeys(("", "~", "null", "Null", "NULL"))
_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}|-?(?:0|[1-9][0-9]{0,7})\.(?:0|[0-9]{0,3}[1-9])")


def load(text: str, first_line: int = 1) -> Any:
    """Parse one document. Errors name the line, counting from `first_line`."""
    builder = _Builder()
    try:
        for event in yaml.parse(text, _Parser):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # libyaml reads ahead, and may object first
            raise OverLimit(_TOO_DEEP) from None
        line = first_line + (error.problem_mark.line if error.problem_mark else 0)
        raise BadInput(f"line {line}: not valid YAML ({error.problem})") from None
    except (yaml.YAMLError, ValueError):
        line = first_line + re.split(_UNPRINTABLE, text, maxsplit=1)[0].count("\n")
        raise BadInput(f"line {line}: not valid YAML (a character that it cannot hold)") from None
    return next(iter(builder.opened[0].items), None)


def dump(value: object, *, unicode: bool = True, inline_lists: bool = False) -> str:
    style = None if inline_lists else False
    options: dict[str, Any] = {"sort_keys": False, "width": 2**30, "allow_unicode": unicode}
    return str(yaml.dump(value, Dumper=_Dumper, default_flow_style=style, **options))


def quoted(value: str | int) -> str:
    """One scalar, many times quicker than `dump`."""
    text = json.dumps(value, ensure_ascii=False)
    return text if text.isprintable() else re.sub(_UNPRINTABLE, _escaped, text)


def _escaped(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


@dataclass
class _Collection:
    anchor: str | None
    size_before: int
    items: list[Any]


class _Builder:
    """Values from the parser's events. It counts each alias as if expanded, and ignores tags."""

    def __init__(self) -> None:
        self.size = 0
        self.anchors: dict[str | None, tuple[Any, int]] = {}
        self.opened = [_Collection(None, 0, [])]

    def take(self, event: yaml.Event) -> None:
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style else _plain(event.value)
            self._add(value, 1 + len(event.value) // 20, event.anchor)
        elif isinstance(event, yaml.CollectionStartEvent):
            # An alias to a collection from inside it would never end.
            self.anchors[event.anchor] = (None, MOST_VALUES)
            self.opened.append(_Collection(event.anchor, self.size, []))
            if len(self.opened) > MOST_LEVELS + 1:
                raise OverLimit(_TOO_DEEP)
        elif isinstance(event, yaml.CollectionEndEvent):
            done = self.opened.pop()
            size, self.size = self.size - done.size_before + 1, done.size_before
            is_list = isinstance(event, yaml.SequenceEndEvent)
            self._add(done.items if is_list else _mapping(done.items, event), size, done.anchor)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise _fault(f"*{event.anchor} refers to nothing", event)
            self._add(*self.anchors[event.anchor], None)
        elif isinstance(event, yaml.DocumentStartEvent) and self.size:
            raise _fault("a second document starts here", event)

    def _add(self, value: Any, size: int, anchor: str | None) -> None:
        self.anchors[anchor] = (value, size)
        self.opened[-1].items.append(value)
        self.size += size
        if self.size > MOST_VALUES:
            raise OverLimit(f"YAML and its aliases pass the limit of {MOST_VALUES:,} values")


def _plain(text: str) -> Any:
    if _NUMBER.fullmatch(text):
        return float(text) if "." in text else int(text)
    return _WORDS.get(text, text)


def _mapping(items: list[Any], event: yaml.Event) -> dict[Any, Any]:
    try:
        mapping = dict(zip(items[::2], items[1::2], strict=True))
    except TypeError:
        raise _fault("a list or mapping is used as a key", event) from None
    inherited: dict[Any, Any] = mapping.pop("<<") if isinstance(mapping.get("<<"), dict) else {}
    return inherited | mapping


def _fault(problem: str, event: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
