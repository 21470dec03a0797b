import json
import shutil

import pytest

from reflect import clock
from reflect.notes.note import read_note
from reflect.notes.units import units_of
from reflect.project import find_project
from reflect.projections.catalog import reading
from reflect.recall.engine import Engine
from reflect.recall.excerpts import passage
from reflect.recall.query import Query
from tests.support.memories import claude_memory, write
from tests.support.user import files_under, git

SHOP = "example.com/acme/shop"


def live(user):
    found = (read_note(path.read_bytes()) for path in user.home.documents.glob("*.md"))
    return {note.key_insight: note for note in found if not note.retired}


def skipped(user):
    rows = user.json("ingest", "--dry-run")["notes"]
    return {row["text"] or row["source"].rpartition("/")[2] for row in rows if row["reason"]}


def brief(user, client):
    return user.json("brief", "--client", client)["text"]


def touch(user, tool, path, session, **more):
    call = {"tool_name": tool, "tool_input": {"file_path": path, **more}}
    return user.hook("PostToolUse", session, **call)


@pytest.mark.parametrize(
    ("markdown", "said"),
    [
        ("- One that\n  wraps.\n* Two.\n1) Three.", ["One that wraps.", "Two.", "Three."]),
        ("| Do | Don't |\n|--|--|\n| `a` | b |\n| c | |", ["Do: `a`; Don't: b", "Do: c"]),
        (
            "### 日志\n先脱敏\n不写手机号\n\n1、用中文",
            ["日志: 先脱敏", "日志: 不写手机号", "日志: 用中文"],
        ),
        ("Never:\n- push to main\n- skip a hook", ["Never: push to main", "Never: skip a hook"]),
        ("We use:\n- Vite\n- React", ["We use: Vite; React"]),
        ("To cut a release:\n1. Tag it now.\n2. Push.", ["To cut a release: Tag it now.; Push."]),
        ("- Use fakes.\n  - They are quick.", ["Use fakes. They are quick."]),
        ("Build with:\n```sh\n# first\n- make\n```", ["Build with: # first - make"]),
        ("Git\n===\n**Tags:**\nSign\nthem.\n<!--\n- old\n-->", ["Git: Tags: Sign them."]),
        ("## Never force-push\n## Tests\nRun.", ["Never force-push", "Tests: Run."]),
        ("<rules>\nBe brief.\n§\nUse tabs.\n</rules>", ["Be brief.", "Use tabs."]),
        ("=== php rules ===\n##\u00a0PHP\n-\u3000Use enums.", ["PHP: Use enums."]),
        ("| No | Id |\n|-|-|\n| `a | sh` | — |\n| \\| | 2 |", ["No: `a | sh`", "No: \\|; Id: 2"]),
        ("## Stack\n- Vite\n- React 19\n- Zod", ["Stack: Vite; React 19; Zod"]),
        ("## Steps\n1. Tag it now\n2. Push\n3. Tell us", ["Steps: Tag it now; Push; Tell us"]),
        ("## Git\n1. Tag it.\n2. Sign.\n3. Ask.", ["Git: Tag it.", "Git: Sign.", "Git: Ask."]),
    ],
)
def test_each_thing_said_stands_alone(markdown, said):
    assert [": ".join([*unit.headings, unit.text]) for unit in units_of(markdown)] == said


