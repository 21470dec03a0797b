"""Edit a client's JSON settings without harming what is not ours."""

import json
import re
from pathlib import Path
from typing import Any

from reflect.errors import BadInput
from reflect.files import read_if_present, write_atomic
from reflect.text import decode


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.original = read_if_present(path)
        self.text = decode(self.original or b"")
        self.data = self._parse()

    def _parse(self) -> dict[str, Any]:
        try:
            data = json.loads(self.text.strip() or "{}")
        except json.JSONDecodeError as error:
            raise self.malformed(f"line {error.lineno}: {error.msg}") from None
        if not isinstance(data, dict):
            raise self.malformed("it is not a JSON object")
        return data

    def malformed(self, cause: str) -> BadInput:
        return BadInput(f"{self.path} was left alone: {cause}; fix it and run this again")

    def save(self) -> bool:
        """Write if anything changed, after a backup; return whether it did."""
        if self.data == self._parse():
            return False
        if self.original is not None:
            backup = self.path.with_name(f"{self.path.name}.before-reflect")
            write_atomic(backup, self.original, mode=0o600)
        indent = found[1] if (found := re.search(r'\n([ \t]+)"', self.text)) else "  "
        text = json.dumps(self.data, indent=indent, ensure_ascii=False) + "\n"
        write_atomic(self.path, text.encode(errors="backslashreplace"))
        return True
