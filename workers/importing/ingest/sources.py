"""Finding the files to ingest."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from reflect import git
from reflect.errors import BadInput, ReflectError
from reflect.harnesses import folder_of
from reflect.harnesses.claude.projects import project_of_path
from reflect.harnesses.settings_json import settings_in
from reflect.home import Home
from reflect.notes import layout
from reflect.notes.rule_files import (
    IN_A_PROJECT,
    IN_THE_HOME,
    TOOL_FOLDERS,
    Form,
    Place,
    place_of,
)
from reflect.project import Project, find_project
from reflect.records import record_at, text_at
from reflect.settings import providers
from reflect.settings.lookup import Setting, read_toml
from reflect.text import decode

_MOVED_FOLDERS = {
    "codex": providers.CODEX_HOME,
    "copilot": providers.COPILOT_HOME,
    "gemini": providers.GEMINI_HOME,
}
_MOVED_FILES = {
    ("codex", "AGENTS.md"): providers.CODEX_AGENTS,
    ("codex", "memories/*.md"): providers.CODEX_MEMORIES,
    ("copilot", "AGENTS.md"): providers.COPILOT_AGENTS,
    ("gemini", "GEMINI.md"): providers.GEMINI_GLOBAL,
}
_OTHER_PEOPLES = frozenset(("node_modules", "vendor", "third_party", "site-packages", "testdata"))
_INCLUDE = re.compile(r"(?<!\S)@(\S{1,200}\.md)\b")
_ANY_NOTE = Place("", "reflect", "note")


class Source(NamedTuple):
    path: Path
    tool: str
    form: Form = "note"
    project: str | None = None
    folder: str = ""  # of the project, if it applies there alone
    in_repository: str = ""  # PROJECT:PATH, which is the same in every worktree
    confidence: str = ""
    personal: bool = False
    skipped: str = ""  # why it is not read

    @property
    def name(self) -> str:
        return self.in_repository or str(self.path)


def tool_folder(home: Home, tool: str) -> Path:
    return _place(home, _MOVED_FOLDERS.get(tool), folder_of(home, tool))


def tool_folders(home: Home) -> list[Path]:
    return [claude_projects(home), *{tool_folder(home, place.tool) for place in IN_THE_HOME}]


def rule_paths(folder: Path) -> list[Path]:
    """All that is looked at in a plain folder, which may be the home itself."""
    tops = {place.glob.partition("/")[0] for place in IN_A_PROJECT if place.form != "decision"}
    return [folder / top for top in tops - {"docs"}]


def claude_projects(home: Home) -> Path:
    return _place(home, providers.CLAUDE_PROJECTS, folder_of(home, "claude") / "projects")


def in_the_home(home: Home) -> list[Source]:
    """Every enabled tool's own rules and memories."""
    found = []
    for place in IN_THE_HOME:
        start, star, rest = place.glob.partition("/*")
        usual = tool_folder(home, place.tool) / start
        path = _place(home, _MOVED_FILES.get((place.tool, place.glob)), usual)
        paths = sorted(path.glob(f"*{rest}")) if star else [path]
        found += [Source(path, place.tool, place.form, confidence="medium") for path in paths]
    for path in sorted(claude_projects(home).glob(home.settings[providers.CLAUDE_PATTERN])):
        project = project_of_path(home, f"/projects/{path.relative_to(claude_projects(home))}")
        found.append(Source(path, "claude", project=project, confidence="medium"))
    found += _claude_memories(home, folder_of(home, "claude") / "settings.json", None)
    for folder in filter(None, home.env.get("COPILOT_CUSTOM_INSTRUCTIONS_DIRS", "").split(",")):
        found.append(Source((top := home.path(folder)) / "AGENTS.md", "copilot", "instructions"))
        paths = sorted(top.glob(".github/instructions/**/*.md"))
        found += [Source(path, "copilot", "optional rules") for path in paths]
    episodes = sorted((home.state / "episodes").glob("ep-*.md"))
    found += [Source(path, "reflect", confidence="medium") for path in episodes]
    return _once(_with_includes(home, _enabled(home, found), None))


def in_a_project(home: Home, project: Project) -> list[Source]:
    other_names, found = _other_names(home), []
    for name in _files_of(home, project):
        folder, _, file = name.rpartition("/")
        if file in other_names:
            source = _in_project(project, project.checkout / name)
            found.append(source._replace(form="instructions", folder=folder))
        elif file.endswith((".md", ".mdc", "rules")) and place_of(name):
            source = _in_project(project, project.checkout / name)
            if theirs := _OTHER_PEOPLES.intersection(folder.split("/")):
                source = source._replace(skipped=f"it is in {min(theirs)}/")
            # 0.3 wrote a sidecar beside each solution that it had added itself.
            elif any(source.path.with_name(one).exists() for one in layout.sidecar_names(file)):
                source = source._replace(skipped="its sidecar shows that it was added before")
            found.append(source)
    found += _claude_memories(home, project.checkout / ".claude/settings.local.json", project.id)
    return _once(_with_includes(home, _enabled(home, found), project))


