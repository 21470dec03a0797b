import json
import shlex
import sys
import tomllib

import pytest
import yaml

from reflect.harnesses import NAMES, harness
from reflect.harnesses.codex import trust
from reflect.workers.install.adapter import Adapter
from tests.support.user import files_under

THEIR_GROUP = {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint --größe"}]}
THEIR_SERVERS = {"mcpServers": {"docs": {"command": "docs-server"}}}
CODEX = """# My model
model = "gpt-5.5"  # the quick one

[mcp_servers.docs]
command = "docs-server"
"""
HERMES = """# My Hermes
model:
  default: mock-model  # the quick one
  key:   null
  stream: True
toolsets:
- web
prompt: folded over
    two lines
hooks:
  # Before each turn
  pre_llm_call:
    - command: "lint --größe"  # keep this
      timeout: 5

# The end
"""


def as_json(value):
    return json.dumps(value, indent=4, ensure_ascii=False) + "\n"


THEIRS = {
    ".claude/settings.json": as_json({"model": "opus", "hooks": {"Stop": [THEIR_GROUP]}}),
    ".claude.json": as_json(THEIR_SERVERS),
    ".codex/hooks.json": as_json({"hooks": {"Stop": [THEIR_GROUP]}}),
    ".codex/config.toml": CODEX,
    ".copilot/mcp-config.json": as_json(THEIR_SERVERS),
    ".gemini/settings.json": '{\n  // mine\n  "context": {"fileName": ["A.md", "B.md"]}\n}',
    ".cursor/hooks.json": '{"version":1,"hooks":{"stop":[{"command":"lint"}]}}',
    ".hermes/config.yaml": HERMES,
}


def write(user, name, content):
    (path := user.folder / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def settings(user):
    files = files_under(user.folder).items()
    return {name: data for name, data in files if not name.startswith((".reflect/", ".learnings"))}


def status(user, name):
    return user.json("adapter", "status", name)["harnesses"][0]


def edit(path, change):
    data = json.loads(path.read_text())
    change(data)
    path.write_text(json.dumps(data))


@pytest.mark.parametrize(
    "saved",
    [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")],
    ids=["plain", "windows"],
)
def test_installing_twice_then_uninstalling_restores_every_byte(user, saved):
    for name, text in THEIRS.items():
        write(user, name, saved(text))
    write(user, ".config/opencode/opencode.jsonc", "{}")
    before = settings(user)
    assert user.run("adapter", "install", "--dry-run").stdout.count("Would install") == len(NAMES)
    assert files_under(user.folder) == before

    user.run("adapter", "install")
    installed = settings(user)
    for name in NAMES:
        found = status(user, name)
        assert (found["hooks"], found["skills"], found["mcp"]) == (
            len(harness(name).EVENTS),
            7,
            True,
        )
    assert user.run("adapter", "install").stdout.count("Already installed") == len(NAMES)
    assert settings(user) == installed

    user.run("adapter", "uninstall")
    after = settings(user)
    assert {name: data for name, data in after.items() if ".before-reflect" not in name} == before
    assert all(after[f"{name}.before-reflect"] == before[name] for name in THEIRS)


@pytest.mark.parametrize("name", NAMES)
def test_uninstalling_from_a_new_home_leaves_no_file(user, name):
    user.run("adapter", "install", name)
    assert status(user, name)["installed"]
    user.run("adapter", "uninstall", name)
    assert settings(user) == {}


def test_only_the_clients_that_are_present_are_set_up(user, tmp_path, monkeypatch):
    assert "found no client" in user.run("adapter", "install", code=1).stderr
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(moved := tmp_path / "moved"))
    moved.mkdir()
    user.run("adapter", "install")
    assert settings(user) == {}
    assert {"settings.json", ".claude.json", "skills/recall/SKILL.md"} <= files_under(moved).keys()


@pytest.mark.parametrize("name", THEIRS)
def test_a_symlinked_file_stays_a_link_with_its_mode(user, name):
    real = write(user, f"dotfiles/{name}", THEIRS[name])
    real.chmod(0o640)
    (link := user.folder / name).parent.mkdir(exist_ok=True)
    link.symlink_to(real)
    user.run("adapter", "install", *NAMES)
    assert link.is_symlink() and "reflect" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("client", "name", "text"),
    [
        ("claude", ".claude/settings.json", '{"hooks": {,}}'),
        ("claude", ".claude/settings.json", '{"hooks": {"Stop": "lint"}}'),
        ("claude", ".claude/settings.json", "{} // which Claude Code does not allow"),
        ("claude", ".claude.json", "[]"),
        ("codex", ".codex/hooks.json", '{"hooks": []}'),
        ("codex", ".codex/config.toml", "[mcp_servers"),
        ("copilot", ".copilot/hooks/reflect.json", "{"),
        ("hermes", ".hermes/config.yaml", "api_key: made-up-key: [x"),
    ],
)
def test_a_malformed_file_is_left_alone_and_stops_only_its_client(user, client, name, text):
    path = write(user, name, text)
    result = user.run("adapter", "install", *NAMES, code=1)
    assert f"{path} was left alone" in result.stderr and "made-up-key" not in result.output
    assert result.stdout.count("Installed") == len(NAMES) - 1
    assert [file for file in settings(user) if file.startswith(f".{client}")] == [name]
    assert path.read_text() == text


@pytest.mark.parametrize("text", ["!!int", "a: !!bool x", "a: !!timestamp x"])
def test_yaml_with_a_tag_that_does_not_fit_is_left_alone(user, text):
    write(user, ".hermes/config.yaml", text.encode())
    assert "was left alone" in user.run("adapter", "install", "hermes", code=1).stderr


def test_a_file_that_would_lose_a_byte_is_left_alone(user):
    path = write(
        user, ".claude/settings.json", content := '{"a": "é?"}'.encode().replace(b"?", b"\xff")
    )
    assert "was left alone" in user.run("adapter", "install", code=1).stderr
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment",
        "hooks: {}  # none yet\nmcp_servers:\nlast: |\n  text\n",
        "hooks:\n  # pre_llm_call: []\nother: yes\n",
        "---\nhooks:\n    pre_llm_call:\n    - {command: lint}  # mine\n    other: []\n",
        "hooks: {pre_llm_call: [{command: lint}]}  # mine",
        "{model: x}",
    ],
)
def test_hermes_keeps_its_comments_in_any_layout(user, text):
    path = write(user, ".hermes/config.yaml", text)
    for verb, hooks in (("install", len(harness("hermes").EVENTS)), ("uninstall", 0)):
        user.run("adapter", verb, "hermes")
        assert status(user, "hermes")["hooks"] == hooks
        for line in text.splitlines():
            assert line.partition("#")[2] in path.read_text()
    kept = {key: value for key, value in (yaml.safe_load(text) or {}).items() if value}
    assert (yaml.safe_load(path.read_text()) or {}) == kept


