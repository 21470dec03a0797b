"""Writing a project's rules into the files that other tools read, inside a marked block."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from reflect.errors import BadInput
from reflect.files import digest, read_if_present
from reflect.home import Home
from reflect.notes import frontmatter, globs, layout
from reflect.notes.applies import applicability
from reflect.notes.privacy import is_personal
from reflect.notes.rule_files import place_of
from reflect.project import Project
from reflect.projections.catalog import Catalog, StoredNote
from reflect.recall.instructions import Instructions
from reflect.recall.rendering import lesson
from reflect.recall.rulebook import Rule, rule_of
from reflect.text import decode, encoding_of
from reflect.workers.importing.ingest.edits import Edit

_BEGIN = "<!-- reflect:begin. `reflect rules export` rewrites this block. -->"
_END = "<!-- reflect:end -->"
_BLOCK = re.compile(r"(?s)<!-- reflect:begin(?:(?!<!-- reflect:begin).)*?<!-- reflect:end -->")


class Target(NamedTuple):
    tool: str
    path: str  # with `{}` where a file for some paths has its name
    always: str = ""  # the frontmatter of rules that hold everywhere
    scoped: str = ""  # and of those for some paths, as a `list` or with `commas`


TARGETS = {
    "agents": Target("codex", "AGENTS.md"),
    "claude": Target("claude", ".claude/rules/reflect{}.md", "", "paths: {list}"),
    "cursor": Target(
        "cursor",
        ".cursor/rules/reflect{}.mdc",
        "alwaysApply: true",
        "globs: {commas}\nalwaysApply: false",
    ),
    "copilot": Target(
        "copilot",
        ".github/instructions/reflect{}.instructions.md",
        'applyTo: "**"',
        "applyTo: {quoted}",
    ),
}


def without_block(text: str) -> str:
    return _BLOCK.sub("", text)


def export(
    home: Home, notes: Catalog, project: Project, target: Target, now: datetime
) -> list[Edit]:
    """The changes that would bring the target up to date. Nothing is written."""
    top, by_paths = project.checkout, defaultdict[tuple[str, ...], list[str]](list)
    for paths, words in sorted(set(_rules(home, notes, project, target, now))):
        where = f"In {', '.join(f'`{one}`' for one in paths)}: " * bool(paths and not target.scoped)
        by_paths[paths if target.scoped else ()].append(f"- {where}{words}")
    wanted = {top / target.path.format(_name(paths)): paths for paths in by_paths}
    edits = [
        _edit(top, path, _header(target, wanted[path]), by_paths[wanted[path]])
        if path in wanted
        else _edit(top, path, "", [])
        for path in sorted({*wanted, *top.glob(target.path.format("*"))})
    ]
    return [edit for edit in edits if edit.after != edit.before]


def _rules(
    home: Home, notes: Catalog, project: Project, target: Target, now: datetime
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Those that hold everywhere are the person's own. A file cannot say when a rule ends."""
    own = Instructions(home, notes, target.tool, project, str(project.checkout))
    for note in notes.live(now, team=True):
        if note.expires or note.scope.branch:
            continue
        if note.scope.project in project.aliases and (rule := rule_of(notes, note)).applies:
            head = notes.revision(note)
            if not is_personal(head.content) and _is_news(rule, project, target, own):
                yield _paths(note, rule, applicability(head.note).files), lesson(note, rule)


def _is_news(rule: Rule, project: Project, target: Target, own: Instructions) -> bool:
    """An ingested rule goes only from one of the repository's files to a tool that lacks it."""
    if rule.author != "file":
        return True
    name, _, path = rule.source.rpartition(":")
    if name not in project.aliases or own.reads_at_start(project.checkout / path):
        return False
    place = place_of(path)
    return not (place and target.tool in (place[0].tool, *place[0].loaded_by))


def _paths(note: StoredNote, rule: Rule, files: tuple[str, ...]) -> tuple[str, ...]:
    """Tools load a rule when a file is read, which is too late for one that only mentions it."""
    if rule.applies == "when" and files and note.files:
        return tuple(_portable(one) for glob in files for one in globs.alternatives(glob))
    return (f"{note.scope.folder}/**",) if note.scope.folder else ()


def _portable(glob: str) -> str:
    """Here a bare name counts at any depth, and a folder holds its files."""
    is_folder = glob.endswith("/") or not re.search(r"[*.A-Z]", glob.rpartition("/")[2])
    anywhere = "**/" * ("/" not in glob.rstrip("/"))
    return anywhere + glob.strip("/") + "/**" * is_folder


def _name(paths: tuple[str, ...]) -> str:
    """It follows from the paths, so a file's frontmatter never has to change."""
    text = ",".join(paths)
    return f"-{layout.ascii_slug(text)[:40]}-{digest(text.encode())[:4]}" if paths else ""


def _header(target: Target, paths: tuple[str, ...]) -> str:
    forms = {"list": json.dumps(paths), "commas": ",".join(paths)}
    fields = target.scoped.format(**forms, quoted=json.dumps(forms["commas"]))
    return f"---\n{text}\n---\n\n" if (text := fields if paths else target.always) else ""


def _edit(top: Path, path: Path, header: str, lines: list[str]) -> Edit:
    """Every byte outside the block stays. A file that held nothing else goes with it."""
    if not Path(os.path.realpath(path)).is_relative_to(top):
        raise BadInput(f"{path} leads out of the project, so it was not written")
    before = read_if_present(path)
    codec = encoding_of(before or b"")
    text = before.decode(codec, "surrogateescape") if before else header
    ending = "\r\n" if "\r\n" in text else "\n"
    block = ending.join([_BEGIN, "## Project rules", "", *lines, _END]) * bool(lines)
    if found := _BLOCK.search(text):
        text = text[: found.start()] + block + text[found.end() :]
        if not frontmatter.parse(decode(text.encode(codec, "replace"))).body.strip():
            return Edit(path, before, None)
    elif "<!-- reflect:begin" in text:
        raise BadInput(f"{path} has lost the line {_END}; put it back where the block ends")
    elif block:
        blank_lines = 0 if not text or text.endswith(ending * 2) else 2 - text.endswith("\n")
        text += ending * blank_lines + block + ending
    try:
        return Edit(path, before, text.encode(codec, "surrogateescape"))
    except UnicodeEncodeError:
        raise BadInput(
            f"{path} is in {codec}, which cannot hold the rules; save it as UTF-8"
        ) from None
