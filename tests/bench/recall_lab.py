"""Notes, prompts and knowledge bases of any size, for the benchmarks of recall's quality."""

import json
import os
import random
import sqlite3
import subprocess
import sys
from datetime import UTC, datetime
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from reflect.home import Home
from reflect.models.embedder import BUILT_IN, load_embedder
from reflect.notes.lesson import Lesson
from reflect.projections.catalog import Catalog
from reflect.projections.notes import Notes
from reflect.projections.search import Search
from reflect.recall.engine import Engine

DATA = Path(__file__).with_name("data")
NOW = datetime(2030, 1, 1, tzinfo=UTC)
INHERITED = ("PATH", "LANG", "LC_", "TMPDIR", "HF_", "SSL_", "REQUESTS_CA")


class Prompt(NamedTuple):
    text: str
    relevant: tuple[str, ...]  # file stems
    group: str  # `first` (the corpus's own), `second` (ours), or for rules `plain` or `oblique`


class Trial(NamedTuple):
    """Prompts put to one knowledge base."""

    name: str
    stems: list[str]
    prompts: list[Prompt]


class Remembering:
    """The model, asked once for each text."""

    name = BUILT_IN

    def __init__(self):
        self.one = cache(lambda text: load_embedder(self.name, fetch=True).embed([text]))

    def embed(self, texts):
        return self.one(*texts)


class Lab:
    """Indexes everything once, in `work`; each trial's knowledge base is a copy of some rows."""

    def __init__(self, learnings, work):
        self.notes = {row["id"]: row["markdown"] for row in read(learnings / "notes.jsonl")}
        sets = {"first": learnings / "queries.jsonl", "second": DATA / "prompts.jsonl"}
        self.prompts = [
            Prompt(row["query"], tuple(row["relevant"]), group)
            for group, path in sets.items()
            for row in read(path)
        ]
        self.rules, self.rule_prompts = _rules()
        self.bundles, self.bundle_prompts = _bundles(self.notes, self.prompts)
        self.home = index(work / "all", self.notes | self.rules | self.bundles, work)
        self.model = Remembering()
        self.engines = {"model": Engine(self.home, self.model), "keywords": Engine(self.home)}
        self._copies = count()

    def trials(self):
        chance = random.Random(0)
        idle = [prompt for prompt in self.prompts if not prompt.relevant]
        targets = sorted({prompt.relevant[0] for prompt in self.prompts if prompt.relevant})
        chance.shuffle(targets)
        yield Trial("all notes", [*self.notes], self.prompts)
        for start in range(0, len(targets) - 29, 30):
            kept = targets[start : start + 30]
            asked = [p for p in self.prompts if {*p.relevant} & {*kept} or chance.random() < 0.4]
            yield Trial("30 notes", kept, asked)
        for stem in targets:
            own = [prompt for prompt in self.prompts if stem in prompt.relevant]
            yield Trial("1 note", [stem], own + chance.sample(self.prompts, 3))
        for stem in self.rules:
            own = [prompt for prompt in self.rule_prompts if stem in prompt.relevant]
            yield Trial("1 rule", [stem], own + chance.sample(idle, 10))
        yield Trial("40 rules", [*self.rules], self.rule_prompts + idle)
        yield Trial("rules among all notes", [*self.notes, *self.rules], self.rule_prompts)
        yield Trial("long mixed notes", [*self.bundles], self.bundle_prompts + idle)

    def catalog(self, stems):
        db = sqlite3.connect(":memory:")
        db.executescript(Notes.schema + Search.schema)
        db.execute("ATTACH ? AS whole", [str(self.home.kb_views)])
        chosen = "SELECT * FROM whole.notes WHERE stem IN (SELECT value FROM json_each(?))"
        db.execute(f"INSERT INTO notes {chosen}", [json.dumps(stems)])
        kept = "IN (SELECT number FROM main.notes)"
        for table in ("search_notes", "passages"):
            db.execute(f"INSERT INTO {table} SELECT * FROM whole.{table} WHERE note {kept}")
        columns = "rowid, title, summary, opening, rest, details"
        text = f"SELECT {columns} FROM whole.search_text WHERE rowid {kept}"
        db.execute(f"INSERT INTO search_text ({columns}) {text}")
        db.execute(
            "CREATE TABLE checkpoints AS SELECT 'search' name, ? event", [next(self._copies)]
        )
        db.commit()
        db.execute("DETACH whole")
        return Catalog(db)


def index(folder, notes, work):
    """A scratch home that holds these notes. Every home in `work` shares one vector cache."""
    env = {name: value for name, value in os.environ.items() if name.startswith(INHERITED)} | {
        "HOME": str(work),
        "HF_HOME": os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface")),
        "GLOBAL_LEARNINGS_PATH": str(folder),
        "REFLECT_NO_JOBS": "1",
        "REFLECT_NO_DAEMON": "1",
    }
    home = Home(env)
    home.documents.mkdir(parents=True, exist_ok=True)
    for stem, text in notes.items():
        if not (path := home.documents / f"{stem}.md").exists():
            path.write_bytes(text.encode())
    reindex = [sys.executable, "-P", "-m", "reflect", "reindex"]
    subprocess.run(reindex, env=env, check=True, stdout=subprocess.DEVNULL)
    return home


def read(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _rules():
    notes, prompts = {}, []
    for number, line in enumerate((DATA / "rules.txt").read_text().splitlines()[1:]):
        rule, plain, oblique = line.split(" | ")
        notes[stem := f"rule{number}"] = Lesson(rule, rule, rule).as_note(NOW).decode()
        prompts += [Prompt(plain, (stem,), "plain"), Prompt(oblique, (stem,), "oblique")]
    return notes, prompts


def _bundles(notes, prompts):
    """Runs of 1 to 12 short notes under a title that says nothing, as a day's chat might be."""
    chance = random.Random(0)
    short = [stem for stem, text in notes.items() if not text.startswith("---")]
    chance.shuffle(short)
    bundles, homes = {}, {}
    while short:
        size, stem = chance.randint(1, 12), f"session{len(bundles)}"
        members, short = short[:size], short[size:]
        bundles[stem] = "\n\n".join(["# Session", *(notes[member] for member in members)])
        homes |= dict.fromkeys(members, stem)
    return bundles, [
        prompt._replace(relevant=relevant)
        for prompt in prompts
        if (relevant := tuple(homes[stem] for stem in prompt.relevant if stem in homes))
    ]