def test_codex_hooks_never_change_position(user):
    user.run("adapter", "install", "codex")
    path = user.folder / ".codex" / "hooks.json"
    edit(path, lambda data: data["hooks"]["Stop"].append(THEIR_GROUP))
    for verb in ("install", "uninstall"):
        user.run("adapter", verb, "codex")
        assert json.loads(path.read_text())["hooks"]["Stop"][1] == THEIR_GROUP


def test_trust_and_consent_are_explained_and_never_granted(user):
    said = user.run("adapter", "install", "codex", "hermes").stdout
    assert "trust reflect's hooks" in said and "consent to reflect's hooks" in said
    assert tomllib.loads(settings(user)[".codex/config.toml"].decode()).keys() == {"mcp_servers"}
    hermes = yaml.safe_load(settings(user)[".hermes/config.yaml"])
    assert hermes.keys() == {"hooks", "mcp_servers"}
    assert status(user, "hermes")["problems"]

    approvals = [{"event": event} | hooks[0] for event, hooks in hermes["hooks"].items()]
    write(user, ".hermes/shell-hooks-allowlist.json", json.dumps({"approvals": approvals}))
    assert not status(user, "hermes")["problems"]


def test_the_plugin_and_the_settings_never_both_run(user):
    user.run("adapter", "install", "claude")
    path = user.folder / ".claude" / "settings.json"
    edit(path, lambda data: data.update(enabledPlugins={"reflect@reflect": True}))
    assert "Both the plugin and the settings" in status(user, "claude")["problems"][0]["cause"]
    user.run("adapter", "install", "claude")
    assert "hooks" not in json.loads(path.read_text())
    assert (status(user, "claude")["installed"], status(user, "claude")["problems"]) == (True, [])


