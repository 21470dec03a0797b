import json
import shutil

import pytest

from reflect.notes.note import read_note
from tests.support.legacy import LEGACY, install_legacy_home
from tests.support.places import FIXTURES
from tests.support.user import files_under

FLEET = FIXTURES / "fleet"
ROTATION = "drain-the-queue-before-rotating-broker-credentials-71c9d0"
IDS = [
    "ask-before-closing-a-customer-ticket-9005a4",
    "builds-fail-on-the-old-arm-runner-f88936",
    "dates-in-reports-are-iso-0e1dba",
    ROTATION,
    "nightly-export-overlaps-itself-a86665",
    "quote-a-source-beside-every-figure-c4b387",
    "thumbnails-come-out-rotated-for-phone-photos-1ec930",
    "use-the-staging-bucket-for-dry-runs-9778be",
]


def ingest(user, *flags, root=FLEET, code=0):
    report = user.json("fleet", "ingest", "--root", root, "--no-reindex", *flags, code=code)
    return tuple(report[key] for key in ("imported", "deduped", "skipped", "errors"))


def status(user):
    report = user.json("fleet", "status")
    return report["documents"], report["occurrences"], report["promotion_candidates"]


def fields(user, id):
    return read_note((user.home.documents / f"{id}.md").read_bytes()).fields


def test_a_dry_run_counts_a_repeat_as_one_and_writes_nothing(user):
    assert ingest(user, "--dry-run") == (8, 1, 2, 0)  # 0.3 said 9 and 0
    assert files_under(user.folder) == {}


def test_each_import_raises_the_occurrences(user):
    assert (ingest(user), status(user)) == ((8, 1, 2, 0), (8, 9, 0))
    assert sorted(path.stem for path in user.home.documents.glob("*.md")) == IDS
    assert (ingest(user), status(user)) == ((0, 9, 2, 0), (8, 18, 1))
    assert (ingest(user), status(user)) == ((0, 9, 2, 0), (8, 27, 8))
    assert (user.home.kb / "metrics.jsonl").read_text().count("fleet_promotion_candidate") == 8
    old = read_note((LEGACY / "learnings" / "documents" / f"{ROTATION}.md").read_bytes()).fields
    differences = {"occurrences": 6, "source_path": str(FLEET / "patterns.jsonl")}
    assert fields(user, ROTATION) == old | differences
    assert fields(user, IDS[1]).items() >= {"workflow_state": "archived", "domain": "ops"}.items()
    assert fields(user, IDS[4])["supersedes"] == "disc-0007"


def test_the_old_ledger_is_continued_and_only_one_line_of_its_note_changes(user):
    install_legacy_home(user)
    path = user.home.documents / f"{ROTATION}.md"
    before = path.read_text()
    assert status(user) == (1, 3, 1)
    assert (ingest(user), status(user)) == ((7, 2, 2, 0), (8, 12, 1))
    assert path.read_text() == before.replace("occurrences: 3", "occurrences: 5")


def test_a_note_is_recalled_only_once_promoted_and_an_archived_one_stays_away(user):
    ingest(user)
    assert user.search("thumbnails rotated") == []
    user.run("fleet", "promote", "thumbnails")
    user.run("archive", IDS[0])
    assert ingest(user) == (0, 9, 2, 0)
    assert user.search("thumbnails rotated") == [IDS[6]]
    assert fields(user, IDS[6])["authority"] == "promoted"
    assert not (user.home.documents / f"{IDS[0]}.md").exists()
    user.write_note("own", "Mine.")
    assert "did not come from a fleet" in user.run("fleet", "promote", "own", code=1).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_files_saved_another_way_give_the_same_notes(user, tmp_path, encoding):
    root = shutil.copytree(FLEET, tmp_path / "fleet", copy_function=shutil.copyfile)
    for path in root.iterdir():
        text = path.read_text().replace('"title"', '"Title"').replace("}\n", "}\n\n")
        path.write_text(
            text + '{"name": "Café"}' * (path.stem == "patterns"), encoding, None, "\r\n"
        )
    assert ingest(user, root=root) == (9, 1, 2, 0)
    assert {path.stem for path in user.home.documents.glob("*.md")} == {*IDS, "café-1998db"}


def test_problems_are_named_by_file_and_line_and_secrets_are_masked(user, tmp_path):
    token = "ghp_" + "d4" * 18
    (tmp_path / "patterns.jsonl").write_text(f"[1]\n\n{json.dumps({'title': f'Use {token}'})}\n{{")
    (tmp_path / "corrections.md").mkdir()
    result = user.run("fleet", "ingest", "--root", tmp_path, code=1)
    assert "patterns.jsonl:1: not a JSON object" in result.stderr
    assert "patterns.jsonl:4: not valid JSON" in result.stderr
    assert "Error: corrections.md: cannot be read" in result.stderr
    assert "d4d4" not in str(files_under(user.folder))
    assert ingest(user, "--kinds", "patterns", root=tmp_path) == (0, 1, 2, 0)
    user.run("fleet", "ingest", "--root", tmp_path, "--kinds", "rumours", code=2)


@pytest.mark.parametrize(("key", "size", "limit"), [("title", 16, "64 KiB"), ("body", 20, "1 MiB")])
def test_an_entry_over_a_limit_is_refused_and_never_leaves_quarantine(user, key, size, limit):
    (user.folder / "patterns.jsonl").write_text(json.dumps({key: "x" * 2**size}))
    assert limit in user.run("fleet", "ingest", "--root", user.folder, code=1).stderr
    assert list(user.home.documents.glob("*.md")) == []
