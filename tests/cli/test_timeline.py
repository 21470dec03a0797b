import json
import re
from datetime import timedelta

import pytest

from reflect import clock
from tests.support.places import FIXTURES
from tests.support.user import git, make_repository

ROWS = ["REC", "MEM", "ING", "DRN", "TOK", "ERR", "COM", "AGT"]


def ago(minutes):
    return clock.stamp(clock.now() - timedelta(minutes=minutes))


def reply(id, minutes, model="opus", content=(), **usage):
    message = {"id": id, "model": model, "content": list(content), "usage": usage}
    return json.dumps({"type": "assistant", "timestamp": ago(minutes), "message": message}) + "\n"


@pytest.fixture
def transcript(user, repository):
    folder = user.folder / ".claude" / "projects" / re.sub(r"[/.]", "-", str(repository))
    (folder / "memory").mkdir(parents=True)
    return folder / "session.jsonl"


def listed(user, row):
    return [mark["text"] for mark in user.json("timeline", "--explain", row)["rows"][row.upper()]]


def cells(user, transcript):
    given = json.dumps({"transcript_path": str(transcript)})
    return json.loads(user.spawn("statusline", "--format", "json", stdin=given).stdout)


def test_every_row_shows_what_happened(user, repository, transcript, tmp_path):
    user.run("remember", "Use Decimal for money")
    user.search("money")
    (transcript.parent / "memory" / "MEMORY.md").write_text("x")
    entries = (("old", ago(500)), ("b", ago(7)))
    ingested = "".join(f"- file: /a/{name}.md\n  ingested_at: '{at}'\n" for name, at in entries)
    (user.home.kb / ".memory-ingest-log.yaml").write_text(ingested)
    user.run("drain", "--writer", "local", user.write_transcript("Always use pnpm."))
    agent = {"type": "tool_use", "id": "a", "name": "Agent", "input": {"description": "Find uses"}}
    transcript.write_text(reply("one", 12, content=[agent], input_tokens=10, output_tokens=2))
    user.run("errors", "append", "--source", "drain", "--kind", "late", "--message", "Too slow")
    git(tmp_path, "init", "--bare", "remote")
    git(repository, "remote", "set-url", "origin", tmp_path / "remote")
    git(repository, "push", "origin", "main")

    assert listed(user, "rec") == ["money (1 hit)"]
    assert listed(user, "MEM") == ["memory/MEMORY.md"]
    assert listed(user, "ING") == ["/a/b.md"]
    assert len(listed(user, "DRN")) == 1
    assert "Too slow" in listed(user, "ERR")[0]
    assert [text[8:] for text in listed(user, "COM")] == [
        "commit (initial): Start",
        "push to origin/main",
    ]
    assert listed(user, "AGT") == ["Find uses"]
    report = user.run("timeline", "--explain", "ALL").stdout
    assert re.findall(r"(?m)^([A-Z]{3})  ", report) == ROWS and "none" not in report

    drawn = user.spawn("statusline", env=user.home.env | {"NO_COLOR": "1"}).stdout
    assert re.findall(r"([A-Z]{3}) (?!·{24})[·▁-█]{24}", drawn) == ROWS
    assert len(drawn.splitlines()) == 4 and "⚠ 1 reflect error" in drawn
    user.run("errors", "ack")
    assert "⚠" not in user.spawn("statusline").stdout


def test_tokens_count_once_for_each_reply_and_thrash_is_explained(user, transcript):
    usage = {"input_tokens": 100, "cache_read_input_tokens": 1000, "output_tokens": 10}
    split = {"ephemeral_5m_input_tokens": 4000, "ephemeral_1h_input_tokens": 2000}
    thrash = usage | {"cache_creation_input_tokens": 6000, "cache_creation": split}
    lines = [reply("old", 200, **usage), *[reply("a", 31, **usage)] * 2]
    transcript.write_text("".join([*lines, reply("b", 12, "haiku", **thrash)]))
    report = user.run("timeline", "--explain", "TOK").stdout
    assert len(re.findall(r"(?m)^\d\d:\d\d:\d\d  input 100", report)) == 2
    assert report.count("cache thrash: model switch") == 1 and "total: 9,500" in report


def test_the_status_line_follows_a_growing_transcript(user, transcript):
    past = reply("past", 300, input_tokens=1) * 8000
    second = reply("b", 2, input_tokens=7)
    transcript.write_text(past + reply("a", 62, input_tokens=5) + second[:40])
    assert cells(user, transcript)["rows"]["TOK"] == [0] * 11 + [5] + [0] * 12
    with transcript.open("a") as file:
        file.write(second[40:] + second)
    assert cells(user, transcript)["rows"]["TOK"] == [0] * 11 + [5] + [0] * 11 + [7]


def test_copilot_names_its_transcript_by_folder(user, tmp_path):
    text = (FIXTURES / "harness" / "copilot" / "transcript.jsonl").read_text()
    (tmp_path / "events.jsonl").write_text(re.sub(r"2026-12-25T[\d:.]+Z", ago(1), text))
    rows = cells(user, tmp_path)["rows"]
    assert rows["AGT"][-1] == 1 and rows["TOK"][-1] > 0


@pytest.mark.parametrize("client", ["claude", "copilot", None])
def test_the_status_line_is_drawn_whatever_is_broken(user, client):
    given = (FIXTURES / "harness" / client / "statusline.json").read_text() if client else "[{"
    user.run("off")
    user.home.log.write_bytes(b"not a database" * 100)
    done = user.spawn("statusline", stdin=given)
    assert (len(done.stdout.splitlines()), done.stderr) == (4, "")
    assert "reflect is off" in done.stdout


def test_the_timeline_needs_a_known_row(user):
    assert len(user.run("timeline").stdout.splitlines()) == 2
    assert "none" in user.run("timeline", "--explain", "TOK").stdout
    user.run("timeline", "--explain", "XYZ", code=2)


def test_the_status_line_can_be_hidden(user, monkeypatch):
    monkeypatch.setenv("REFLECT_TIMELINE_DISABLE", "1")
    assert user.spawn("statusline").stdout == ""


def test_a_project_with_accents_in_its_path_finds_its_sessions(user, tmp_path, monkeypatch):
    monkeypatch.chdir(project := make_repository(tmp_path / "mon café"))
    name = re.sub("[^A-Za-z0-9]", "-", str(project))
    (folder := user.folder / ".claude" / "projects" / name).mkdir(parents=True)
    (folder / "session.jsonl").write_text(reply("one", 1, input_tokens=10))
    assert len(listed(user, "TOK")) == 1


def test_a_damaged_reflog_line_costs_only_itself(user, repository):
    with (repository / ".git" / "logs" / "HEAD").open("a") as reflog:
        reflog.write("cut short\tcommit: Lost\n")
    assert len(listed(user, "COM")) == 1


def test_the_badge_shows_that_the_settings_are_broken(user):
    user.home.state.mkdir()
    (user.home.state / "reflect.toml").write_text("[broken")
    user.prompt("Hello")
    assert "⚠ 1 reflect error" in user.spawn("statusline").stdout
