"""Whatever a parser is given, it refuses in words, or gives an answer that keeps its contract."""

import json
from datetime import date, timedelta
from io import BytesIO
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reflect import checkout, clock, process, project, secrets, text
from reflect.errors import ReflectError
from reflect.harnesses import NAMES, harness, long_lines, transcripts, transcripts_of
from reflect.harnesses.neutral import Reply
from reflect.harnesses.settings_json import settings_in
from reflect.home import Home
from reflect.notes import checks, comparison, frontmatter, globs, passages, sidecar, terms
from reflect.notes.applies import infer
from reflect.notes.note import read_note
from reflect.notes.units import units_of
from reflect.projections.compress_queue import parse_queue
from reflect.recall import failures
from reflect.recall.periods import period_in
from reflect.settings.lookup import read_toml
from reflect.shell.parsing import read_paths
from reflect.signals.cues import find_teachings
from reflect.signals.permissions import find_decision
from reflect.signals.runners import find_outcome
from reflect.web.markup import to_html
from reflect.workers.archives import portable
from reflect.workers.erasure.spelling import Phrases
from reflect.workers.importing.fleet.entries import read_entries
from reflect.workers.importing.ingest import consolidation
from reflect.workers.install.settings_file import SettingsFile
from reflect.workers.issues.privacy import sanitise, without_suspects
from reflect.workers.outside.model.clients import CLIENTS
from reflect.workers.team import validation
from reflect.workers.upgrade import state_files
from reflect.workers.upgrade.readers import READERS
from tests.support.forked import FULL_SIZE
from tests.support.places import FIXTURES

fuzzing = settings(max_examples=1000 if FULL_SIZE else 60)

PIECES = (
    "---\n", "\n", "\r\n", " ", "  ", "- ", ": ", "title", "tags", "entities", "groups", "created",
    "forget_after", "confidence", "[", "]", "{", "}", ",", "'", '"', "`", "```", "&a ", "*a",
    "!!int ", "!!set ", "<<", "? ", "#", "# ", "\\", "\\ud800", "\0", "*", "**", "/", ".", "=",
    "9" * 30, "2026", "-02-30", "0001-01-01T00:00+23:59", "last ", "days ago", "in June", "always ",
    "never ", "use ", "no, ", "failed", "passed", "1 ", "<private>", "token=", "索引", "İ",
)  # fmt: skip
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)
saved = st.binary() | st.builds(
    lambda body, fenced, codec: (f"---\n{body}\n---\n{body}" if fenced else body).encode(
        codec, "replace"
    ),
    texts,
    st.booleans(),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "latin-1"]),
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)


def whole_note(data):
    note = read_note(data, "stem")
    found = (note.key_insight, note.weight, note.created, note.only_in, note.retired, note.tags)
    return found, passages.passages(note), sidecar.guess(note).dump("", ""), checks.complaints(data)


def is_binary(data):
    """Then it has no encoding, and the guess at one may change with any edit."""
    return any(character < "\t" for character in text.decode(data))


def is_titled(note):
    return note.title == "索引" or note.problem


TEXT_PARSERS = {
    "time": clock.parse_time,
    "when": lambda given: clock.parse_when(given, clock.now()),
    "period": lambda given: period_in(given, date(2026, 3, 31)),
    "remote": checkout.normalise_remote,
    "mask": lambda given: secrets.mask(given, 20),
    "terms": terms.terms,
    "teachings": lambda given: find_teachings(given, after_failure=True),
    "decision": find_decision,
    "test summary": find_outcome,
    "stance": lambda given: comparison.compare(given, given[::2]),
    "glob": lambda given: [globs.matches(one, "a/b.py") for one in globs.alternatives(given)],
    "units": lambda given: list(units_of(given)),
    "sanitiser": lambda given: without_suspects(sanitise(f"jo@example.com {given}", {})),
    "shell line": lambda given: read_paths(f"cat {given}"),
    "rule": lambda given: infer(f"Never run {given}"),
    "failure": lambda given: failures.codes(failures.error_in(given)),
    "markdown": lambda given: to_html(given, lambda _: None),
    "erased text": lambda given: Phrases({f"{given[:9]}key": "x"}).redact(f"{given}key"),
}
BYTE_PARSERS = {
    "decode": text.decode,
    "note": whole_note,
    "set fields": lambda data: frontmatter.set_fields(data, {"title": "索引", "tags": None}),
    "sidecar": sidecar.read_sidecar,
    "compress queue": parse_queue,
    "shared note": lambda data: validation.faults("note.md", data, Path.cwd()),
}
SETTINGS_FILES = ("settings.json", "config.toml", "config.yaml")
FILE_PARSERS = {
    "reflect.toml": read_toml,
    "corrections.md": lambda path: list(read_entries(path.parent, ["corrections"])),
    "patterns.jsonl": lambda path: list(read_entries(path.parent, ["patterns"])),
    "MEMORY.md": lambda path: consolidation.merge(Path.cwd(), [path.parent]),
    "transcript.jsonl": lambda path: list(transcripts.read_turns(path)),
    ".git": lambda path: project.find_project(Home({"HOME": str(path.parent)}), path.parent),
    "config.json": settings_in,
    **dict.fromkeys(SETTINGS_FILES, SettingsFile),
}


