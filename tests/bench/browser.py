"""How long each of the browser's views waits for its data, over real HTTP, against the floor.

    python -m tests.bench.browser LEARNINGS [--notes 15000] [--rounds 15] [--reflect PATH]

LEARNINGS is a folder with notes.jsonl and queries.jsonl. Sizes above the corpus repeat its notes
under other names. Among them are one project's 500 rules, of which half are guards. The floor is
that of `speed.py`, and takes turns with the requests.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path

from reflect.events.types.recalls import Recalled, RecallServed
from reflect.events.types.rules import GuardStopped
from reflect.home import Home
from reflect.notes.frontmatter import compose
from reflect.workers.open import open_memory
from tests.bench.speed import FLOOR, TOOLS
from tests.support.places import REFLECT
from tests.support.serving import Api

TARGET = 4
PROJECT = "example.com/acme/shop"
RULES = 500
HELD = 50  # notes that wait for review
SESSIONS = 500  # over twelve weeks, each with a brief, eight reminders and a stop
OFFLINE = {"REFLECT_EMBED_MODEL": "none", "REFLECT_NO_JOBS": "1", "REFLECT_NO_DAEMON": "1"}


def lines(path, key):
    with path.open() as file:
        return [json.loads(line)[key] for line in file]


def rule(number):
    tool = TOOLS[number % len(TOOLS)]
    text, when = (
        (f"Never run `{tool} step{number}`.", {"forbids": [f"{tool} step{number}"]}),
        (f"Always give module {number} a short docstring.", {"applies": "always"}),
        (f"Never edit `built/part{number}/`.", {"protects": [f"built/part{number}/"]}),
        (f"Always log in UTC in service {number}.", {"applies": "always"}),
    )[number % 4]
    fields = {"key_insight": text, "project": PROJECT, "scope": "project", "writer": "local"}
    return compose(fields | when, text)


def write_notes(documents, notes, count):
    documents.mkdir(parents=True)
    for number, text in enumerate(islice(cycle(notes), count - RULES - HELD)):
        (documents / f"note-{number}.md").write_text(text)
    for number in range(RULES):
        (documents / f"rule-{number}.md").write_bytes(rule(number))
    for number in range(HELD):
        (documents / f"held-{number}.md").write_bytes(compose({"quarantine": True}, f"# {number}"))


@contextmanager
def serving(reflect, folder, notes, count):
    env, documents = {"HOME": str(folder)} | OFFLINE, folder / ".learnings" / "documents"
    if not documents.exists():
        write_notes(documents, notes, count)
    subprocess.run([reflect, "reindex"], env=env, check=True, capture_output=True)
    add_sessions(Home(env))
    argv = [reflect, "serve", "--port", "0"]
    with subprocess.Popen(argv, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stdout if "listening" in line).split()[-1]
            with Api(url) as client:
                yield client
        finally:
            server.terminate()


def add_sessions(home):
    with open_memory(home) as memory:
        if memory.log.last(RecallServed.TYPE):
            return
        found = memory.notes.where("stem GLOB 'rule-*' LIMIT 60")
        rules = [Recalled(key=note.key, id=note.id, score=1) for note in found]
        steps = [
            RecallServed(moment="session_start", harness="claude", notes=rules),
            *[RecallServed(moment="prompt", harness="claude", query="Fix it", notes=rules[:3])] * 8,
            GuardStopped(harness="claude", broke=True, call="make step0", notes=rules[:1]),
        ]
        for number in range(SESSIONS):
            at = memory.clock() - timedelta(hours=4 * (SESSIONS - number))
            where = {"kb": home.kb, "project": PROJECT, "session": f"s{number}"}
            memory.commit([step.draft(at=at, **where) for step in steps])


def views(api, turn, query):
    """The requests of each view, one after another."""
    return {
        "Project": lambda: (
            api.read("project", name=api.read("projects")["current"]),
            api.read("review", limit=3),
        ),
        "Notes": lambda: (api.read("memories", sort="newest", limit=50), api.read("facets")),
        "A search": lambda: (api.read("search", q=query, limit=50), api.read("facets", q=query)),
        "One note": lambda: (api.read(f"memories/note-{turn}"), api.read("projects")),
        "Superseded": lambda: api.read("chains", limit=50),
        "Graph": lambda: api.read("graph", limit=200),
        "Queued": lambda: api.read("compress-queue/pending"),
        "Archived": lambda: api.read("archived", all=1, limit=50),
        "Review": lambda: api.read("review", limit=50),
        "Weeks": lambda: api.read("weeks"),
        "Sessions": lambda: api.read("sessions", limit=50),
        "One session": lambda: api.read("session", id=f"s{turn}"),
        "Activity": lambda: api.read("activity", limit=100),
        "Try it": lambda: api.do(
            "recall", prompt=query, project=api.read("projects")["current"], briefed=True
        ),
    }


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def measure(api, queries, python, scratch):
    """Each view's ratios to the floor: when it is opened again, and first after a change."""
    argv, times = [python, "-c", FLOOR, scratch], defaultdict(lambda: ([], []))
    floors, project = [], api.read("project", name=api.read("projects")["current"])
    print(
        f"The brief has {len(project['included'])} rules and leaves out "
        f"{project['left_out_count']}; there are {project['guard_count']} guards."
    )
    for turn, query in enumerate(queries):
        api.do("memories/note-0/confidence", value=("low", "high")[turn % 2], add_frontmatter=True)
        api.read("pulse")
        for name, view in views(api, turn, query).items():
            for taken in reversed(times[name]):
                taken.append(seconds(view))
            floors.append(seconds(lambda: subprocess.run(argv, input=b"{}", check=True)))
    floor = statistics.median(floors)
    print(f"The floor is {floor * 1000:.0f} ms.")
    return {name: [statistics.median(one) / floor for one in pair] for name, pair in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("learnings", type=Path)
    parser.add_argument("--notes", type=int, default=15000)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--work", type=Path, help="keep the knowledge base here, for another run")
    parser.add_argument(
        "--reflect", type=Path, default=REFLECT, help="an editable install slows the floor too"
    )
    args = parser.parse_args()
    if args.notes < RULES + HELD + args.rounds:
        parser.error(f"--notes must be at least {RULES + HELD + args.rounds}")
    reflect = args.reflect.absolute()
    notes = lines(args.learnings / "notes.jsonl", "markdown")
    queries = lines(args.learnings / "queries.jsonl", "query")[: args.rounds]
    with ExitStack() as stack:
        work = args.work or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        api = stack.enter_context(serving(reflect, work / str(args.notes), notes, args.notes))
        ratios = measure(api, queries, reflect.with_name("python"), work / "floor.db")
    print(f"{f'times the floor (target {TARGET})':28}{'again':>8}{'after a change':>16}")
    for name, (again, changed) in ratios.items():
        print(f"{name:28}{again:8.2f}{changed:16.2f}")
    raise SystemExit(max(max(pair) for pair in ratios.values()) > TARGET)


if __name__ == "__main__":
    main()