def test_every_kind_of_rule_file_is_found_and_keeps_its_reach(user, repository):
    files = {
        ".gitignore": "CLAUDE.local.md\n.claude/\nbuild/\n",
        "CLAUDE.md": "# CLAUDE.md\n@docs/style.md\n\nAlways a.",
        "CLAUDE.local.md": "Always b.",
        "docs/style.md": "Always c.",
        "api/AGENTS.md": "Always d.",
        "api/.cursor/rules/e.mdc": "---\nglobs: *.{ts,tsx}, db/**\n---\nAlways e.",
        ".claude/rules/deep/f.md": "---\npaths:\n  - web/**\n---\nAlways f.",
        ".cursor/rules/g.mdc": "---\nglobs: *.py\nalwaysApply: true\n---\nAlways g.",
        ".cursor/rules/h.mdc": "---\ndescription:\n---\n---\ndescription: Billing\n---\nAlways h.",
        ".cursor/rules/m.mdc": "---\nglobs: *.go\n---\n---\nalwaysApply: true\n---\nAlways m.",
        ".cursorrules": "Always i.",
        ".github/instructions/j.instructions.md": '---\napplyTo: "**"\n---\nAlways j.',
        "docs/adr/1-k.md": "# K\n## Status\nAccepted\n## Context\nSlow.\n## Decision\nUse k.",
        "docs/adr/2-old.md": "# Old\n## Status\n\nSuperseded by 1\n## Decision\nUse l.",
        "docs/adr/0000-template.md": "# Title",
        "docs/adr/README.md": "All of them.",
        "vendor/x/GEMINI.md": "Always theirs.",
        "build/AGENTS.md": "Always a copy.",
    }
    for name, text in files.items():
        write(repository / name, text)
    (repository / "GEMINI.md").symlink_to(write(user.folder / "diary.md", "Dear diary."))
    user.run("ingest")
    reach = {w: (n.only_in, n.text("applies"), n.names("files")) for w, n in live(user).items()}
    assert reach == {f"Always {letter}.": (SHOP, "always", []) for letter in "abcgij"} | {
        "Always d.": (f"{SHOP}//api", "always", []),
        "Always e.": (f"{SHOP}//api", "when", ["api/**/*.tsx", "api/**/*.ts", "api/db/**"]),
        "Always f.": (SHOP, "when", ["web/**"]),
        "Always h.": (SHOP, "when", []),
        "Always m.": (SHOP, "when", ["*.go"]),
        "Use k.": (SHOP, "", []),
    }
    left_out = {"@docs/style.md", "2-old.md", "0000-template.md", "README.md", "GEMINI.md"}
    assert skipped(user) == left_out
    before = files_under(user.home.documents)
    user.run("ingest")
    assert files_under(user.home.documents) == before


def test_a_heading_is_kept_where_it_tells_something(user, repository):
    text = "## Overview\n## Never rebase\n## Routes and request handling\n### Rules\n- Be brief."
    write(repository / "AGENTS.md", f"{text}\n## 提交信息使用中文")
    user.run("ingest")
    assert set(live(user)) == {
        "Never rebase",
        "提交信息使用中文",
        "Routes and request handling: Rules: Be brief.",
    }
    assert skipped(user) == {"Overview"}


def test_files_are_found_where_the_clients_settings_put_them(user, repository):
    write(user.folder / ".claude/settings.json", json.dumps({"autoMemoryDirectory": "~/kept"}))
    write(user.folder / "kept/MEMORY.md", "- The cache is slow.")
    write(user.folder / ".codex/config.toml", 'project_doc_fallback_filenames = ["TEAM.md"]')
    write(repository / "TEAM.md", "Pair on Fridays.")
    user.run("ingest")
    assert set(live(user)) == {"The cache is slow.", "Pair on Fridays."}


def test_codexs_memories_stay_in_their_repository(user, repository):
    group = "# Task Group: {}\nscope: x\napplies_to: cwd={}; reuse_rule=safe\n\n## Task 1: Done\n"
    group += "### rollout_summary_files\n- a.md\n## Reusable knowledge\n- Seed first [Task 1]\n"
    memories = user.folder / ".codex/memories"
    text = group.format("Shop", f"/gone and cwd={repository}") + group.format("Blog", "/gone")
    write(memories / "MEMORY.md", text)
    write(memories / "raw_memories.md", "Everything.")
    user.run("ingest")
    assert {w: note.only_in for w, note in live(user).items()} == {"Shop: Seed first": SHOP}
    assert skipped(user) == {"a.md", "Task Group: Blog", "raw_memories.md"}


