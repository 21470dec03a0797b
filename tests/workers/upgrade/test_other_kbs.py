from reflect.notes.note import read_note
from tests.support.legacy import DATABASE_NOTES
from tests.support.memories import write


def test_shards_policies_and_the_oldest_knowledge_base_become_notes(user):
    sources = {
        ".learnings/shards/ledger/documents/tip.md": "# Round per line",
        ".learnings/shards/ledger/branches/vat/documents/tip.md": "# Store cents",
        ".claude/global-learnings/documents/early.md": "# Squash before merging",
        ".claude/global-learnings/archived/gone.md": "# Use subversion",
        ".reflect/policy-rules.jsonl": '{"tool": "Bash", "pattern": "mkfs", "decision": "deny"}',
    }
    for name, text in sources.items():
        write(user.folder / name, text)
    user.run("upgrade")
    notes = [read_note(path.read_bytes()) for path in user.home.documents.glob("*.md")]
    assert {note.title: note.only_in for note in notes} == {
        "Round per line": "ledger",
        "Store cents": "ledger",
        "Squash before merging": "",
        "Deny Bash `mkfs`": "",
    }
    assert (user.home.kb / "archived" / "gone.md").exists()
    assert all((user.folder / name).read_text() == text for name, text in sources.items())


def test_what_the_old_tool_wrote_beside_a_moved_knowledge_base_is_found(old, monkeypatch, tmp_path):
    usual, moved = old.home.kb, tmp_path / "kb"
    (moved / "documents").mkdir(parents=True)
    for path in (usual / "documents").glob("[!l]*"):
        path.rename(moved / "documents" / path.name)
    monkeypatch.setenv("GLOBAL_LEARNINGS_PATH", str(moved))
    assert old.json("metrics", "stats")["all_time"]["total_events"] == 12
    assert old.json("stats")["documents"] == 12 + DATABASE_NOTES


def test_hook_notes_and_policies_are_found_where_its_variables_put_them(old, monkeypatch, tmp_path):
    note = write(tmp_path / "hooked" / "lrn-mini-1-a.md", "# Quote the glob")
    rules = write(tmp_path / "rules.jsonl", '{"pattern": "mkfs", "decision": "deny"}')
    monkeypatch.setenv("REFLECT_LEARNINGS_DIR", str(note.parent))
    monkeypatch.setenv("REFLECT_POLICY_FILE", str(rules))
    assert old.search("quote glob") == [note.stem] and len(old.search("mkfs")) == 1
