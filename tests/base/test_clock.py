from datetime import UTC, datetime

import pytest

from reflect.clock import parse_time, parse_when
from reflect.errors import BadInput

NOW = datetime(2026, 6, 29, 10, 20, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "moment"),
    [
        ("90m", datetime(2026, 6, 29, 8, 50, tzinfo=UTC)),
        ("2", datetime(2026, 6, 27, 10, 20, tzinfo=UTC)),
        ("2026-06-01T12:00+02:00", datetime(2026, 6, 1, 10, tzinfo=UTC)),
        ("24 March 2026", datetime(2026, 3, 24, tzinfo=UTC)),
    ],
)
def test_ages_and_times(typed, moment):
    assert parse_when(typed, NOW) == moment


@pytest.mark.parametrize(("word", "day"), [("today", 29), ("Yesterday", 28)])
def test_a_named_day_starts_at_local_midnight(word, day):
    noon = datetime(2026, 6, 29, 12).astimezone()
    assert parse_when(word, noon) == datetime(2026, 6, day).astimezone()


def test_an_ambiguous_date_is_not_guessed():
    assert parse_time("01/02/2026") is None
    with pytest.raises(BadInput, match="use 2026-06-29"):
        parse_when("01/02/2026", NOW)
