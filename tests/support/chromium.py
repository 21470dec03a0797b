"""The machine's Chromium, driven by Playwright."""

import os
import shutil
from contextlib import contextmanager
from tempfile import TemporaryDirectory

# Looked up on import, before a test empties the environment.
PATH = os.environ.get("PATH", "")
CHROMIUM = os.environ.get("REFLECT_TEST_CHROMIUM") or shutil.which("chromium")
FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync"]  # fmt: skip


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with TemporaryDirectory(ignore_cleanup_errors=True) as home, sync_playwright() as playwright:
        env = {"HOME": home, "PATH": PATH}
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS, env=env)
