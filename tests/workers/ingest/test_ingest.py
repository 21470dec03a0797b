import os

import pytest

from reflect.harnesses.claude_projects import folder_name
from reflect.notes import yaml_text
from reflect.notes.note import read_note
from tests.support.user import files_under, git, make_repository

SHOP = "example.com/acme/shop"
TOKEN = "ghp_" + "f6" * 18


def write(path, text, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, **options)
    return path


def fact(kind, text):
    return f"---\nname: {text}\ndescription: {text}, always\ntype: {kind}\n---\n{text}.\n"


def claude_memory(user, folder):
    return user.folder / ".claude" / "projects" / folder_name(folder) / "memory"


def notes(user):
    found = (read_note(path.read_bytes()) for path in user.home.documents.glob("*.md"))
    return {note.title: note for note in found}


def ingest(user, *args, code=0):
    report = user.json("ingest", *args, code=code)
    return report["added"], report["revised"], report["unchanged"], report["failed"]


def test_every_tools_memory_becomes_notes_with_its_project_and_confidence(user, repository):
    memory = claude_memory(user, repository)
    write(memory / "MEMORY.md", "# Memory\n- [Small](small.md) - small changes\n")
    write(memory / "small.md", fact("feedback", "Keep changes small"))
    write(memory / "role.md", fact("user", "Prefers Rust"))
    write(memory / "launch.md", fact("project", "Launch is in May"))
    write(user.folder / ".codex/AGENTS.md", "# Rules\n## Tests\n```sh\n# run\n```\n## Style\nTabs.")
    write(user.folder / ".codex/memories/db.md", f"Log in with {TOKEN}")
    write(user.folder / ".copilot/AGENTS.md", "Sign commits.")
    write(user.folder / ".gemini/GEMINI.md", "## Tone\nBe brief.", encoding="utf-16")
    write(repository / "AGENTS.md", "## Build\nUse make.\n")
    write(repository / "docs/solutions/a/new.md", "# Slow start\nWarm the cache.")
    write(repository / "docs/solutions/a/added.md", "# Added by 0.3")
    write(repository / "docs/solutions/a/added.entities.yaml", "entities: []")
    before = files_under(user.folder)
    assert ingest(user, "--dry-run") == (10, 0, 0, 0) and files_under(user.folder) == before
    assert ingest(user) == (10, 0, 0, 0)
    assert {title: (note.confidence, note.only_in) for title, note in notes(user).items()} == {
        "Keep changes small": ("high", SHOP),
        "Prefers Rust": ("high", ""),
        "Launch is in May": ("medium", SHOP),
        "Tests": ("high", ""),
        "Style": ("high", ""),
        "db": ("medium", ""),
        "Sign commits.": ("high", ""),
        "Tone": ("high", ""),
        "Build": ("high", SHOP),
        "Slow start": ("unknown", SHOP),
    }
    assert TOKEN not in str(files_under(user.home.kb))
    assert ingest(user) == (0, 0, 10, 0)
    assert len(yaml_text.load((user.home.kb / ".memory-ingest-log.yaml").read_text())) == 10
    user.run("verify")


def test_a_changed_source_revises_its_note_and_keeps_its_curation(user, tmp_path):
    source = write(tmp_path / "notes/deep/cache.md", "# Cache\nUse memcached.")
    write(tmp_path / "notes/copy.md", "# Other\nText.")
    write(tmp_path / "notes/.git/hidden.md", "# Hidden")
    assert ingest(user, tmp_path / "notes") == (2, 0, 0, 0)
    (stem,) = user.search("memcached")
    write(source, "# Caching\nUse redis.")
    assert ingest(user, tmp_path / "notes") == (0, 1, 1, 0)
    assert (user.search("memcached"), user.search("redis")) == ([], [stem])
    path = user.home.documents / f"{stem}.md"
    path.write_text(path.read_text().replace("---\n", "---\nquarantine: true\n", 1))
    write(source, "# Caching\nUse valkey.")
    ingest(user, source)
    assert (notes(user)["Caching"].retired, notes(user)["Caching"].key_insight) == (
        "quarantined",
        "Use valkey.",
    )


def test_worktrees_share_a_source_and_two_projects_do_not(user, repository, tmp_path, monkeypatch):
    git(repository, "worktree", "add", tmp_path / "tree")
    blog = make_repository(tmp_path / "blog", "git@example.com:acme/blog.git")
    results = []
    for folder in (repository, tmp_path / "tree", blog):
        write(folder / "AGENTS.md", "## Build\nUse make.\n")
        monkeypatch.chdir(folder)
        results.append(ingest(user))
    assert results == [(1, 0, 0, 0), (0, 0, 1, 0), (1, 0, 0, 0)]


def test_what_is_in_the_knowledge_base_or_the_old_log_is_skipped(user, tmp_path):
    added = write(tmp_path / "notes/added.md", "# Added\nBy hand.")
    logged = write(tmp_path / "notes/logged.md", "# Logged\nBy 0.3.")
    os.utime(logged, (1, 1))
    entry = f"- file: {logged}\n  ingested_at: 2026-06-10T18:20:00Z  # a comment\n"
    log = write(user.home.kb / ".memory-ingest-log.yaml", entry)
    user.run("add", added)
    assert ingest(user, tmp_path / "notes") == (0, 0, 2, 0)
    assert log.read_text().startswith(entry) and len(yaml_text.load(log.read_text())) == 2


