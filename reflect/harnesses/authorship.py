"""Whose words a text is. Hooks and transcripts both ask here, so that they always agree."""

import os
import re

from reflect.errors import ReflectError

# How the messages open that a client, a hook or another agent sends in the person's name.
_NOT_TYPED = (
    "<local-command-", "<bash-input>", "<bash-stdout>", "<bash-stderr>", "<task-notification>",
    "<teammate-message", "<cross-session-message", "Another Claude session sent a message",
    "A peer session sent a message", "The coordinator sent a message while you were working",
    "Activity was observed in the bound conversation", "[SYSTEM NOTIFICATION", "[System",
    "[SCHEDULED TASK - ", "[MESSAGE FROM NON-USER SOURCE", "[TALK FROM A VOICE CALL",
    "[Request interrupted by user", "Operation stopped by hook:", "Stop hook feedback:",
    "This session is being continued from a previous conversation", "Caveat: The messages below",
    "# AGENTS.md instructions", "<environment_context>", "<subagent_notification>",
    "<turn_aborted>", "<user_shell_command>", "<hook_prompt",
    "[CONTEXT COMPACTION", "[CONTEXT SUMMARY]", "[Your active task list",
)  # fmt: skip
# Blocks that clients and host apps put in the same string as typed text.
_BLOCKS = (
    r"(?s)<(system[-_](?:reminder|instructions?)|ide_\w{1,30}|user-prompt-submit-hook"
    r"|in-app-browser-context|cross-session-message)(?: [^>]{0,500})?>.*?(?:</\1>|\Z)"
)
_CODEX_CONTEXT = "# Context from my IDE setup:"
_CODEX_REQUEST = r"(?m)^## My request(?: for Codex)?:"
# What follows these is for the client, not for the agent.
_CLIENT_COMMANDS = ("/add-dir", "/bug", "/clear", "/compact", "/config", "/effort", "/export",
                    "/feedback", "/mcp", "/model", "/plugin", "/rename", "/resume")  # fmt: skip


def own_words(text: str) -> str:
    """What the person typed of a prompt, which may be nothing. A slash command is `/name words`."""
    text = without_blocks(text)
    if text.startswith(("<command-name>", "<command-message>")):
        name, words = (_element(text, f"command-{part}") for part in ("name", "args"))
        text = f"/{name.lstrip('/')} {words}" if words else ""
    elif text.startswith(("# ", "## My request")) and (heading := re.search(_CODEX_REQUEST, text)):
        text = text[heading.end() :].strip()
    is_for_client = text.startswith("/") and text.split(maxsplit=1)[0] in _CLIENT_COMMANDS
    return "" if is_for_client or text.startswith((*_NOT_TYPED, _CODEX_CONTEXT)) else text


def without_blocks(text: str) -> str:
    return (re.sub(_BLOCKS, "", text) if "<" in text else text).strip()


def started_with(client: str, *options: str) -> bool:
    """Whether the nearest process above this one that is the client has one of these options."""
    from reflect import process

    try:
        listing = process.run(["/bin/ps", "-Aww", "-o", "pid=,ppid=,args="], timeout=0.5).stdout
    except ReflectError:
        return False
    rows = {row[0]: row[1:] for row in map(str.split, listing.splitlines()) if len(row) > 2}
    pid = str(os.getppid())
    while row := rows.pop(pid, None):
        pid, *words = row
        if client in (word.rpartition("/")[2] for word in words[:2]):  # itself, or its script
            return any(word.partition("=")[0] in options for word in words)
    return False


def _element(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()
