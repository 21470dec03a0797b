"""Which client is running a command, for the metrics. A hook is told, and never guesses."""

from collections.abc import Mapping

_MARKS = {
    "CLAUDECODE": "claude",
    "CODEX_CLI": "codex",
    "CODEX_THREAD_ID": "codex",
    "GITHUB_COPILOT": "copilot",
    "COPILOT_CLI": "copilot",
    "HERMES_SESSION_ID": "hermes",
}


def calling_harness(env: Mapping[str, str]) -> str:
    return next((name for variable, name in _MARKS.items() if env.get(variable)), "other")