def test_a_moved_reflect_is_reported_and_repaired_in_place(user):
    old = {"type": "command", "command": "'/old place/reflect' hook claude Stop", "timeout": 3}
    path = write(user, ".claude/settings.json", as_json({"hooks": {"Stop": [{"hooks": [old]}]}}))
    assert "/old place/reflect, which is missing" in str(status(user, "claude")["problems"])
    user.run("adapter", "install")
    [group] = json.loads(path.read_text())["hooks"]["Stop"]
    assert group["hooks"][0]["timeout"] == 3 and not status(user, "claude")["problems"]


def test_the_server_is_told_of_a_log_that_was_moved(user, monkeypatch):
    monkeypatch.setenv("REFLECT_DB_PATH", "~/elsewhere.db")
    user.run("adapter", "install", "claude")
    server = json.loads((user.folder / ".claude.json").read_text())["mcpServers"]["reflect"]
    assert server["env"]["REFLECT_DB_PATH"] == str(user.home.log)


def test_somebody_elses_skill_and_server_stay(user):
    skill = write(user, ".claude/skills/recall/SKILL.md", "My own.")
    servers = write(user, ".claude.json", text := '{"mcpServers": {"reflect": {"url": "x"}}}')
    assert user.run("adapter", "install").stdout.count("and stays") == 2
    user.run("adapter", "uninstall")
    assert (skill.read_text(), servers.read_text()) == ("My own.", text)


@pytest.mark.parametrize("command", ["my-line", "my-line; reflect statusline"])
def test_a_status_line_is_replaced_only_on_request(user, command):
    line = {"type": "command", "command": command}
    path = write(user, ".claude/settings.json", as_json({"statusLine": line}))
    for args in (["install"], ["install", "--statusline"], ["uninstall"]):
        user.run("adapter", *args)
        assert json.loads(path.read_text())["statusLine"] == line
    user.run("adapter", "install", "--replace-statusline")
    assert status(user, "claude")["statusline"]
    user.run("adapter", "uninstall")
    assert json.loads(path.read_text()) == {}


def test_the_old_hooks_and_timers_go_only_on_request(user):
    old = {"type": "command", "command": "uv run ~/.claude/skills/reflect/hooks/on_stop.py"}
    similar = {"type": "command", "command": "python ~/bin/reflection.py"}
    before = {"hooks": {"Stop": [{"hooks": [old, similar]}]}, "enabledPlugins": {"reflect@x": True}}
    path = write(user, ".claude/settings.json", as_json(before))
    versions = {"plugins": {"reflect@x": [{"version": "5.2.0"}]}}
    write(user, ".claude/plugins/installed_plugins.json", as_json(versions))
    timer = write(user, "Library/LaunchAgents/com.reflect.drain.plist", "<plist/>")

    assert "--remove-legacy" in user.run("adapter", "install").stderr
    user.run("adapter", "install", "--remove-legacy", "--dry-run")
    assert "on_stop.py" in path.read_text() and timer.exists()
    user.run("adapter", "install", "--remove-legacy")
    after = json.loads(path.read_text())
    assert after["hooks"]["Stop"][0] == {"hooks": [similar]}
    assert after["enabledPlugins"] == {"reflect@x": False} and not timer.exists()


@pytest.mark.parametrize(
    "command",
    ["~/bin/self-reflect.sh", "python ~/src/reflect/tools/lint.py",
     "python ~/.claude/plugins/claude-reflect/scripts/capture.py",
     "~/.local/share/pipx/venvs/reflect-kb/bin/reflect search money"],
)  # fmt: skip
def test_another_tools_hook_is_not_taken_for_an_old_one(user, command):
    group = {"hooks": [{"type": "command", "command": command}]}
    path = write(user, ".claude/settings.json", as_json({"hooks": {"Stop": [group]}}))
    user.run("adapter", "install", "--remove-legacy")
    assert json.loads(path.read_text())["hooks"]["Stop"][0] == group


