"""Sixteen processes meet a missing database at the same instant."""

import multiprocessing

from reflect import clock
from reflect.events import spool
from reflect.events.envelope import draft
from reflect.workers.backup.verify import verify
from reflect.workers.notes.adding import remember
from reflect.workers.notes.locking import refresh
from reflect.workers.open import open_memory
from tests.conftest import EVERY_PART


def start(home, number, barrier):
    barrier.wait()
    if number % 4 == 0:
        with open_memory(home) as memory:
            remember(memory, f"Rule {number}")
    elif number % 4 == 1:
        with open_memory(home) as memory:
            refresh(memory)
    else:
        signal = draft("signal.rule", {"quote": "x"}, at=clock.now(), kb=home.kb)
        spool.append_or_spool(home, [signal])


def test_all_succeed_every_time(user, tmp_path):
    user.run("remember", "Import everything before forking")
    fork = multiprocessing.get_context("fork")
    for attempt in range(20 if EVERY_PART else 5):
        home = user.home.at(state=tmp_path / f"state{attempt}", kb=tmp_path / f"kb{attempt}")
        barrier = fork.Barrier(16)
        starters = [fork.Process(target=start, args=(home, n, barrier)) for n in range(16)]
        for starter in starters:
            starter.start()
        for starter in starters:
            starter.join()
        assert [starter.exitcode for starter in starters] == [0] * 16
        with open_memory(home) as memory:
            assert len(list(memory.log.read("signal.rule"))) == 8
            assert len(memory.notes.in_place()) == 4
            assert verify(memory) == []
