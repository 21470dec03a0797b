"""One lookup for every setting: flag, environment, `reflect.toml`, default."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from reflect.errors import BadInput
from reflect.files import read_if_present
from reflect.text import decode

T = TypeVar("T", str, int, float, bool)

_TRUTH = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(
    ("0", "false", "no", "off"), False
)
_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


class Setting(Generic[T]):
    """A dotted key in `reflect.toml`, its variable (or ""), and a default that gives its type."""

    def __init__(
        self, key: str, variable: str, default: T, about: str, *, signed: bool = False
    ) -> None:
        self.key, self.variable, self.about, self.signed = key, variable, about, signed
        self.default: T = default

    def parse(self, value: object, source: str) -> T:
        kind = type(self.default)
        text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        try:
            parsed = kind(_TRUTH[text.strip().lower()] if kind is bool else text)
        except (KeyError, ValueError):
            raise BadInput(f"{source} must be {_EXPECTED[kind]}, not {value!r}") from None
        if not isinstance(parsed, str) and not (self.signed or 0 <= parsed < float("inf")):
            raise BadInput(f"{source} must be finite and 0 or more, not {value!r}")
        return parsed


class Settings:
    def __init__(self, env: Mapping[str, str], path: Path) -> None:
        self.env, self.path = env, path

    def __getitem__(self, setting: Setting[T]) -> T:
        if value := self.env.get(setting.variable):
            return setting.parse(value, setting.variable)
        if setting.key in self.file:
            try:
                return setting.parse(self.file[setting.key], setting.key)
            except BadInput as error:
                raise BadInput(f"{self.path}: line {self._line_of(setting)}: {error}") from None
        return setting.default

    def unless(self, flag: T | None, setting: Setting[T]) -> T:
        """The flag if it was given, else the setting."""
        return self[setting] if flag is None else flag

    def _line_of(self, setting: Setting[T]) -> int:
        """tomllib keeps no positions, so look for the key under its table's heading."""
        table = ""
        for number, line in enumerate(decode(self.path.read_bytes()).split("\n"), 1):
            name = line.partition("#")[0].partition("=")[0].strip().lower().replace("-", "_")
            if name.startswith("["):
                table = name.strip("[] ") + "."
            elif name and f"{setting.key}.".startswith(f"{table}{name}."):
                return number
        return 1

    def check_file(self) -> None:
        """Raise if the file is malformed, and count it as empty from then on."""
        try:
            self.file = read_toml(self.path)
        except BadInput:
            self.file = {}
            raise

    @cached_property
    def file(self) -> dict[str, object]:
        return read_toml(self.path)


def read_toml(path: Path) -> dict[str, object]:
    """A TOML file as lower-case dotted keys. A missing file is empty."""
    if not (data := read_if_present(path)):
        return {}
    import tomllib  # slow to import, and most people have no file

    try:
        return _flatten(tomllib.loads(decode(data)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{path} is not valid TOML: {error}") from None


def _flatten(table: dict[str, Any], prefix: str = "") -> dict[str, object]:
    flat: dict[str, object] = {}
    for key, value in table.items():
        name = prefix + key.lower().replace("-", "_")
        flat |= _flatten(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return flat
