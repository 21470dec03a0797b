"""Eight writers at once, killed at random. What was acknowledged survives, and replay agrees."""

import io
import json
import os
import random
import signal
import sys
import time
from collections import Counter

from reflect.hooks import run as hook
from tests.support.forked import FULL_SIZE, Forked
from tests.support.machines import Workspace, notes_of, sync
from tests.support.postgres import postgres  # noqa: F401

WRITERS, BUSY = 8, 3
KILLS = 1000 if FULL_SIZE else 24


class Writer:
    def __init__(self, user, number, operations):
        self.user, self.number, self.operations = user, number, operations
        self.random = random.Random(number)
        self.patience = dict.fromkeys(operations, 1.5)

    def hook(self, mark):
        payload = {"session_id": mark, "prompt": f"No, that is wrong: {mark}"}
        sys.stdin = io.TextIOWrapper(io.BytesIO(json.dumps(payload).encode()))
        os.environ.update(self.user.overrides)
        hook.main(["claude", "UserPromptSubmit"])

    def add(self, mark):
        self.user.run("add", "-", stdin=f"# Note {mark}\n\nAbout Redis.")

    def drain(self, mark):
        transcript = self.user.write_transcript(f"Always tag {mark} with {mark}x.", name=mark)
        if not self.user.json("drain", transcript, "--writer", "local")["results"]:
            sys.exit(BUSY)

    def replay(self, _):
        self.user.run("replay")

    def sync(self, _):
        self.user.run("sync")

    def work(self):
        """Kills come sooner after a run that finished, and later after one that did not."""
        outcomes, kills = [], 0
        while kills < KILLS / WRITERS:
            name, mark = self.random.choice(self.operations), f"w{self.number}n{len(outcomes)}z"
            child = Forked(lambda name=name, mark=mark: getattr(self, name)(mark))
            time.sleep(self.random.uniform(0, self.patience[name]))
            os.kill(child.pid, signal.SIGKILL)
            code = child.wait()
            kills += code < 0
            self.patience[name] *= 1.5 if code < 0 else 0.5
            outcomes.append((name, mark, code))
        (self.user.folder / f"writer{self.number}.json").write_text(json.dumps(outcomes))


def survive_kills(user, operations):
    for name in operations:  # load the code once, before forking
        assert Forked(lambda name=name: getattr(Writer(user, 0, []), name)("warm")).wait() == 0
    Writer(user, 0, []).add("warmer")
    Writer(user, 0, []).drain("warmest")
    writers = [Forked(Writer(user, number, operations).work) for number in range(WRITERS)]
    assert [writer.wait() for writer in writers] == [0] * WRITERS

    reports = user.folder.glob("writer*.json")
    outcomes = [outcome for report in reports for outcome in json.loads(report.read_text())]
    acknowledged = {(name, mark) for name, mark, code in outcomes if code == 0}
    print("\nkilled:", Counter(name for name, _, code in outcomes if code < 0))
    print("acknowledged:", Counter(name for name, _ in acknowledged))
    user.run("verify")
    signalled = {event["session"] for event in user.events("signal.*")}
    on_disk = " ".join(path.name for path in user.home.documents.glob("*.md"))
    assert acknowledged
    assert {mark for name, mark in acknowledged if name == "hook"} <= signalled
    assert [m for name, m in acknowledged if name in ("add", "drain") and m not in on_disk] == []
    assert {event["type"] for event in user.events("note.*")}.isdisjoint(
        {"note.edited", "note.removed"}
    )


def test_no_acknowledged_write_is_lost(user):
    survive_kills(user, ["hook", "add", "drain", "replay"])


def test_nor_does_a_killed_sync_lose_one(postgres, tmp_path):  # noqa: F811
    workspace = Workspace(postgres, tmp_path)
    busy, quiet = workspace.machine("busy"), workspace.machine("quiet")
    survive_kills(busy, ["hook", "add", "drain", "replay", "sync"])
    sync(busy, quiet)
    assert notes_of(quiet) == notes_of(busy)
