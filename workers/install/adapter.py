"""What installing means in any client: hooks, an MCP server, skills and perhaps a status line."""

import re
import shlex
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from reflect import process
from reflect.errors import BadInput
from reflect.files import read_if_present
from reflect.harnesses import NAMES, folder_of, harness, part_of
from reflect.harnesses.setup import PLUGIN, BaseSetup, Hook, Table
from reflect.home import Home
from reflect.records import record_at, text_at
from reflect.settings import core
from reflect.workers.install import hook_lists, legacy, skills
from reflect.workers.install.hook_lines import reflect_command, renewed
from reflect.workers.install.settings_file import Change, SettingsFile

StatusLine = Literal["leave", "add", "replace"]


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


class Adapter:
    """Reads and plans, and writes nothing. Make a new one after applying a plan."""

    def __init__(self, home: Home, name: str) -> None:
        self.home, self.name, self.harness = home, name, harness(name)
        self.folder = folder_of(home, name)
        self.setup: BaseSetup = part_of(name, "setup").Setup(
            home, self.folder, self.file, self.glance
        )
        self.skills = self.folder / "skills"
        self._files: dict[Path, SettingsFile] = {}
        self._is_ours = re.compile(rf"\breflect['\"]? hook {self.name} \w").search

    def file(self, name: str) -> SettingsFile:
        path = self.home.user / name[2:] if name.startswith("~/") else self.folder / name
        if path not in self._files:
            self._files[path] = SettingsFile(path, comments=self.setup.COMMENTS)
        return self._files[path]

    def glance(self, name: str) -> Table:
        """A file that we only consult. One that we cannot parse says nothing."""
        try:
            return self.file(name).data
        except BadInput:
            return {}

    def is_present(self) -> bool:
        return self.folder.is_dir() or self.program() is not None

    def program(self) -> str | None:
        return shutil.which(self.name, path=self.home.env.get("PATH", ""))

    def has_plugin(self) -> bool:
        return self.setup.has_plugin()

    def hooks(self) -> list[Hook]:
        """Ours, in the client's settings."""
        return list(hook_lists.find(self.file(self.setup.HOOKS), self._is_ours))

    def commands(self) -> dict[str, str]:
        """What the client runs at each event, whether from its settings or from the plugin."""
        if not (hooks := self.hooks()) and self.has_plugin():
            bundled = SettingsFile(skills.BUNDLE / "hooks" / f"{self.name}.json")
            hooks = list(hook_lists.find(bundled, self._is_ours))
        return {hook.event: hook.command for hook in hooks}

    def leftovers(self) -> list[str]:
        """What reflect-kb 0.3 still has in this client."""
        hooks = (h for file in self.hook_files() for h in hook_lists.find(file, legacy.is_hook))
        plugins = (f"the plugin {name}" for name in self.setup.old_plugins())
        return [
            *(hook.command for hook in hooks),
            *map(str, skills.outdated(self.skills)),
            *plugins,
        ]

    def hook_files(self) -> list[SettingsFile]:
        return list(map(self.file, self.setup.hook_files()))

    def has_server(self) -> bool:
        return _is_our_server(
            self.file(self.setup.SERVERS).table(self.setup.SERVERS_KEY).get("reflect")
        )

    def status_line(self) -> str:
        """Whose it is: `reflect`, `other`, or "" if there is none."""
        line = (
            self.glance(self.setup.STATUS_LINE).get("statusLine")
            if self.setup.STATUS_LINE
            else None
        )
        ours = _is_our_status_line(text_at(line, "command"))
        return "reflect" if ours else "other" if line else ""

    def installation(self, status_line: StatusLine = "leave", *, tidy: bool = False) -> Plan:
        """`tidy` also removes the leftovers of reflect-kb 0.3."""
        plan = Plan()
        if tidy:
            self.remove_leftovers()
        if plugin := self.has_plugin():
            plan.remarks.append("The plugin provides the hooks, skills and MCP server.")
        self._set_parts(plan, wanted=not plugin, tidy=tidy)
        if status_line != "leave" or self.status_line() == "reflect":
            self._add_status_line(plan, replace=status_line == "replace")
        return self._finished(plan)

    def removal(self) -> Plan:
        plan = Plan()
        self._set_parts(plan, wanted=False)
        if self.status_line() == "reflect":
            del self.file(self.setup.STATUS_LINE).data["statusLine"]
        if self.has_plugin():
            plan.remarks.append(f"The plugin {PLUGIN} stays; remove it with `{self.name} plugin`.")
        return self._finished(plan)

    def remove_leftovers(self) -> None:
        for file in self.hook_files():
            hook_lists.settle(
                file, legacy.is_hook, {}, keep_positions=self.setup.TRUSTS_BY_POSITION
            )
        for name in self.setup.old_plugins():
            self.file(self.setup.HOOKS).data["enabledPlugins"][name] = False

    def set_hooks(self, *, wanted: bool) -> None:
        setup, there = self.setup, {hook.event: hook.command for hook in reversed(self.hooks())}
        entries = {}
        for event in self.harness.EVENTS if wanted else ():
            old = there.get(event, "")
            line = renewed(self.home, old, self.name, event, approved=setup.TRUSTS_BY_LINE)
            entries[event] = setup.hook_entry(event, line)
        file, fixed = self.file(setup.HOOKS), setup.TRUSTS_BY_POSITION
        hook_lists.settle(
            file, self._is_ours, entries, group=setup.hook_group, keep_positions=fixed
        )
        if self.setup.VERSIONED and wanted:
            file.data.setdefault("version", 1)
        elif self.setup.VERSIONED and file.data.keys() == {"version"}:
            file.data.clear()

    def own_changes(self, *, wanted: bool) -> Iterator[Change]:
        for path, content in self.setup.own_files().items():
            found = read_if_present(path)
            is_ours = found is None or skills.MARK in found
            if found != (goal := content if wanted else None) and (wanted or is_ours):
                yield Change(path, goal, None if is_ours else found, own_folder=True)

    def _set_parts(self, plan: Plan, *, wanted: bool, tidy: bool = False) -> None:
        self.set_hooks(wanted=wanted)
        self._set_server(plan, wanted=wanted)
        changes, taken = skills.changes(self.skills, wanted=wanted, tidy=tidy)
        plan.changes += [*changes, *self.own_changes(wanted=wanted)]
        plan.remarks += [f"{path} is another skill of that name, and stays." for path in taken]

    def _set_server(self, plan: Plan, *, wanted: bool) -> None:
        file = self.file(self.setup.SERVERS)
        servers = file.table(self.setup.SERVERS_KEY)
        program, *args = reflect_command()
        start: dict[str, Any] = {"command": program, "args": [*args, "mcp"]}
        if self.has_server():
            if not wanted:
                del servers["reflect"]
            elif any(servers["reflect"].get(key) != value for key, value in start.items()):
                servers["reflect"].update(start)
        elif wanted and "reflect" in servers:
            plan.remarks.append(f"Another MCP server called reflect is in {file.path}, and stays.")
        elif wanted:
            # Clients start MCP servers with little of their own environment.
            places = self.home.child_env() | {core.DB_PATH.variable: str(self.home.log)}
            env = {name: places[name] for name in core.PLACES if name in self.home.env}
            servers["reflect"] = self.setup.server_extras() | start | ({"env": env} if env else {})
        file.put(self.setup.SERVERS_KEY, servers)

    def _add_status_line(self, plan: Plan, *, replace: bool) -> None:
        if not self.setup.STATUS_LINE:
            plan.remarks.append(f"{self.harness.TITLE} has no status line to add to.")
        elif self.status_line() == "other" and not replace:
            plan.remarks.append("Your status line stays; --replace-statusline would replace it.")
        else:
            data = self.file(self.setup.STATUS_LINE).data
            command = shlex.join([*reflect_command(), "statusline"])
            ours = {"type": "command", "command": command}
            data["statusLine"] = record_at(data, "statusLine") | ours

    def _finished(self, plan: Plan) -> Plan:
        plan.changes[:0] = filter(None, (file.change() for file in self._files.values()))
        return plan


def _is_our_status_line(command: str) -> bool:
    """Only when it stands alone: a command that merely calls ours is the person's."""
    try:
        program, *args = shlex.split(command)
    except ValueError:
        return False
    as_script = Path(program).name == "reflect" and args == ["statusline"]
    return as_script or args == [*process.REFLECT[1:], "statusline"]


def _is_our_server(server: object) -> bool:
    args = record_at(server).get("args")
    words = [Path(text_at(server, "command")).name, *(args if isinstance(args, list) else [])]
    return words[-2:] == ["reflect", "mcp"]


def present(home: Home) -> list[str]:
    return [name for name in NAMES if Adapter(home, name).is_present()]


def leftovers(home: Home, names: Iterable[str]) -> Iterator[str]:
    """What reflect-kb 0.3 still has in these clients."""
    for name in names:
        with suppress(BadInput, OSError):  # a client runs no hooks from unreadable settings either
            yield from Adapter(home, name).leftovers()
