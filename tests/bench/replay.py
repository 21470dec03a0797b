"""Replay speed and memory, on logs of signal and metric events: `replay.py [EVENTS...]`."""

import os
import subprocess
import sys
import time
from datetime import timedelta
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from reflect import clock
from reflect.events.log import Log
from reflect.events.types.recalls import Recalled, RecallServed, SearchRan
from reflect.events.types.signals import CorrectionSignal
from reflect.home import Home

SAMPLES = (
    CorrectionSignal(harness="claude", quote="No, use Decimal for money.", cue="no"),
    RecallServed(moment="prompt", harness="claude", latency_ms=21.5),
    RecallServed(
        moment="prompt",
        query="Add a discount to the money calculation",
        notes=[Recalled(key="0" * 16, id="use-decimal", score=3.2)],
    ),
    SearchRan(query="rounding", notes=["0" * 16], latency_ms=48.0),
)


def measure(count):
    with TemporaryDirectory() as folder:
        home = Home({"HOME": folder, "REFLECT_EMBED_MODEL": "none", "REFLECT_NO_JOBS": "1"})
        start = clock.now() - timedelta(seconds=count)
        drafts = (
            SAMPLES[n % 4].draft(at=start + timedelta(seconds=n), kb=home.kb, session=f"s{n // 50}")
            for n in range(count)
        )
        with Log.open(home.log) as log:
            while batch := list(islice(drafts, 10_000)):
                log.append(batch)
        began = time.perf_counter()
        argv = [Path(sys.executable).with_name("reflect"), "replay"]
        child = subprocess.Popen(
            argv, env=home.env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(child.stderr.read().decode())
        return time.perf_counter() - began, usage.ru_maxrss / 1024


if __name__ == "__main__":
    print("| Events | Seconds | Events a second | Peak MB |\n|---:|---:|---:|---:|")
    for count in map(int, sys.argv[1:] or (100_000, 1_000_000)):
        seconds, megabytes = measure(count)
        print(f"| {count:,} | {seconds:.1f} | {count / seconds:,.0f} | {megabytes:.0f} |")