def test_notes_follow_their_files_without_a_command(user, repository):
    rules = write(repository / ".cursor/rules/a.mdc", "---\nalwaysApply: true\n---\n- Use tabs.")
    agents = write(repository / "AGENTS.md", "- Sign commits.\n- Use redis.")
    copy = write(repository / "GEMINI.md", "- Sign commits.")
    user.run("ingest")
    write(agents, "- Use valkey.")
    told = user.hook("SessionStart", source="startup")  # before any worker has looked
    assert "Use tabs." in told and "redis" not in told
    rules.rename(rules.with_name("b.mdc"))
    user.run("list")
    assert set(live(user)) == {"Sign commits.", "Use valkey.", "Use tabs."}
    later = write(repository / "CLAUDE.md", "- Ask first.")
    user.run("list")
    assert "Ask first." in live(user)
    later.unlink()
    copy.unlink()
    shutil.rmtree(rules.parent)
    user.run("list")
    assert set(live(user)) == {"Use valkey."}
    repository.rename(repository.with_name("unmounted"))
    user.run("reindex")
    assert set(live(user)) == {"Use valkey."}


def test_a_worktree_that_lacks_a_file_retires_nothing(user, repository, tmp_path, monkeypatch):
    write(repository / "CLAUDE.local.md", "Use my sandbox.")
    user.run("ingest")
    git(repository, "worktree", "add", tmp_path / "tree")
    monkeypatch.chdir(tmp_path / "tree")
    user.run("ingest")
    assert set(live(user)) == {"Use my sandbox."}


def test_a_client_is_told_only_what_it_does_not_load(user, repository):
    table = "| Tool | Use |\n|-|-|\n| Lint | ruff |\n"
    write(repository / "CLAUDE.md", f"<!-- {'long ' * 5000} -->\nBe brief.\n\n{table}")
    write(repository / "AGENTS.md", table.replace("ruff", "biome"))
    rules = "".join(f"- Index column col{number}.\n" for number in range(6))
    write(repository / ".claude/rules/db.md", f'---\npaths: ["db/**"]\n---\n{rules}')
    write(repository / "db/old.sql", "")
    user.run("ingest")
    claude, codex = brief(user, "claude"), brief(user, "codex")
    assert "biome" in claude and "ruff" not in claude and "ruff" in codex and "biome" not in codex
    assert "Index" not in touch(user, "Read", "db/old.sql", "one")
    told = touch(user, "Write", "db/new.sql", "two", content="add col5")
    assert told.count("Index column") == 6 and told.index("col5") < told.index("col0")


def test_cursor_loads_claudes_file_and_opencode_does_for_want_of_its_own(user, repository):
    write(repository / "CLAUDE.md", "- Use tabs.")
    user.run("ingest")
    assert "tabs" in brief(user, "gemini")
    assert "tabs" not in brief(user, "cursor") + brief(user, "opencode")
    write(repository / "AGENTS.md", "- Sign commits.")
    assert "tabs" in brief(user, "opencode")


def test_a_clients_own_memory_and_unscoped_rules_go_only_to_the_others(user, repository):
    write(claude_memory(user, repository) / "MEMORY.md", "- The kafka keystore expires in May.")
    write(
        repository / ".github/instructions/a.instructions.md", "---\napplyTo: '**'\n---\nUse tabs."
    )
    user.run("ingest")
    assert "tabs" in brief(user, "codex") and "tabs" not in brief(user, "copilot")
    asked = {"session_id": "two", "cwd": str(repository), "prompt": "kafka keystore expires"}
    assert "in May" not in user.prompt(asked["prompt"])
    assert (
        "in May" in user.spawn("hook", "codex", "UserPromptSubmit", stdin=json.dumps(asked)).stdout
    )


def test_an_erased_rule_does_not_come_back_from_its_file(user, repository):
    write(
        repository / "AGENTS.md",
        "## Launch\n- The codename is bluewhale until launch.\n- Use tabs.",
    )
    user.run("ingest")
    (note,) = user.home.documents.glob("*codename*.md")
    user.run("erase", note.stem, "--yes", code=None)
    user.run("reindex")
    assert set(live(user)) == {"Launch: Use tabs."}