def named(home: Home, paths: Iterable[Path]) -> list[Source]:
    """The markdown in these files and folders. What lies in a repository is scoped to it."""
    found, project_at = [], cache(partial(find_project, home))
    for given in paths:
        if given.is_file() and not _is_markdown(given.name):
            raise BadInput(f"{given} is not a markdown file; name a .md file, or a folder")
        for path in _markdown_in(given) if given.is_dir() else [given]:
            if (project := project_at(path.parent)) and project.is_repository:
                found.append(_in_project(project, path))
            else:
                form = (place_of(str(path)) or [_ANY_NOTE])[0].form
                found.append(Source(path, "reflect", form, project_of_path(home, str(path))))
    own = {home.kb / folder for folder in layout.PLACES}
    return _once(source for source in found if source.path.parent not in own)


def _in_project(project: Project, path: Path) -> Source:
    name = str(path.relative_to(project.checkout))
    place, folder = place_of(name) or (_ANY_NOTE, "")
    source = Source(path, place.tool, place.form, project.id, folder, f"{project.id}:{name}")
    if not Path(os.path.realpath(path)).is_relative_to(project.checkout):
        return source._replace(skipped="it is a link that leads out of the project")
    return source._replace(personal=place.personal)


def _files_of(home: Home, project: Project) -> list[str]:
    """What git knows, and the ignored files that are rules. A plain folder is not searched deep."""
    top = project.checkout
    names = [place.glob for place in IN_A_PROJECT if "*" not in place.glob]
    names += [f"{folder}/" for folder in TOOL_FOLDERS]
    listings = (("--cached", "--others"), ("--others", "--ignored", "--directory"))
    with suppress(ReflectError):  # git is optional
        for flags in listings if project.is_repository else ():
            listed = git.run(home.env, top, "ls-files", "-z", "--exclude-standard", *flags)
            names += listed.stdout.split("\0")
    for folder in {name for name in names if name.endswith("/")}:
        for place in IN_A_PROJECT:
            tool, _, inner = place.glob.partition("/")
            if tool in TOOL_FOLDERS and (at := f"/{folder}".rfind(f"/{tool}/")) >= 0:
                paths = (top / folder[:at] / tool).glob(inner)
                names += [str(path.relative_to(top)) for path in paths]
    return sorted(set(names))


def _other_names(home: Home) -> list[object]:
    """What Codex and Gemini have been told to read in place of their usual files."""
    names = [
        record_at(_json(tool_folder(home, "gemini") / "settings.json"), "context").get("fileName")
    ]
    with suppress(BadInput, OSError):
        codex = read_toml(tool_folder(home, "codex") / "config.toml")
        names.append(codex.get("project_doc_fallback_filenames"))
    listed = (name for one in names for name in (one if isinstance(one, list) else [one]))
    return [name for name in listed if isinstance(name, str) and not place_of(name)]


def _claude_memories(home: Home, settings: Path, project: str | None) -> list[Source]:
    moved = text_at(_json(settings), "autoMemoryDirectory")
    paths = sorted(home.path(moved).glob("*.md")) if moved.startswith(("/", "~")) else []
    return [Source(path, "claude", project=project, confidence="medium") for path in paths]


def _json(path: Path) -> object:
    return settings_in(path) if _text(path) else {}


def _text(path: Path) -> str:
    with suppress(OSError):  # a file that is to be ingested is reported then
        if path.is_file() and path.stat().st_size <= layout.MOST_BYTES:
            return decode(path.read_bytes())
    return ""


def _with_includes(home: Home, found: list[Source], project: Project | None) -> list[Source]:
    """And the files that they name with `@`. A project's file cannot reach outside it."""
    seen = {source.path for source in found}
    for source in found:  # which grows
        is_read = source.form == "instructions" and not source.skipped
        for name in _INCLUDE.findall(_text(source.path)) if is_read else ():
            start = home.user / name[2:] if name.startswith("~/") else source.path.parent / name
            path = Path(os.path.normpath(start))
            if path in seen or not path.is_file():
                continue
            seen.add(path)
            if not project:
                found.append(source._replace(path=path))
            elif path.is_relative_to(project.checkout):
                new = _in_project(project, path)._replace(personal=source.personal)
                found.append(new._replace(form=source.form, folder=source.folder))
    return found


def _enabled(home: Home, sources: Iterable[Source]) -> list[Source]:
    tools = {name.strip() for name in home.settings[providers.ENABLED].lower().split(",")}
    return [
        source
        for source in sources
        if source.tool in (*tools, "reflect")
        or (source.in_repository and source.path.name == "AGENTS.md")
        if source.path.is_file()
    ]


def _is_markdown(name: str) -> bool:
    return name.lower().endswith((".md", ".markdown", ".mdc", ".cursorrules"))


def _markdown_in(top: Path) -> Iterator[Path]:
    for folder, inner, files in os.walk(top):
        visible = (name for name in inner if name[0] != "." or name in TOOL_FOLDERS)
        inner[:] = sorted(name for name in visible if name != "node_modules")
        is_a_tools = not set(Path(folder).relative_to(top).parts).isdisjoint(TOOL_FOLDERS)
        for path in (Path(folder, name) for name in sorted(files) if _is_markdown(name)):
            if path.is_file() and (place_of(str(path)) or not (is_a_tools or path.name[0] == ".")):
                yield path


def _place(home: Home, setting: Setting[str] | None, usual: Path) -> Path:
    return home.path(moved) if setting and (moved := home.settings[setting]) else usual


def _once(sources: Iterable[Source]) -> list[Source]:
    """A file, rather than a link to it."""
    unique: dict[str, Source] = {}
    for source in sorted(sources, key=lambda source: source.path.is_symlink()):
        unique.setdefault(os.path.realpath(source.path), source)
    return list(unique.values())
