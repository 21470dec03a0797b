"""A client's session, with its hooks run in this process, which is quick."""

import io
import json
from pathlib import Path
from unittest import mock

import click

from reflect.cli.naming import described
from reflect.cli.opening import readable
from reflect.hooks.run import Hook

REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, "


class Session:
    def __init__(self, user, name="one", cwd=None):
        self.user, self.name, self.cwd = user, name, cwd or Path.cwd()
        self.transcript = user.write_transcript(name=name)

    def fire(self, event, harness="claude", **fields):
        """Returns the hook's reply to the client."""
        known = {"session_id": self.name, "cwd": self.cwd, "transcript_path": self.transcript}
        payload = json.dumps(known | fields, default=str).encode()
        hook = Hook(self.user.home, [harness, event])
        with (
            mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(payload))),
            mock.patch.object(Hook, "_answer"),
        ):
            hook.run()
        return hook.invocation.reply

    def write(self, *turns):
        self.user.write_transcript(*turns, name=self.name)

    def says(self, text):
        reply = self.fire("UserPromptSubmit", prompt=text)
        self.write(text)
        return reply

    def opens(self, source="startup", **fields):
        return self.fire("SessionStart", source=source, **fields)

    def tries(self, command, **fields):
        """Why the command is stopped, or ""."""
        given = {"command": command}
        return self.fire("PreToolUse", tool_name="Bash", tool_input=given, **fields).stop

    def touches(self, tool, path, **given):
        return self.fire("PreToolUse", tool_name=tool, tool_input={"file_path": path} | given)

    def runs(self, command, output="", *, fails=False, **fields):
        call = {"tool_name": "Bash", "tool_input": {"command": command}} | fields
        if fails:
            return self.fire("PostToolUseFailure", **call, error=f"Exit code 1\n{output}")
        return self.fire("PostToolUse", **call, tool_response={"stdout": output})

    def is_asked(self, command):
        self.fire("PermissionRequest", tool_name="Bash", tool_input={"command": command})
        self.fire("Notification", notification_type="permission_prompt")

    def refuses(self, command, words):
        call = {"type": "tool_use", "name": "Bash", "input": {"command": command}}
        text = f"{REFUSED}the user said:\n{words}"
        result = {"type": "tool_result", "is_error": True, "content": text}
        self.write(
            {"type": "assistant", "message": {"content": [call]}},
            {"type": "user", "message": {"content": [result]}},
        )

    def stops(self):
        return self.fire("Stop")


def kinds(user):
    """The kinds of signal so far, oldest first. A hook's own fault would be among them."""
    events = sorted(user.events("signal.*", "error.*"), key=lambda event: event["position"])
    return [event["type"].removeprefix("signal.") for event in events]


def live_lessons(user):
    return sorted(note["key_insight"] for note in notes(user) if note["status"] == "live")


def notes(user):
    with click.Context(click.Command("list"), obj=user.home), readable(user.home) as catalog:
        return [described(note) for note in catalog.in_place()]