def test_the_passage_that_matched_is_injected_from_any_long_note(user):
    filler = "".join(f"- Service {name} is deployed weekly by its team.\n" for name in "abcdefghij")
    fitting = "Rotate the kafka keystore before it expires."
    hidden = "<private>\n- Rotate the kafka keystore with hunter2 when it expires.\n</private>"
    user.write_note("ops", f"# Operations\n{filler}{hidden}\n## Brokers\n- {fitting}")
    user.run("reindex")
    told = user.prompt("rotate the kafka keystore when it expires")
    assert f"Brokers: {fitting}" in told and "Service" not in told and "hunter2" not in told


@pytest.mark.parametrize("before", [0, 900])
def test_a_huge_note_gives_its_passage_and_keeps_its_private_span(user, before):
    filler = "Deploy with:\n```yaml\napplies: weekly\n" + "step: again\n" * before + "```\n"
    hidden = f"<private>\n{filler * 2}- Rotate the zookeeper truststore with hunter2.\n</private>"
    fitting = "## Brokers\n- Rotate the kafka keystore before it expires.\n\n"
    user.write_note("ops", f"# Ops\n{filler * 3}{fitting}" + "Tea.\n" * 7000 + hidden)
    user.run("reindex")
    with reading(user.home) as notes:
        (note,) = notes.ours()
        assert passage(notes, note, "kafka keystore") == fitting[3:-2].replace("\n-", ":")
        assert "hunter2" not in passage(notes, note, "zookeeper truststore")


def test_rules_that_the_client_has_loaded_do_not_crowd_out_a_lesson(user, repository):
    ways = ("each June", "with two people", "from the bastion", "using make")
    rules = (f"- Rotate the kafka keystore {way}." for way in ways)
    write(repository / "CLAUDE.md", "\n".join(rules))
    user.run("ingest")
    user.write_note("own", "Restart each broker once you rotate the kafka keystore.")
    user.run("reindex")
    told = user.prompt("rotate the kafka keystore")
    assert "Restart each broker" in told and told.count("keystore") == 1


def test_one_word_brings_up_a_files_rule_if_it_is_the_subject(user, repository, embedding_model):
    rule = "Use TitleCase for {} keys, as the serializer of the mobile clients depends on it."
    rules = [rule.format("enum"), rule.format("`infinite scroll`")]
    rules += [f"Service {n} is deployed weekly by its team." for n in range(30)]
    write(repository / "AGENTS.md", "\n".join([*rules, "常量全部大写，不要在函数里定义"]))
    user.write_note("own", rule.format("flag"), applies="when")
    user.run("ingest")
    here = find_project(user.home, repository).here
    for engine in (Engine(user.home, embedding_model), Engine(user.home)):

        def given(prompt, engine=engine):
            hits = engine.judge(Query(prompt, here=here), clock.now())
            return [hit.note.key_insight[:22] for hit in hits if not hit.withheld]

        assert given("add an enum for the invoice payment status") == ["Use TitleCase for enum"]
        assert given("把超时抽成一个常量") == ["常量全部大写，不要在函数里定义"]
        assert given("add a flag for the invoice payment status") == []
        assert given("the dropdown closes when I scroll on iOS") == []


