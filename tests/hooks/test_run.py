"""Whatever happens, the hook exits 0 and prints nothing that the client would trip on."""

import json
import resource
import subprocess
import sys

import pytest

from reflect.events.envelope import Event
from reflect.events.payload import payload_of
from tests.support.places import FIXTURES, REFLECT

RULE = "No, don't use floats for money. Always use Decimal."
PAYLOAD = json.dumps({"session_id": "s", "prompt": RULE})


def fire(user, *args, stdin=PAYLOAD, **options):
    done = user.spawn("hook", *(args or ("claude", "UserPromptSubmit")), stdin=stdin, **options)
    assert done.stderr == ""
    return done.stdout


@pytest.mark.parametrize(
    "stdin", ["{", "[]", "[" * 100_000, " " * (32 * 2**20 + 1)], ids=["cut", "list", "deep", "huge"]
)
def test_a_bad_payload_is_recorded(user, stdin):
    assert fire(user, stdin=stdin) == ""
    assert [event["data"]["source"] for event in user.events()] == ["hook"]


@pytest.mark.parametrize(
    "args", [["--nonsense"], ["vim", "Stop"], ["claude", "Unheard"], ["claude", "Stop", "--x"]]
)
def test_a_bad_command_line_is_not_a_usage_error(user, args):
    assert fire(user, *args) == ""


@pytest.mark.parametrize("stdin", ["", '{"prompt": 1, "cwd": [], "session_id": {}}'])
def test_a_payload_with_nothing_usable_stores_nothing(user, stdin):
    assert fire(user, stdin=stdin) == ""
    assert user.events() == []


def test_a_corrupt_log_costs_neither_the_recall_nor_the_signal(user):
    user.run("remember", "Use Decimal, never floats, for money")
    user.home.log.write_bytes(b"not a database" * 100)
    assert "Decimal" in fire(user)
    assert "signal.rule" in "".join(path.read_text() for path in user.home.spool.iterdir())


@pytest.mark.parametrize("broken", [".reflect/reflect.toml", "../work/.reflect.toml"])
def test_broken_settings_are_reported_as_an_error_event(user, broken):
    (user.folder / broken).parent.mkdir(exist_ok=True)
    (user.folder / broken).write_text("[oops")
    user.prompt(RULE)
    (user.folder / broken).unlink()
    assert "not valid TOML" in user.events("error.raised")[0]["data"]["message"]


def test_a_disk_that_takes_no_writes(user):
    assert fire(user, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))) == ""


def test_input_that_never_ends_is_given_up_on(user, monkeypatch):
    monkeypatch.setenv("REFLECT_RECALL_TIMEOUT", "0.1")
    with subprocess.Popen([REFLECT, "hook", "claude", "Stop"], stdin=subprocess.PIPE) as hook:
        assert hook.wait(60) == 0
    assert "gave up" in user.events("error.raised")[0]["data"]["message"]


def test_no_heavy_library_is_imported(user):
    argv = [sys.executable, "-X", "importtime", REFLECT, "hook", "claude", "UserPromptSubmit"]
    for _ in ("on first start", "with a note to inject"):
        done = subprocess.run(argv, input=PAYLOAD, capture_output=True, text=True)
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert "sqlite3" in imported
        assert not imported & {"click", "rich", "pydantic", "sqlite_utils", "numpy", "yaml"}
        user.run("remember", "Use Decimal, never floats, for money")
    assert "Decimal" in done.stdout


def test_what_hooks_append_fits_its_type_exactly(user):
    user.run("remember", "Use Decimal, never floats, for money")
    samples = FIXTURES / "harness" / "claude" / "hooks"
    for name in ("UserPromptSubmit.correction", "PostToolUseFailure.Bash.fail", "Stop"):
        fire(user, "claude", name.partition(".")[0], stdin=(samples / f"{name}.json").read_text())
    fire(user, stdin="{")
    events = [Event(**event) for event in user.events()]
    assert {"signal.rule", "recall.served", "transcript.queued", "error.raised"} <= {
        event.type for event in events
    }
    for event in events:
        assert event.data.keys() <= payload_of(event).model_dump().keys()
