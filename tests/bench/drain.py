"""The time and peak memory of a whole `reflect drain` process, as a transcript grows.

    python tests/bench/drain.py [--megabytes 25 50 100 200]

The transcript is invented: tool calls with results of 1 to 200 KB, one result of 15 MB, a typed
message every 20 calls, and one correction at the very end. A script stands in for the model.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CORRECTION = "No, don't use floats for money. Always use Decimal."
MODEL = f"""#!{sys.executable}
import json, sys
notes = ["Use Decimal for money"] if {CORRECTION!r} in sys.stdin.read() else []
print(json.dumps({{"is_error": False, "structured_output": {{"notes": notes}}}}))
"""
OUTPUT = "    total = price * quantity  # a line of somebody's source code\n"
# A child's peak counts its parent's size at the fork, so a small process does the measuring.
MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def line(role, block):
    return json.dumps({"type": role, "message": {"role": role, "content": [block]}}) + "\n"


def write_transcript(path, megabytes):
    chance, calls = random.Random(0), 0
    with path.open("w") as file:
        while file.tell() < megabytes * 10**6:
            if calls % 20 == 0:
                file.write(line("user", {"type": "text", "text": f"Now look at part {calls}."}))
            size = 15 * 10**6 if calls == 5 else chance.choice([1, 2, 5, 20, 200]) * 1000
            call = {"type": "tool_use", "name": "Read", "input": {"file_path": f"part{calls}.py"}}
            result = {"type": "tool_result", "content": OUTPUT * (size // len(OUTPUT))}
            file.write(line("assistant", call) + line("user", result))
            calls += 1
        file.write(line("user", {"type": "text", "text": CORRECTION}))


def measure(folder, megabytes):
    write_transcript(transcript := folder / "session.jsonl", megabytes)
    (model := folder / "claude").write_text(MODEL)
    model.chmod(0o755)
    env = {"HOME": str(folder), "PATH": str(folder), "LANG": os.environ.get("LANG", "C.UTF-8")}
    env |= {"REFLECT_EMBED_MODEL": "none", "REFLECT_NO_DAEMON": "1", "REFLECT_NO_JOBS": "1"}
    drain = [sys.executable, "-P", "-m", "reflect", "drain", transcript]
    start = time.perf_counter()
    peak = int(subprocess.check_output([sys.executable, "-c", MEASURE, *drain], env=env))
    seconds = time.perf_counter() - start
    assert len(list(folder.glob(".learnings/documents/*.md"))) == 1, "the lesson was lost"
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 10**6


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--megabytes", type=int, nargs="+", default=[25, 50, 100, 200])
    print("transcript MB   seconds   ms per MB   peak MB (target: under 150)")
    for megabytes in parser.parse_args().megabytes:
        with tempfile.TemporaryDirectory() as folder:
            seconds, peak = measure(Path(folder), megabytes)
        print(f"{megabytes:13} {seconds:9.2f} {1000 * seconds / megabytes:11.1f} {peak:9.0f}")


if __name__ == "__main__":
    main()
