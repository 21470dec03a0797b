"""The demo: the real commands, run one after another in a scratch home."""

import json
import shutil
import textwrap
from pathlib import Path

from reflect import process
from reflect.cli.output import say
from reflect.errors import ReflectError
from reflect.home import Home
from reflect.records import Record, parsed, text_at
from reflect.settings import core

REQUEST = "Add VAT to the invoice total."
CORRECTION = "No, don't use floats for money. Always use Decimal."
RULE = "Never force-push."
FORBIDDEN, HARMLESS = "git push -uf origin main", "git push origin main"
_INHERITED = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH")


def scratch_home(real: Home, folder: Path) -> Home:
    """With none of the person's settings."""
    inherited = {name: value for name, value in real.env.items() if name in _INHERITED}
    return Home(inherited | core.FOR_A_TRIAL | {"HOME": str(folder)})


class Tour:
    def __init__(self, scratch: Home, folder: Path) -> None:
        self.home = scratch
        self.project = folder / "shop"
        self.project.mkdir()
        self.transcript = folder / "monday.jsonl"

    def run(self) -> None:
        say(f'1. On Monday you tell your agent: "{CORRECTION}" And later: "{RULE}"')
        self._show(self._teach())

        say("2. Each becomes a note, here without a model.")
        self._reflect("drain", "--writer", "local")
        self._show(self._reflect("list"))

        say("3. On Tuesday a new session opens. Before you type, the agent is told:")
        self._show(opening := self._open("tuesday"))
        _expect("Decimal" in opening and RULE in opening, "the brief lacks a rule")

        say(f"4. Hours later it tries `{FORBIDDEN}`. The call does not run, and it reads:")
        self._show(reason := self._try(FORBIDDEN))
        _expect(RULE in reason, "the forbidden call was not stopped")

        say(f"5. So it runs `{HARMLESS}`.")
        _expect(not self._try(HARMLESS), "a harmless call was stopped")
        self._show("reflect says nothing.")

        say("6. Notes are plain files, and the log can write them again. Delete them, and replay.")
        before = self._files()
        shutil.rmtree(self.home.kb)
        shutil.rmtree(self.home.kb_views.parent)
        self._reflect("replay")
        _expect(self._files() == before, "replay did not restore the same bytes")
        _expect(self._open("wednesday") == opening, "the brief changed after replay")
        self._show(f"Every file is back, byte for byte.\n{self._reflect('verify')}")
        say("To use it for real: reflect setup")

    def _teach(self) -> str:
        """Returns the notices that the person sees."""
        turns = [("user", REQUEST), ("assistant", "Done: total * 1.19."), ("user", CORRECTION)]
        turns += [("assistant", "Changed."), ("user", RULE)]
        lines = (
            json.dumps({"type": role, "message": {"content": [{"type": "text", "text": text}]}})
            for role, text in turns
        )
        self.transcript.write_text("\n".join(lines) + "\n")
        replies = [self._hook("UserPromptSubmit", "monday", prompt=p) for p in (CORRECTION, RULE)]
        self._hook("Stop", "monday")
        return "\n".join(filter(None, (text_at(reply, "systemMessage") for reply in replies)))

    def _open(self, session: str) -> str:
        reply = self._hook("SessionStart", session, source="startup")
        return text_at(reply, "hookSpecificOutput", "additionalContext")

    def _try(self, command: str) -> str:
        reply = self._hook(
            "PreToolUse", "tuesday", tool_name="Bash", tool_input={"command": command}
        )
        return text_at(reply, "hookSpecificOutput", "permissionDecisionReason")

    def _hook(self, event: str, session: str, **fields: object) -> Record:
        place = {"cwd": str(self.project), "transcript_path": str(self.transcript)}
        payload = json.dumps({"session_id": session} | place | fields)
        return parsed(self._reflect("hook", "claude", event, stdin=payload))

    def _reflect(self, *args: str, stdin: str = "") -> str:
        argv = [*process.REFLECT, *args]
        done = process.run(argv, stdin=stdin, env=self.home.env, cwd=self.project, timeout=120)
        _expect(done.code == 0, f"`reflect {args[0]}` failed: {done.stderr or done.stdout}")
        return done.stdout

    def _files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.home.documents.iterdir()}

    def _show(self, text: str) -> None:
        say(f"\n{textwrap.indent(text.rstrip(), '   ')}\n")


def _expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ReflectError(f"the demo went wrong: {otherwise}")