# What must hold of each answer, given the input.
CONTRACTS = {
    "time": lambda _, at: at is None or clock.parse_time(clock.stamp(at)) == at,
    "when": lambda _, at: at.utcoffset() == timedelta(),
    "period": lambda _, period: period is None or period.start <= period.end,
    "remote": lambda _, name: name.startswith(("/", ".")) or "@" not in name.partition("/")[0],
    "decision": lambda given, found: found is None or found.cue.lower() in given.lower(),
    "test summary": lambda _, found: found is None or found.failed + found.passed > 0,
    "glob": lambda given, fits: not any(fits) or bool(set(given) & set("ab*?[")),
    "sanitiser": lambda _, clean: not any(word in clean for word in ("jo@", "<private>", "\0")),
    "shell line": lambda _, paths: all(paths) and len(set(paths)) == len(paths),
    "failure": lambda given, codes: all(code[:2] in given.lower() for code in codes),
    "note": lambda _, read: 0 <= read[0][1] <= 1 and all(map(str.strip, read[1])),
    "shared note": lambda given, faults: bool(faults) or "title" in text.decode(given),
    "reflect.toml": lambda _, keys: all(key == key.lower() and "-" not in key for key in keys),
    "transcript.jsonl": lambda path, turns: all(turn.end <= path.stat().st_size for turn in turns),
    ".git": lambda path, found: found.checkout == path.parent,
    "config.json": lambda _, found: isinstance(found, dict),
    **dict.fromkeys(SETTINGS_FILES, lambda _, file: file.change() is None),
    "mask": lambda _, masked: len(masked) <= 20,
    "terms": lambda _, found: len(set(found)) == len(found) and all(found),
    "teachings": lambda _, found: all(teaching.statement.strip() for teaching in found),
    "stance": lambda _, verdict: verdict in get_args(comparison.Verdict),
    "units": lambda _, units: all(any(map(str.isalnum, unit.text)) for unit in units),
    "rule": lambda _, rule: rule.applies == "when" or not (rule.forbids or rule.protects),
    "markdown": lambda _, html: "<private>" not in html,
    "erased text": lambda given, left: f"{given[:9]}key" not in left or not given[:9].isalnum(),
    "decode": lambda _, decoded: "\r" not in decoded and decoded == text.well_formed(decoded),
    "set fields": lambda given, data: is_binary(given) or is_titled(read_note(data)),
    "compress queue": lambda _, queue: all("ids" in group for group in queue["groups"]),
    "sidecar": lambda _, found: sidecar.read_sidecar(found.dump("", "")) == found,
}


def check(parser, name, given):
    try:
        answer = parser(given)
    except ReflectError as refusal:
        assert name not in ("decode", "note"), "any bytes are a note"
        assert " " in str(refusal)
    else:
        assert name not in CONTRACTS or CONTRACTS[name](given, answer), answer


@pytest.mark.parametrize("name", TEXT_PARSERS)
@fuzzing
@given(given_text=texts)
def test_text(name, given_text):
    check(TEXT_PARSERS[name], name, given_text)


@pytest.mark.parametrize("name", BYTE_PARSERS)
@fuzzing
@given(data=saved)
def test_bytes(name, data):
    check(BYTE_PARSERS[name], name, data)


