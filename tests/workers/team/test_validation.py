"""`reflect validate`."""

import json
from pathlib import Path

import pytest

VALID = "---\ntitle: Use pnpm\ncreated: 2026-01-02\nconfidence: high\nextra: 1\n---\nBody\n"


def write(text, name="note.md", encoding="utf-8"):
    path = Path("documents", name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_valid_note_passes_however_it_was_saved(user, encoding):
    write(VALID.replace("\n", "\r\n"), encoding=encoding)
    assert user.json("validate") == {"ok": True, "checked": 1, "problems": []}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title: Use pnpm\n", "", "'title' is a required"),
        ("2026-01-02", "2026-02-30", "YYYY-MM-DD"),
        ("high", "0.9", "confidence: 0.9 is not one of"),
        ("extra: 1", "tags: [a, a]", "non-unique"),
        ("extra: 1", "symptoms: ['']", "symptoms[0]"),
        ("extra: 1", "extra: [", "not valid YAML"),
        ("extra: 1", "personal: true", "is marked personal"),
        ("Body", "ghp_" + "a1" * 18, "may hold a secret (github_token)"),
        ("Body", "x" * 2**20, "1 MiB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named_with_its_file(user, old, new, message):
    write(VALID.replace(old, new))

    (problem,) = user.json("validate", ".", code=1)["problems"]

    assert problem["file"] == "documents/note.md"
    assert message in problem["message"]


def test_a_broken_sidecar_is_a_fault(user):
    path = write("- not a mapping", "note.entities.yaml")
    assert "must be a mapping" in user.run("validate", path, code=1).stdout


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ({"required": ["owner"]}, "'owner' is a required"),
        ({"type": 7}, "is not a JSON schema"),
        ({"$ref": "other.json"}, "which is not in it"),
    ],
)
def test_the_repositorys_own_schema_is_used(user, schema, message):
    write(VALID)
    Path("schema").mkdir()
    Path("schema/frontmatter.schema.json").write_text(json.dumps(schema))

    assert message in user.run("validate", code=1).output


def test_nothing_to_check_is_an_error(user):
    assert "no documents/" in user.json("validate", code=1)["error"]
    assert "does not exist" in user.json("validate", "absent.md", code=1)["error"]
    assert "git repository" in user.json("validate", "--staged", code=1)["error"]
