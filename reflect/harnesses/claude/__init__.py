"""Claude Code."""

import re
from collections.abc import Mapping
from pathlib import Path

from reflect.harnesses import hook_format
from reflect.harnesses.neutral import Kind, Moment, Tool, todos_in
from reflect.records import Record, record_at, records_at, text_at

TITLE = "Claude Code"
FOLDER = ("CLAUDE_CONFIG_DIR", "~/.claude")
MARKS = ("CLAUDECODE",)
SESSION_VARIABLES = ("CLAUDE_SESSION_ID", "CLAUDE_CODE_SESSION_ID")
HEADLESS = "sdk-cli"  # the other entry points of its SDK also serve apps that people type in
EVENTS: dict[str, Kind] = {
    "SessionStart": "session_start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "PostToolUseFailure": "after_tool",
    "TaskCreated": "after_tool",
    "TaskCompleted": "after_tool",
    "PermissionRequest": "permission_request",
    "Notification": "permission_request",
    "SubagentStart": "subagent_start",
    "SubagentStop": "subagent_stop",
    "Stop": "turn_end",
    "PreCompact": "before_compact",
    "SessionEnd": "session_end",
}


def read_payload(event: str, payload: Record) -> Moment | None:
    if (kind := EVENTS.get(event)) is None:
        return None
    if event == "Notification" and payload.get("notification_type") != "permission_prompt":
        return None
    moment = hook_format.moment_in(payload, kind, "claude", event)
    if event == "PostToolUse" and payload.get("tool_name") == "AskUserQuestion":
        moment = moment._replace(prompt=own_answers(record_at(payload, "tool_response")))
    return moment._replace(tool=_tool(event, payload))


def _tool(event: str, payload: Record) -> Tool | None:
    if event in ("TaskCreated", "TaskCompleted"):
        task = (text_at(payload, "task_subject"), event == "TaskCompleted")
        return Tool("todo", event, todos=(task,))
    if not (name := text_at(payload, "tool_name")):
        return None
    given, error = record_at(payload, "tool_input"), text_at(payload, "error")
    failed = event == "PostToolUseFailure" and not payload.get("is_interrupt")
    tool = Tool("other", name, given, output=error, failed=failed)
    paths = tuple(filter(None, (text_at(given, key) for key in ("file_path", "notebook_path"))))
    if name == "Bash":
        streams = (text_at(payload, "tool_response", key) for key in ("stdout", "stderr"))
        output = error or "\n".join(filter(None, streams))
        return tool._replace(kind="shell", command=text_at(given, "command"), output=output)
    if name in ("Agent", "Task"):
        return tool._replace(kind="agent", command=text_at(given, "prompt"))
    if name == "TodoWrite":
        return tool._replace(kind="todo", todos=todos_in(records_at(given, "todos"), "content"))
    if paths:
        return tool._replace(kind="read" if name == "Read" else "edit", paths=paths)
    return tool


write_reply = hook_format.write_reply


def instruction_files(own: Path, folders: list[Path]) -> list[Path]:
    names = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
    files = [own / "CLAUDE.md", *(folder / name for folder in folders for name in names)]
    return [*files, *(own / "rules").rglob("*.md"), *folders[-1].glob(".claude/rules/**/*.md")]


def own_answers(result: Record) -> str:
    """What the person typed in answer to `AskUserQuestion`. The agent wrote the options."""
    labels = {
        text_at(option, "label")
        for question in records_at(result, "questions")
        for option in records_at(question, "options")
    }
    answers, remarks = record_at(result, "answers"), record_at(result, "annotations")
    typed = []
    for question in answers:
        answer = f"{text_at(answers, question)}, "  # several choices are joined by commas
        while label := next((one for one in labels if answer.startswith(f"{one}, ")), ""):
            answer = answer[len(label) + 2 :]
        typed += [answer[:-2], text_at(remarks, question, "notes")]
    return "\n".join(filter(None, typed))


def imported_files(path: Path, text: str) -> list[Path]:
    """What an instruction file brings in with `@PATH`."""
    if not (path.name.startswith("CLAUDE") and "@" in text):
        return []
    return [path.parent / name for name in re.findall(r"(?m)^@(\S+)$", text)[:20]]


def is_headless(env: Mapping[str, str], transcript: str) -> bool:
    return env.get("CLAUDE_CODE_ENTRYPOINT") == HEADLESS