@pytest.mark.parametrize("name", NAMES)
def test_an_install_by_pipx_is_not_taken_for_the_old_version(user, monkeypatch, name):
    script = write(user, ".local/share/pipx/venvs/reflect-kb/bin/reflect", "#!/bin/sh")
    script.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(script.with_name("python")))
    user.run("adapter", "install", name)
    assert "0.3" not in str(status(user, name)["problems"])
    assert user.json("adapter", "install", name, "--remove-legacy")["harnesses"][0]["changes"] == []


def test_our_own_hook_run_through_uvx_is_not_an_old_one(user):
    hook = {"command": "uvx --from reflect-kb reflect hook claude Stop"}
    write(user, ".claude/settings.json", as_json({"hooks": {"Stop": [{"hooks": [hook]}]}}))
    assert "0.3" not in str(status(user, "claude")["problems"])


def test_old_skills_and_copilots_other_hook_files_are_tidied_too(user):
    old, theirs = {"bash": "uv run ~/hooks/stop_reflect.py"}, {"bash": "lint"}
    hooks = write(user, ".copilot/hooks/all.json", as_json({"hooks": {"agentStop": [old, theirs]}}))
    write(user, ".copilot/hooks/broken.json", "{")
    skill = write(user, ".copilot/skills/recall/SKILL.md", "Run scripts/recall.py")
    own = write(user, ".copilot/skills/cost/SKILL.md", "Price the order")

    listed = user.run("adapter", "install").stderr
    assert "stop_reflect.py" in listed and str(skill) in listed
    assert skill.read_text() == "Run scripts/recall.py"
    user.run("adapter", "install", "--remove-legacy")
    assert json.loads(hooks.read_text()) == {"hooks": {"agentStop": [theirs]}}
    assert "reflect search" in skill.read_text() and own.read_text() == "Price the order"
    assert skill.with_name("SKILL.md.before-reflect").read_text() == "Run scripts/recall.py"
    assert not status(user, "copilot")["problems"]


def test_copilots_plugin_is_seen_among_comments(user):
    text = """{
      "docs": "https://example.com", // mine
      /* "enabledPlugins": {}, */
      "enabledPlugins": {"reflect@reflect": true,},
    }"""
    write(user, ".copilot/settings.json", text)
    assert user.json("adapter", "install")["harnesses"][0]["changes"] == []


def test_codex_trust_is_found_through_a_linked_codex_home(user, monkeypatch):
    (real := user.folder / "dotfiles").mkdir()
    (user.folder / "link").symlink_to(real)
    monkeypatch.setenv("CODEX_HOME", str(user.folder / "link"))
    user.run("adapter", "install")
    with (real / "config.toml").open("a") as config:
        for hook in Adapter(user.home, "codex").hooks():
            key = trust.key(real / "hooks.json", hook)
            config.write(f'[hooks.state."{key}"]\ntrusted_hash = "sha256:0"\n')
    assert not status(user, "codex")["problems"]


def test_installing_again_keeps_what_was_wrapped_around_a_hook(user):
    user.run("adapter", "install", "claude")
    path = user.folder / ".claude" / "settings.json"
    path.write_text(path.read_text().replace('"command": "', '"command": "REFLECT_NO_DAEMON=1 '))
    assert user.json("adapter", "install")["harnesses"][0]["changes"] == []


@pytest.mark.parametrize(
    ("words", "ours"),
    [(["/home/o'brien/my bin/reflect"], True), ([sys.executable, "-P", "-m", "reflect"], True),
     (["/bin/self-reflect"], False), (["my-wrapper", "reflect"], False)],
)  # fmt: skip
def test_uninstalling_removes_only_our_own_status_line(user, words, ours):
    line = {"type": "command", "command": shlex.join([*words, "statusline"])}
    path = write(user, ".claude/settings.json", as_json({"model": "opus", "statusLine": line}))
    user.run("adapter", "uninstall")
    assert ("statusLine" not in path.read_text()) == ours
