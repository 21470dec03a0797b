"""What a client has read from its own instruction files, and so need not be told."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from reflect.harnesses import folder_of, harness
from reflect.home import Home
from reflect.notes import globs
from reflect.notes.rule_files import OWN_MEMORY, Place, place_of
from reflect.project import Project
from reflect.projections.catalog import Catalog
from reflect.recall import followed
from reflect.recall.query import Pick
from reflect.recall.rulebook import rule_of
from reflect.text import decode

_MOST_BYTES = 20_000  # some clients read no further
_MEMORY_LINES = 200
_READ_IT_ALL = ("claude", "copilot")
_SOURCES = "SELECT whole, file FROM ingested WHERE key = ? AND hash != ''"
_ALIKE = 0.6  # the share of a rule's words that a sentence needs, to be worth comparing
# After a full stop, at a table's bar, or before a line that begins a block.
_SENTENCE_END = r"[.!?:][*_`]*(?=\s|$)|[。！|]|\n(?=\s*(?:[-*+] |[#>\nA-Z]|\d+\.))"


class Instructions:
    """Only what the client is sure to load counts: a rule said twice beats one never said."""

    def __init__(
        self, home: Home, notes: Catalog, client: str, project: Project | None, cwd: str
    ) -> None:
        self._home, self._client, self._project, self._cwd = home, client, project, Path(cwd)
        self._notes = notes
        self.opened: Sequence[str] = ()  # files that it is reading now, from the project's top

    def holds(self, pick: Pick) -> bool:
        """Whether each of the rule's sentences is there, in the same words or plainly the same."""
        if any(self._loads(source, pick) for source in self._sources(pick)):
            return True
        if not self._loaded:
            return False
        said = _sentences(pick.hit.note.key_insight)
        return bool(said) and all(self._has(words, text) for words, text in said.items())

    def contradicting(self, rule: str) -> str:
        """A sentence of theirs that cannot hold together with this rule, or ""."""
        from reflect.notes.comparison import OPPOSED, compare

        return next((one for one in self._loaded.values() if compare(one, rule) in OPPOSED), "")

    def reads_at_start(self, file: Path) -> bool:
        """Under any name: itself, a link to it or an include."""
        return os.path.realpath(file) in self._loaded_whole

    def _sources(self, pick: Pick) -> list[Path]:
        """The files that it was ingested from, as they are in this checkout."""
        if not (self._client and followed.is_kept(db := self._notes.db)):
            return []
        found = []
        for whole, file in db.execute(_SOURCES, [pick.key]).fetchall():
            name, _, path = whole.rpartition(":")
            here = self._project if self._project and name in self._project.aliases else None
            found.append(here.checkout / path if here else Path(file))
        return found

    def _loads(self, source: Path, pick: Pick) -> bool:
        note = pick.hit.note
        if self.reads_at_start(source):
            return True
        if source.is_relative_to(folder_of(self._home, self._client)):
            if source.name in OWN_MEMORY.get(self._client, ()):
                return 0 < len(_start_of(source).splitlines()) <= _MEMORY_LINES
            folder, is_optional = "", source.name.endswith(".instructions.md")
        elif found := self._place_of(source):
            folder, is_optional = found[1], found[0].form == "optional rules"
        else:
            return False
        if is_optional and not (folder or note.files):
            return rule_of(self._notes, note).applies == "always"
        covered = note.files or [f"/{folder}"]
        return any(globs.matches(glob, path) for glob in covered for path in self.opened)

    def _place_of(self, source: Path) -> tuple[Place, str] | None:
        """If it is one of the project's files that this client finds as it works."""
        if not (self._project and source.is_relative_to(self._project.checkout)):
            return None
        found = place_of(str(source.relative_to(self._project.checkout)))
        return found if found and self._client in found[0].loaded_by and source.is_file() else None

    def _has(self, words: tuple[str, ...], sentence: str) -> bool:
        if words in self._loaded:
            return True
        wanted = set(words)
        if len(wanted & self._vocabulary) < (least := _ALIKE * len(wanted)):
            return False
        from reflect.notes.comparison import compare

        alike = (text for its, text in self._loaded.items() if len(wanted & {*its}) >= least)
        return any(compare(text, sentence) == "same" for text in alike)

    @cached_property
    def _loaded(self) -> dict[tuple[str, ...], str]:
        text = "\n\n".join(self._texts.values())
        return _sentences(text) if text.strip() else {}

    @cached_property
    def _vocabulary(self) -> set[str]:
        return set().union(*self._loaded)

    @cached_property
    def _loaded_whole(self) -> set[str]:
        return {
            os.path.realpath(path)
            for path, text in self._texts.items()
            if text and (self._client in _READ_IT_ALL or path.stat().st_size <= _MOST_BYTES)
        }

    @cached_property
    def _texts(self) -> dict[Path, str]:
        return dict(self._read())

    def _read(self) -> Iterator[tuple[Path, str]]:
        if not (self._client and self._cwd.is_absolute()):
            return
        cwd = self._cwd.resolve()
        top = self._project.checkout if self._project else cwd
        folders = [folder for folder in (cwd, *cwd.parents) if folder.is_relative_to(top)]
        own = folder_of(self._home, self._client)
        client = harness(self._client)
        for path in client.instruction_files(own, folders or [cwd]):
            yield path, (text := _start_of(path))
            if imported_files := getattr(client, "imported_files", None):
                yield from ((file, _start_of(file)) for file in imported_files(path, text))


def _start_of(path: Path) -> str:
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            text = decode(file.read(_MOST_BYTES))
    except (OSError, ValueError):
        return ""
    if text.startswith("---\n") and "paths:" in text.partition("\n---")[0]:
        return ""  # loaded only with the files that it names
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", " ", text) if "<!--" in text else text


def _sentences(text: str) -> dict[tuple[str, ...], str]:
    """Each by its words, without case or markup."""
    parts = (part.strip("-*+#> \n") for part in re.split(_SENTENCE_END, text))
    found = {tuple(re.findall(r"\w+[+#]*", part.lower())): part for part in parts}
    return {words: part for words, part in found.items() if words}