@pytest.mark.parametrize("name", FILE_PARSERS)
@fuzzing
@given(data=saved)
def test_files(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    check(FILE_PARSERS[name], name, tmp_path / name)
    assert (tmp_path / name).read_bytes() == data


@fuzzing
@given(data=saved)
def test_an_archive(memory, tmp_path, data):
    (tmp_path / "archive").write_bytes(data)
    with pytest.raises(ReflectError):
        portable.import_archive(memory, tmp_path / "archive")


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=300 if FULL_SIZE else 20)
@given(data=st.data())
def test_a_state_file_of_the_old_release(memory, tmp_path, name, data):
    """It is imported or set aside, and no projection is left with an event that it cannot use."""
    real = sorted((FIXTURES / "legacy-home").rglob(name))
    if real and name.endswith((".json", ".jsonl")) and data.draw(st.booleans()):
        whole = real[0].read_text()
        first = json.loads(whole if name.endswith(".json") else whole.partition("\n")[0])
        content = f"{json.dumps(mutated(first, data))}\n".encode()
    else:
        content = data.draw(saved)
    (tmp_path / name).write_bytes(content)
    state_files.take_in(memory, tmp_path / name)
    memory.publish()
    assert memory.state_views.parked() == memory.kb_views.parked() == []


@fuzzing
@given(pieces=st.lists(st.sampled_from(['"', "\\", "é", "\n", "a" * 5]), max_size=40))
def test_a_line_too_long_to_hold_is_still_json(monkeypatch, pieces):
    monkeypatch.setattr(long_lines, "_PIECE", 32)
    monkeypatch.setattr(long_lines, "MOST_BYTES", 400)
    line = json.dumps({"first": 1, "text": "".join(pieces) * 20, "last": 2})
    file = BytesIO(f"{line}\nnext".encode())
    record = json.loads(long_lines.next_line(file))
    assert (record["first"], record["last"], file.read()) == (1, 2, b"next")


def records_in(*globs):
    paths = [path for glob in globs for path in sorted((FIXTURES / "harness").glob(glob))]
    whole = [json.loads(path.read_text()) for path in paths if path.suffix == ".json"]
    lines = [path.read_text().splitlines() for path in paths if path.suffix == ".jsonl"]
    return whole + [json.loads(line) for file in lines for line in file if line.startswith("{")]


def mutated(value, data):
    """A real record in which one field, at any depth, has become anything else."""
    if isinstance(value, dict) and value and data.draw(st.integers(0, 5)):
        key = data.draw(st.sampled_from(sorted(value)))
        return value | {key: mutated(value[key], data)}
    if isinstance(value, list) and value and data.draw(st.integers(0, 5)):
        return [mutated(value[0], data), *value[1:]]
    return data.draw(values)


def damaged(records, data):
    record = records[data.draw(st.integers(0, len(records) - 1))]
    return changed if isinstance(changed := mutated(record, data), dict) else {}


PAYLOADS = {name: records_in(f"{name}/hooks*/*") or records_in("claude/hooks/*") for name in NAMES}
TRANSCRIPTS = {name: records_in(f"{name}/transcript*") for name in NAMES}
RESULTS = {name: records_in(f"{name}/headless/*") or records_in("*/headless/*") for name in CLIENTS}


@pytest.mark.parametrize("name", NAMES)
@fuzzing
@given(data=st.data())
def test_a_clients_payloads_and_transcripts(name, data):
    client, payload = harness(name), damaged(PAYLOADS[name], data)
    for event in client.EVENTS:
        if moment := client.read_payload(event, payload):
            assert isinstance(moment.prompt, str)
            reply = client.write_reply(moment, Reply("a rule", "b"))
            assert ("a rule" in json.dumps(json.loads(reply or "{}"))) == moment.injects
    line = damaged(TRANSCRIPTS[name] or PAYLOADS[name], data)
    assert all(isinstance(turn.text, str) for turn in transcripts_of(name).read_turns([(line, 1)]))


@pytest.mark.parametrize("writer", CLIENTS)
@fuzzing
@given(data=st.data())
def test_a_writers_output(writer, data):
    printed = json.dumps(damaged(RESULTS[writer], data))
    reply = CLIENTS[writer].read(process.Finished(data.draw(st.integers(0, 1)), printed, ""))
    assert (reply.data is None) == bool(reply.kind)
    assert all(0 <= used < float("inf") for used in reply.usage.values())
