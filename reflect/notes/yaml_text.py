"""YAML from outside: bounded, and read so that no scalar changes its spelling."""

import re
from typing import TYPE_CHECKING, Any

import yaml

from reflect.errors import BadInput, OverLimit

MOST_LEVELS = 20
MOST_VALUES = 100_000
_TOO_DEEP = f"YAML nests deeper than the limit of {MOST_LEVELS} levels"

if TYPE_CHECKING:
    _Safe = yaml.SafeLoader
else:
    _Safe = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_Dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


class _Loader(_Safe):
    """Leaves dates, `no`, `1.10` and `0123` as the text that was typed."""


_Loader.yaml_implicit_resolvers = {}
for _tag, _regex, _starts in (
    ("null", r"~|null|Null|NULL|", ["~", "n", "N", ""]),
    ("bool", r"true|false", "tf"),
    ("int", r"0|-?[1-9]\d{0,17}", "-0123456789"),
    ("float", r"-?(?:0|[1-9]\d{0,7})\.(?:0|\d{0,3}[1-9])", "-0123456789"),
    ("merge", r"<<", "<"),
):
    _Loader.add_implicit_resolver(
        f"tag:yaml.org,2002:{_tag}", re.compile(rf"(?:{_regex})\Z", re.ASCII), list(_starts)
    )
for _tag in ("timestamp", "binary"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


def load(text: str, first_line: int = 1) -> Any:
    """Parse one document. Errors name the line, counting from `first_line`."""
    try:
        _check_size(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # libyaml reads ahead, and may object first
            raise OverLimit(_TOO_DEEP) from None
        line = first_line + (error.problem_mark.line if error.problem_mark else 0)
        raise BadInput(f"line {line}: not valid YAML ({error.problem})") from None
    except yaml.reader.ReaderError:
        place = re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|$", text)
        line = first_line + text.count("\n", 0, place.start() if place else 0)
        raise BadInput(f"line {line}: not valid YAML (a control character)") from None
    except (yaml.YAMLError, ValueError, KeyError, IndexError) as error:
        raise BadInput(f"not valid YAML ({str(error).splitlines()[0]})") from None


def dump(value: object, *, unicode: bool = True, inline_lists: bool = False) -> str:
    style = None if inline_lists else False
    options: dict[str, Any] = {"sort_keys": False, "width": 2**30, "allow_unicode": unicode}
    return str(yaml.dump(value, Dumper=_Dumper, default_flow_style=style, **options))


def _check_size(text: str) -> None:
    """Measure the document as its aliases would expand it, before building any of it."""
    size = 0
    anchors: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            size += anchors.get(event.anchor, 1)
        elif isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = 1 + len(event.value) // 20
            size += anchors[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            anchors[event.anchor] = MOST_VALUES  # an alias to an open collection never ends
            opened.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            anchors[anchor] = size - before
        if len(opened) > MOST_LEVELS:
            raise OverLimit(_TOO_DEEP)
        if size > MOST_VALUES:
            raise OverLimit(f"YAML and its aliases pass the limit of {MOST_VALUES:,} values")
