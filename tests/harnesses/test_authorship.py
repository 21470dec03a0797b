"""Whose words they are, asked of live hooks and of saved transcripts alike."""

import json
import shutil
import subprocess
import sys

import pytest

from reflect.harnesses import read_moment
from reflect.harnesses.transcripts import read_turns, turns_while_on
from tests.support.places import FIXTURES, REFLECT
from tests.support.sessions import Session, kinds, live_lessons, notes

RULE = "Always use Decimal for money."
QUESTION = "How is money held?"
OPTIONS = [{"label": "Always use floats"}, {"label": "Cents"}]


@pytest.fixture
def session(user, repository, monkeypatch):
    monkeypatch.delenv("REFLECT_LEARN_FROM_SCRIPTS")
    return Session(user)


def learned(user, *transcripts):
    user.run("catch-up")
    for transcript in transcripts:
        user.run("drain", "--writer", "local", str(transcript))
    return live_lessons(user)


def answered(answer):
    questions = [{"question": QUESTION, "options": OPTIONS}]
    return {"questions": questions, "answers": {QUESTION: answer}}


def test_a_rule_after_a_slash_command_is_kept_live(user, session):
    session.says(f"/fix {RULE}")
    session.says("/compact Always keep the test output.")
    assert learned(user) == [RULE]


def test_a_rule_after_a_slash_command_is_kept_from_a_transcript(user, session):
    named = "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n"
    session.write(f"{named}<command-args>{RULE}</command-args>")
    assert learned(user, session.transcript) == [RULE]


@pytest.mark.parametrize(
    ("answer", "lessons"), [(RULE, [RULE]), (f"Cents, {RULE}", [RULE]), ("Always use floats", [])]
)
@pytest.mark.parametrize("live", [True, False])
def test_an_answer_is_kept_if_it_was_typed_and_not_picked(user, session, answer, lessons, live):
    if live:
        session.fire("PostToolUse", tool_name="AskUserQuestion", tool_response=answered(answer))
    else:
        message = {"content": [{"type": "tool_result", "content": f'"{QUESTION}"="{answer}"'}]}
        result = {"type": "user", "message": message, "toolUseResult": answered(answer)}
        session.write("Add a cart", result)
    assert learned(user, *([] if live else [session.transcript])) == lessons


def in_both(user, tmp_path, harness, text):
    """The words that a hook hears in a prompt, which must be those that its transcript has."""
    record = {
        "claude": {"type": "user", "message": {"content": text}},
        "codex": {"type": "event_msg", "payload": {"type": "user_message", "message": text}},
        "copilot": {"type": "user.message", "data": {"content": text}},
    }[harness]
    (path := tmp_path / "saved.jsonl").write_text(json.dumps(record) + "\n")
    heard = read_moment(user.home, harness, "UserPromptSubmit", {"prompt": text}).prompt
    assert "".join(turn.text for turn in read_turns(path)) == heard
    return heard


@pytest.mark.parametrize(
    "wrapper",
    [
        "# Context from my IDE setup:\n\n## Active file: a.py\n\n## My request for Codex:\n",
        "# Context from my IDE setup:\n\n## Active file: a.py\n\n## My request:\n",
        "\n# Files mentioned by the user:\n\nNever trust attachments.\n\n## My request:\n",
        '<in-app-browser-context source="x">\nurl: y\n</in-app-browser-context>\n## My request:\n',
    ],
)
def test_only_the_request_in_a_wrapper_of_codex_is_the_persons(user, tmp_path, wrapper):
    assert in_both(user, tmp_path, "codex", wrapper + RULE) == RULE


