"""Which client is running a command, for the metrics. A hook is told, and never guesses."""

from collections.abc import Mapping

_MARKS = (("CLAUDECODE", "claude"), ("CODEX_CLI", "codex"), ("GITHUB_COPILOT", "copilot"))


def calling_harness(env: Mapping[str, str]) -> str:
    return next((name for variable, name in _MARKS if env.get(variable)), "other")
