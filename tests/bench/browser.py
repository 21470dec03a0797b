"""How the browser's answers slow down as the knowledge base grows, over real HTTP.

    python -m tests.bench.browser LEARNINGS [--notes 1500 15000] [--rounds 40] [--work DIR]

LEARNINGS is a folder with notes.jsonl and queries.jsonl. Sizes above the corpus repeat its notes
under other names. The servers take turns, so that a busy moment slows them alike.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path

import httpx

from tests.support.chromium import CHROMIUM, chromium
from tests.support.places import REFLECT

TARGET = 3
BOUND = ("page of the list", "page by score", "search")
OFFLINE = {"REFLECT_EMBED_MODEL": "none", "REFLECT_NO_JOBS": "1", "REFLECT_NO_DAEMON": "1"}
# The script's share of a frame while zooming; drawing depends on the machine's graphics.
ZOOM_STEP = """() => {
    const picture = document.querySelector(".graph svg"), started = performance.now();
    for (let step = 0; step < 60; step++) {
        picture.dispatchEvent(new WheelEvent("wheel", {deltaY: step % 2 ? 20 : -20}));
        picture.getBBox();
    }
    return (performance.now() - started) / 60;
}"""


def lines(path, key):
    with path.open() as file:
        return [json.loads(line)[key] for line in file]


@contextmanager
def serving(folder, notes, count):
    env, documents = {"HOME": str(folder)} | OFFLINE, folder / ".learnings" / "documents"
    if not documents.exists():
        documents.mkdir(parents=True)
        for number, text in enumerate(islice(cycle(notes), count)):
            (documents / f"note-{number}.md").write_text(text)
    subprocess.run([REFLECT, "reindex"], env=env, check=True, capture_output=True)
    argv = [REFLECT, "serve", "--port", "0"]
    with subprocess.Popen(argv, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stdout if "listening" in line).split()[-1]
            with httpx.Client(base_url=url, timeout=600) as client:
                yield client
        finally:
            server.terminate()


def requests(turn, query):
    page = {"limit": 50, "offset": turn % 20 * 50}
    return {
        "page of the list": ("memories", page | {"sort": "newest"}),
        "page by score": ("memories", page | {"sort": "score"}),
        "search": ("search", {"q": query}),
        "facets": ("facets", {}),
        "one note": (f"memories/note-{turn}", {}),
        "graph clusters": ("graph", {"limit": 200}),
        "graph neighbourhood": ("graph", {"limit": 200, "around": "e:git"}),
    }


def milliseconds(work, *args, **options):
    started = time.perf_counter()
    work(*args, **options).raise_for_status()
    return (time.perf_counter() - started) * 1000


def change_and_search(client, turn):
    body = {"value": ("low", "high")[turn % 2], "add_frontmatter": True}
    client.post(
        "/api/memories/note-0/confidence", json=body, headers={"X-Reflect": "1"}
    ).raise_for_status()
    return client.get("/api/search?q=git")


def measure(clients, queries):
    times = {}
    for turn, query in enumerate(queries):
        for name, (path, params) in requests(turn, query).items():
            for client, taken in zip(clients, times.setdefault(name, [[], []]), strict=True):
                taken.append(milliseconds(client.get, f"/api/{path}", params=params))
    times["a change, then a search"] = [
        [milliseconds(change_and_search, client, turn) for turn in range(3)] for client in clients
    ]
    return {name: list(map(statistics.median, pair)) for name, pair in times.items()}


def zoom_step(browser, client):
    page = browser.new_page()
    page.goto(f"{client.base_url}/#/graph")
    page.wait_for_selector(".node")
    return page.evaluate(ZOOM_STEP)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("learnings", type=Path)
    parser.add_argument("--notes", type=int, nargs=2, default=[1500, 15000])
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--work", type=Path, help="keep the knowledge bases here, for another run")
    args = parser.parse_args()
    notes = lines(args.learnings / "notes.jsonl", "markdown")
    with ExitStack() as stack:
        work = args.work or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        clients = [stack.enter_context(serving(work / str(n), notes, n)) for n in args.notes]
        medians = measure(clients, lines(args.learnings / "queries.jsonl", "query")[: args.rounds])
        if CHROMIUM:
            with chromium() as browser:
                medians["graph zoom step"] = [zoom_step(browser, client) for client in clients]
    print(f"{'median ms':26}{args.notes[0]:>9,}{args.notes[1]:>9,}    ratio")
    for name, (small, large) in medians.items():
        target = f"  target {TARGET}" if name in BOUND else ""
        print(f"{name:26}{small:9.1f}{large:9.1f}{large / small:9.2f}{target}")
    raise SystemExit(any(medians[name][1] > TARGET * medians[name][0] for name in BOUND))


if __name__ == "__main__":
    main()
