"""A real daemon for a test, and waiting for what happens in other processes."""

import os
import subprocess
import time

import pytest

from reflect.daemon import client


def eventually(condition, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def start_daemon(home):
    client.warm(home)
    return eventually(lambda: client.status(home))["pid"]


@pytest.fixture
def with_daemon(user, monkeypatch):
    """Allow the daemon. Unless `embedding_model` is used too, it finds no model and starts fast."""
    monkeypatch.delenv("REFLECT_NO_DAEMON")
    monkeypatch.setenv("REFLECT_IDLE_TIMEOUT", "120")
    if os.environ.get("REFLECT_EMBED_MODEL"):
        monkeypatch.setenv("REFLECT_EMBED_MODEL", "a-model-that-is-absent")
    home = user.home
    yield
    client.stop(home)