@pytest.mark.parametrize(
    ("target", "says"),
    [
        ("agents", "- In `db/**`: Index every key."),
        ("claude", 'paths: ["db/**"]'),
        ("cursor", "globs: db/**"),
        ("copilot", 'applyTo: "db/**"'),
    ],
)
def test_exported_rules_are_the_projects_and_do_not_come_back(user, repository, target, says):
    here = {"project": SHOP, "scope": "project", "applies": "always"}
    keys = user.write_note("keys", "Index every key.", **here | {"applies": "when"}, files=["/db"])
    user.write_note("tabs", "Use tabs.", **here)
    user.write_note("mine", "Call me Captain.", **here, personal=True)
    user.write_note("branch", "Captain skips lint.", **here, only_on="spike")
    user.write_note("brief", "Captain is away.", **here, forget_after="2999-01-01")
    user.write_note("everywhere", "Captain likes tea.", applies="always")
    write(repository / "CLAUDE.local.md", "Captain has a sandbox.")
    (repository / "AGENTS.md").write_bytes(own := b"# Ours\r\nCaf\xc3\xa9 rules.\n")
    user.run("ingest")
    notes, before = files_under(user.home.documents), files_under(repository)
    shown = user.run("rules", "export", "--to", target, stdin="n\n").stdout
    assert says in shown and "+- Use tabs." in shown and "Captain" not in shown
    assert files_under(repository) == before
    assert user.json("rules", "export", "--to", target, "--yes")["written"]
    assert not user.json("rules", "export", "--to", target, "--yes")["written"]
    user.run("ingest")
    assert files_under(user.home.documents) == notes
    keys.unlink()
    user.run("rules", "export", "--to", target, "--yes")
    assert "db/**" not in str(files_under(repository))
    assert (repository / "AGENTS.md").read_bytes().startswith(own)


def test_a_rule_is_not_exported_to_a_tool_that_reads_it_by_another_name(user, repository):
    write(repository / "GEMINI.md", "- Use tabs.")
    (repository / "AGENTS.md").symlink_to("GEMINI.md")
    write(repository / "CLAUDE.md", "@GEMINI.md")
    user.run("ingest")
    for target in ("agents", "claude"):
        assert not user.json("rules", "export", "--to", target, "--dry-run")["diff"]


def test_setup_connects_ingests_and_shows_the_brief_but_queues_nothing(user, repository):
    write(repository / "AGENTS.md", "- Never push to main.")
    user.write_transcript("No, always use pnpm here.", ("assistant", "Will do."))
    assert "Never push to main." in user.run("setup", "--yes").stdout.rpartition("brief")[2]
    assert "hook claude" in (user.folder / ".claude/settings.json").read_text()
    assert not user.events("transcript.queued")


def test_a_chinese_rule_is_not_given_for_any_chinese_prompt(user, repository, embedding_model):
    write(
        repository / "CLAUDE.md", "## 基本规则\n### 制作流程\n- 不得做多余动作\n- 提交信息使用中文"
    )
    user.run("ingest")
    engine, here = Engine(user.home, embedding_model), find_project(user.home, repository).here

    def given(prompt):
        hits = engine.judge(Query(prompt, here=here), clock.now())
        return [hit.note.key_insight[-4:] for hit in hits if not hit.withheld]

    assert given("写一下提交信息") == ["使用中文"]
    assert given("看看为什么启动这么慢") == given("把按钮改成蓝色") == []


def test_a_files_rule_is_held_against_what_the_person_taught(user, repository):
    taught = [user.json("remember", rule)["id"] for rule in ("Always use pnpm", "Never use tabs")]
    (repository / "CLAUDE.md").write_text("- Always use pnpm.\n- Always use tabs.\n")
    user.run("ingest")
    user.run("ingest")
    assert [n["title"] for n in user.json("list") if n["id"] not in taught] == ["Always use tabs."]
    assert {note["id"] for note in user.json("list")} > set(taught)
    [opened] = user.events("review.opened")
    assert opened["data"]["kind"] == "contradiction"


@pytest.mark.parametrize("by_hook", [False, True])
def test_a_files_rule_said_by_the_person_becomes_their_own(user, repository, by_hook):
    (repository / "CLAUDE.md").write_text("- Never use npm.\n")
    user.run("ingest")
    if by_hook:
        user.prompt("Never use npm.", "one")
        user.run("catch-up")
    else:
        user.run("remember", "Never use npm.")
    assert len(user.json("list")) == 1
    (repository / "CLAUDE.md").write_text("- Write tests first.\n")
    user.run("ingest")
    assert "standing instructions\n- Never use npm" in user.run("brief").stdout