@pytest.mark.parametrize("harness", ["claude", "codex", "copilot"])
@pytest.mark.parametrize(
    "text",
    [
        f"[SYSTEM NOTIFICATION - NOT USER INPUT]\nNo, stop. {RULE}",
        f'<cross-session-message from="a">\nNo, stop. {RULE}\n</cross-session-message>',
        f"Another Claude session sent a message:\n<cross-session-message>Hi</cross-session-message>"
        f"\n\n{RULE}",
        f"[MESSAGE FROM NON-USER SOURCE - NOT USER INPUT]\n{RULE}",
        f"[SCHEDULED TASK - AUTOMATED FIRING]\n{RULE}",
    ],
)
def test_a_notice_or_another_sessions_message_is_nobodys_prompt(user, tmp_path, harness, text):
    assert in_both(user, tmp_path, harness, text) == ""


@pytest.mark.parametrize(
    "text", ["no banner appeared", "We should use the grey placeholder if there is no photo"]
)
def test_a_report_or_a_request_teaches_nothing_without_a_model(user, session, text):
    session.says(text)
    assert kinds(user) == []
    learned(user, session.transcript)
    assert notes(user) == []


def test_a_rule_dictated_in_another_language_is_an_instant_note(user, session):
    assert "remember" in session.says("记住：金额一律用 Decimal").notice
    assert learned(user) == ["金额一律用 Decimal"]


def test_a_dictated_code_block_keeps_its_lines(user, session):
    words = "to release, run\n```\nmake build\nmake ship\n```\n" + "Then wait for it. " * 80
    session.says(f"Remember: {words}")
    assert "make ship" in learned(user)[0]
    assert words.strip() in user.run("show", notes(user)[0]["id"]).stdout


def test_a_script_is_told_what_is_known_but_teaches_only_if_allowed(user, session, monkeypatch):
    user.run("remember", RULE)
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "sdk-cli")
    assert "Decimal" in session.says("Always print money, held in Decimal, as JSON.").context
    session.stops()
    assert (kinds(user), user.events("transcript.queued")) == ([], [])
    monkeypatch.setenv("REFLECT_LEARN_FROM_SCRIPTS", "1")
    session.says("Always respond with valid JSON.")
    assert kinds(user) == ["rule"]


@pytest.mark.parametrize(
    ("name", "heard"), [("transcript", []), ("transcript-interactive", ["rule"])]
)
def test_codex_exec_is_known_by_its_transcript(user, session, name, heard):
    session.transcript = FIXTURES / "harness" / "codex" / f"{name}.jsonl"
    session.fire("UserPromptSubmit", "codex", prompt=RULE)
    assert kinds(user) == heard


@pytest.mark.skipif(not shutil.which("/bin/ps"), reason="there is no /bin/ps")
@pytest.mark.parametrize(
    ("client", "option", "heard"),
    [("copilot", "-p", []), ("copilot", "-i", ["rule"]), ("hermes", "-q", [])],
)
def test_other_clients_are_known_by_their_options(user, session, tmp_path, client, option, heard):
    event = {"copilot": "userPromptSubmitted", "hermes": "pre_llm_call"}[client]
    script = f"import subprocess; subprocess.run({[str(REFLECT), 'hook', client, event]})"
    (tmp_path / client).write_text(script)
    payload = json.dumps({"session_id": "a", "prompt": RULE, "extra": {"user_message": RULE}})
    subprocess.run(
        [sys.executable, tmp_path / client, option], input=payload, text=True, check=True
    )
    assert kinds(user) == heard


def test_nothing_is_read_from_the_transcript_of_a_script(user, session, tmp_path):
    system = {"content": "You are a CLI. You are running in non-interactive mode."}
    lines = [("user.message", {"content": RULE}), ("system.message", system)]
    copilot = tmp_path / "events.jsonl"
    copilot.write_text("".join(json.dumps({"type": t, "data": d}) + "\n" for t, d in lines))
    samples = FIXTURES / "harness"
    for path in (samples / "claude/transcript.jsonl", samples / "codex/transcript.jsonl", copilot):
        assert any(turn.typed for turn in read_turns(path))
        assert not list(turns_while_on(user.home, path))
    for client in ("claude", "codex"):
        assert list(turns_while_on(user.home, samples / client / "transcript-interactive.jsonl"))
