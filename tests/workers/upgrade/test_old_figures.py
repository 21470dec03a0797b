"""What 0.3 reported for its home, and where the upgrade makes it differ."""

from tests.support.legacy import DATABASE_NOTES, install_legacy_home


def test_the_same_patterns_are_critical(user):
    found = install_legacy_home(user).json("critical-patterns")["patterns"]
    assert [note["title"] for note in found] == [
        "Invoice ids are time-ordered UUIDs",
        "Move blocking work off the async runtime",
    ]


def test_the_same_sidecars_are_missing_as_database_notes_come_with_theirs(user):
    counts = install_legacy_home(user).json("generate-sidecars")
    assert counts == {"generated": 9, "skipped": 3 + DATABASE_NOTES, "failed": 0}
