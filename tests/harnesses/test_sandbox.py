"""Agents run `reflect search` from their shell, which a client such as Codex may sandbox."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.user import files_under

TOOLS = {name: shutil.which(name) for name in ("unshare", "mount")}
READ_ONLY = '"$0" --bind "$HOME" "$HOME" && "$0" -o remount,ro,bind "$HOME" && exec "$@"'
NO_SOCKETS = """
import sys
def refuse(event, _):
    if event in ("socket.connect", "socket.bind"):
        raise PermissionError(1, "Operation not permitted")
sys.addaudithook(refuse)
from reflect.__main__ import main
sys.exit(main())
"""


def test_search_answers_with_a_read_only_home_and_no_sockets(user, embedding_model, monkeypatch):
    isolated = [TOOLS["unshare"], "-mn" if os.geteuid() == 0 else "-rmn"]
    if not all(TOOLS.values()) or subprocess.run([*isolated, "true"]).returncode:
        pytest.skip("a read-only mount needs a mount namespace")
    user.run("remember", "Use Decimal, never floats, for money")
    user.run("remember", "Install packages with pnpm")
    monkeypatch.delenv("REFLECT_NO_DAEMON")
    monkeypatch.delenv("REFLECT_NO_JOBS")
    before = files_under(user.folder)

    search = [sys.executable, "-P", "-c", NO_SOCKETS, "search", "currency amounts", "--limit", "1"]
    argv = [*isolated, "sh", "-c", READ_ONLY, TOOLS["mount"], *search]
    done = subprocess.run(argv, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Decimal" in done.stdout
    assert files_under(user.folder) == before