def test_a_file_that_cannot_be_a_note_is_named_and_the_rest_go_in(user, tmp_path):
    write(tmp_path / "notes/huge.md", "x" * (2**20 + 1))
    write(tmp_path / "notes/empty.md", "\n")
    write(tmp_path / "notes/broken.md", "---\ntitle: a: b\n---\nStill a note.")
    result = user.run("ingest", tmp_path / "notes", code=1)
    assert "huge.md: it is over the limit of 1 MiB" in result.stderr
    assert list(notes(user)) == ["a: b"]


def test_erased_text_is_not_ingested_again(user, tmp_path):
    user.run("remember", "The codename is bluewhale-77")
    user.run("erase", "--text", "bluewhale-77", "--yes")
    ingest(user, write(tmp_path / "later.md", "# Launch\nIt is bluewhale-77."))
    assert "bluewhale" not in str(files_under(user.home.documents))


@pytest.fixture
def orphans(user, repository, tmp_path):
    make_repository(tmp_path / "work-admin")
    git(repository, "worktree", "add", tmp_path / "work-alive")
    texts = {
        "work/.claude/worktrees/a": "# Memory\n\n## Build\n\n- Use pnpm, never npm\n- Run lint\n",
        "work-b": f"## Build\n- run lint.\n- Never use yarn\n\n## Deploy\nIt needs {TOKEN}\n",
        "work-alive": "- Still in use",
        "work-admin/.claude/worktrees/c": "- Another project's",
    }
    for name, text in texts.items():
        write(claude_memory(user, tmp_path / name) / "MEMORY.md", text)
    write(claude_memory(user, tmp_path / "work-b") / "small.md", fact("feedback", "Go slowly"))
    write(repository / ".agents/MEMORY.md", "# Shop\n\n## Build\n\n- Use pnpm\n- Use yarn\n")
    return user.folder / ".claude" / "projects"


def test_consolidate_merges_this_projects_orphans_and_the_fuller_version_wins(
    user, repository, orphans
):
    result = user.run("consolidate", stdin="y\nn\n")
    assert "+- Use pnpm, never npm" in result.stdout
    assert (repository / ".agents/MEMORY.md").read_text() == (
        "# Shop\n\n- Go slowly, always\n\n## Build\n\n- Use pnpm, never npm\n- Use yarn\n"
        "- Run lint\n- Never use yarn\n\n## Deploy\n\nIt needs <REDACTED:github_token>\n"
    )
    includes = "@.agents/MEMORY.md\n@../.agents/MEMORY.md\n"
    assert (repository / ".claude/CLAUDE.md").read_text() == includes
    assert len(list(orphans.glob("*/memory"))) == 4
    assert "nothing new" in user.run("consolidate", stdin="y\n").stdout
    assert len(list(orphans.glob("*/memory"))) == 2


@pytest.mark.parametrize(("flags", "answer"), [((), "n\n"), ((), ""), (("--dry-run",), "y\n")])
def test_consolidate_changes_nothing_without_a_yes(user, tmp_path, orphans, flags, answer):
    before = files_under(tmp_path)
    assert "+- Run lint" in user.run("consolidate", "--delete", *flags, stdin=answer).stdout
    assert files_under(tmp_path) == before


def test_consolidate_stops_at_200_lines_and_then_deletes_nothing(user, repository, orphans):
    folder = claude_memory(user, repository / "gone")
    write(folder / "MEMORY.md", "".join(f"- Fact {number}\n" for number in range(300)))
    assert "did not fit" in user.run("consolidate", "--yes", "--delete").stderr
    assert (repository / ".agents/MEMORY.md").read_text().count("\n") == 200
    assert folder.exists()


def test_consolidate_keeps_items_that_only_look_like_repeats(user, repository):
    items = ["Write it in C++", "Write it in C#", "Keep node >= 18", "Keep node <= 18",
             "Push with --force", "Push with --force-with-lease", "Pin Python 3", "Pin Python 3.12",
             "Run it offline", "You can't run it offline"]  # fmt: skip
    listed = "".join(f"- {item}\n" for item in items)
    write(claude_memory(user, repository / "gone") / "MEMORY.md", listed)
    user.run("consolidate", "--yes")
    assert (repository / ".agents/MEMORY.md").read_text().endswith(listed)


def test_consolidate_deletes_nothing_that_it_did_not_merge(user, repository, tmp_path):
    folder, linked = (claude_memory(user, repository / name) for name in ("gone", "linked"))
    write(folder / "db.md", "---\ndescription: Test on a real database\n---\nMocks hid a bug.")
    unread = [write(folder / name, "Precious") for name in ("topics/db.md", "notes.txt")]
    elsewhere = write(tmp_path / "synced/MEMORY.md", "- Shared")
    linked.parent.mkdir(parents=True)
    linked.symlink_to(elsewhere.parent)
    assert f"{folder} stays" in user.run("consolidate", "--yes", "--delete").stderr
    merged = (repository / ".agents/MEMORY.md").read_text()
    assert "- Test on a real database\n  Mocks hid a bug.\n" in merged
    assert all(path.exists() for path in (*unread, elsewhere))
    assert not (folder / "db.md").exists() and not linked.exists()


def test_a_memorys_type_is_read_in_any_letter_case(user, tmp_path):
    ingest(user, write(tmp_path / "slow.md", "---\nType: Feedback\n---\nGo slowly."))
    (note,) = user.home.documents.glob("*.md")
    assert "confidence: high" in note.read_text()
