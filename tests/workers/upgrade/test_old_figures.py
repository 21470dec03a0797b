"""What 0.3 reported for its home, and where the upgrade makes it differ."""

from tests.support.legacy import DATABASE_NOTES


def test_the_same_patterns_are_critical(old):
    found = old.json("critical-patterns")["patterns"]
    assert [note["title"] for note in found] == [
        "Invoice ids are time-ordered UUIDs",
        "Move blocking work off the async runtime",
    ]


def test_the_same_sidecars_are_missing_as_database_notes_come_with_theirs(old):
    counts = old.json("generate-sidecars")
    assert counts == {"generated": 9, "skipped": 3 + DATABASE_NOTES, "failed": 0}
