"""The demo: the real commands, run one after another in a scratch home."""

import json
import shutil
import textwrap
from pathlib import Path

from reflect import process
from reflect.cli.output import say
from reflect.errors import ReflectError
from reflect.home import Home
from reflect.records import text_at

REQUEST = "Add VAT to the invoice total."
CORRECTION = "No, don't use floats for money. Always use Decimal."
RELATED = "Add a discount to the money calculation"
UNRELATED = "Rename the CI job"
_INHERITED = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH")
_SETTINGS = {
    "REFLECT_EMBED_MODEL": "none",
    "REFLECT_NO_JOBS": "1",
    "REFLECT_NO_DAEMON": "1",
    "REFLECT_RECALL_TIMEOUT": "30",  # on a busy machine, a hook would otherwise give up
}


def scratch_home(real: Home, folder: Path) -> Home:
    """With none of the person's settings, no download, and no process that outlives it."""
    inherited = {name: value for name, value in real.env.items() if name in _INHERITED}
    return Home(inherited | _SETTINGS | {"HOME": str(folder)})


class Tour:
    def __init__(self, scratch: Home, folder: Path) -> None:
        self.home = scratch
        self.project = folder / "shop"
        self.project.mkdir()
        self.transcript = folder / "monday.jsonl"

    def run(self) -> None:
        say(f'1. On Monday you correct your agent: "{CORRECTION}"')
        self._teach()
        self._show(self._reflect("log", "--type", "signal.*", "--type", "transcript.*"))

        say("2. The drain turns the session into a note, here without a model.")
        self._reflect("drain", "--writer", "local")
        self._show(self._reflect("list"))

        say(f'3. On Tuesday, in a new session: "{RELATED}". The agent is told:')
        self._show(recalled := self._prompt("tuesday", RELATED))
        _expect("Decimal" in recalled, "the related prompt did not get the note")

        say(f'4. On Wednesday: "{UNRELATED}".')
        _expect(not self._prompt("wednesday", UNRELATED), "the unrelated prompt got a note")
        self._show("Nothing is injected.")

        say("5. Delete the notes and every index, then replay the log.")
        before = self._files()
        shutil.rmtree(self.home.kb)
        shutil.rmtree(self.home.kb_views.parent)
        self._reflect("replay")
        _expect(self._files() == before, "replay did not restore the same bytes")
        _expect(self._prompt("thursday", RELATED) == recalled, "recall changed after replay")
        self._show(f"Every file is back, byte for byte.\n{self._reflect('verify')}")
        say("To use it for real: reflect adapter install")

    def _teach(self) -> None:
        turns = (("user", REQUEST), ("assistant", "Done: total * 1.19."), ("user", CORRECTION))
        lines = (
            json.dumps({"type": role, "message": {"content": [{"type": "text", "text": text}]}})
            for role, text in turns
        )
        self.transcript.write_text("\n".join(lines) + "\n")
        self._prompt("monday", CORRECTION)
        self._hook("Stop", "monday")

    def _prompt(self, session: str, text: str) -> str:
        reply = json.loads(self._hook("UserPromptSubmit", session, prompt=text) or "{}")
        return text_at(reply, "hookSpecificOutput", "additionalContext")

    def _hook(self, event: str, session: str, **fields: str) -> str:
        place = {"cwd": str(self.project), "transcript_path": str(self.transcript)}
        payload = json.dumps({"session_id": session} | place | fields)
        return self._reflect("hook", "claude", event, stdin=payload)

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
