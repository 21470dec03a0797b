"""Input at and far past each limit, with the process capped in memory and processor time."""

import json
import resource
from pathlib import Path

import pytest

from tests.support.forked import FULL_SIZE

MIB = 2**20
# Text that makes a careless tokeniser, parser or pattern do the same work over and over.
UNITS = ("a", "a ", "`", "- [", "key=", "Always ", "索")
UNITS = UNITS if FULL_SIZE else UNITS[:2]


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (400 * MIB, 400 * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.fixture
def run(user, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # its buffers grow with the machine's cores
    user.run("remember", "Use Decimal, never floats, for money")
    yield lambda *args, **options: user.spawn(*args, preexec_fn=capped, **options)
    assert user.search("Decimal money")[0].startswith("use-decimal")


@pytest.mark.parametrize("unit", UNITS)
def test_a_note_of_one_line_at_the_limit_is_stored(user, run, unit):
    line = unit * (MIB // len(unit.encode()))
    run("add", "-", stdin=line)
    assert line.encode() in [path.read_bytes() for path in user.home.documents.iterdir()]
    run("search", "--", unit * 5)


def test_a_note_far_past_the_limit_is_refused_unread(run):
    with Path("huge.md").open("wb") as file:
        file.truncate(4096 * MIB)
    assert "1 MiB" in run("add", "huge.md", code=1).stderr


@pytest.mark.parametrize(
    ("header", "limit"),
    [
        ("a: b\n" * 100_000, "64 KiB"),
        ("a: " + "[" * 60_000, "20 levels"),
        (
            "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(99)),
            "aliases",
        ),
    ],
    ids=["size", "depth", "aliases"],
)
def test_frontmatter_past_a_limit_is_refused_or_kept_as_text(user, run, header, limit):
    note = f"---\n{header}\n---\nzebra"
    assert limit in run("add", "-", stdin=note, code=1).stderr
    (user.home.documents / "found.md").write_text(note)
    assert limit in run("reindex").stderr
    assert user.search("zebra") == ["found"]


@pytest.mark.parametrize("unit", UNITS)
def test_a_payload_at_the_limit_has_its_head_and_tail_examined(user, run, unit):
    filler = unit * (31 * MIB // len(json.dumps(unit)[1:-1]))
    prompt = {"session_id": "s", "prompt": f"No, that is wrong.\n\n{filler}"}
    failure = {"tool_name": "Bash", "tool_input": {"command": "make"}, "error": filler}
    run("hook", "claude", "UserPromptSubmit", stdin=json.dumps(prompt))
    run("hook", "claude", "PostToolUseFailure", stdin=json.dumps({"session_id": "s"} | failure))
    kinds = {event["type"] for event in user.events()}
    assert {"signal.correction", "signal.tool_failure"} <= kinds
    assert "error.raised" not in kinds
    assert user.home.log.stat().st_size < MIB


def test_a_long_query_is_cut(run):
    words = " ".join(f"w{n}" for n in range(15_000))
    assert "Decimal" in run("search", f"Decimal money {words}").stdout


def test_a_transcript_line_of_any_length_is_stepped_over(user, run):
    path = user.write_transcript("Look")
    with path.open("ab") as file:
        file.truncate((1024 if FULL_SIZE else 450) * MIB)
        file.write(b"\n")
    user.write_transcript("Always greet the platypus.")
    assert "platypus" in run("drain", path, "--dry-run").stdout
