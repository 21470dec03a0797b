"""What a long history costs: the upgrade, `add`, replay and `errors count`.

    python tests/bench/ledgers.py [--metrics 60000] [--runs 9]

The default makes a metrics file of about 10 MiB. The floor is a Python process that commits one
SQLite row.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

REFLECT = Path(sys.executable).with_name("reflect")
FLOOR = """import json, sqlite3, sys
db = sqlite3.connect(sys.argv[1])
db.execute("pragma journal_mode=wal")
db.execute("pragma synchronous=normal")
db.execute("create table if not exists t(x)")
with db: db.execute("insert into t values (?)", [json.dumps({})])
"""


def run(home, *argv):
    """Processor seconds, which a busy machine distorts least, and peak megabytes."""
    env = {"HOME": str(home), "LANG": "C.UTF-8", "REFLECT_NO_JOBS": "1"}
    env |= {"REFLECT_EMBED_MODEL": "none", "REFLECT_NO_DAEMON": "1"}
    child = subprocess.Popen(argv, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{argv[1:]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def ratio(runs, action, base):
    pairs = [(action(number), base(number)) for number in range(runs)]
    return statistics.median(a for a, _ in pairs) / statistics.median(b for _, b in pairs)


def write_metrics(path, count):
    path.parent.mkdir(parents=True)
    with path.open("w") as file:
        for number in range(count):
            record = {"ts": "2026-06-27T09:00:00.125000+00:00", "op": "recall", "harness": "claude"}
            record |= {"query": f"why does step {number} fail", "hits": 2, "latency_ms": 100}
            file.write(json.dumps(record | {"tags": ["build"]}) + "\n")


def add_after_a_search(home, number):
    """The search leaves a line for `add` to publish."""
    run(home, REFLECT, "search", "pnpm")
    (home / "note.md").write_text(f"# Note {number}\n\nUse pnpm.\n")
    return run(home, REFLECT, "add", home / "note.md")[0]


def main(args, long, short):
    write_metrics(long / ".learnings" / "metrics.jsonl", args.metrics)
    write_metrics(short / ".learnings" / "metrics.jsonl", 1)
    for command in (["upgrade"], ["replay", "metrics"], ["metrics", "stats"]):
        (took, megabytes), (start_up, _) = (run(home, REFLECT, *command) for home in (long, short))
        rate = args.metrics / (took - start_up)
        print(f"{' '.join(command):<16}{rate:>9,.0f} records a second, {megabytes:.0f} MB")
    slower = ratio(
        args.runs, lambda n: add_after_a_search(long, n), lambda n: add_after_a_search(short, n)
    )
    print(f"{'add':<16}{slower:>8.2f}x the same with no history")
    run(long, REFLECT, "errors", "append", "--source", "s", "--kind", "k", "--message", "m")
    slower = ratio(
        3 * args.runs,
        lambda _: run(long, REFLECT, "errors", "count")[0],
        lambda _: run(long, sys.executable, "-c", FLOOR, long / "floor.db")[0],
    )
    print(f"{'errors count':<16}{slower:>8.2f}x the floor (at most 2)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--metrics", type=int, default=60_000)
    parser.add_argument("--runs", type=int, default=9)
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args(), Path(folder, "long"), Path(folder, "short"))
