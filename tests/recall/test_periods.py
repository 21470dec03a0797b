from datetime import date

import pytest

from reflect.recall.periods import period_in

TUESDAY = date(2026, 3, 10)


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("what broke yesterday?", "2026-03-09", "2026-03-09"),
        ("this week", "2026-03-09", "2026-03-10"),
        ("last week", "2026-03-02", "2026-03-10"),
        ("last month", "2026-02-01", "2026-02-28"),
        ("in the past 3 days", "2026-03-07", "2026-03-10"),
        ("two weeks ago", "2026-02-21", "2026-02-27"),
        ("In June", "2025-06-01", "2025-06-30"),
        ("December 2023", "2023-12-01", "2023-12-31"),
        ("on 8th May, 2023", "2023-05-08", "2023-05-08"),
        ("May 8, 2023", "2023-05-08", "2023-05-08"),
        ("the call on 2024-02-29.", "2024-02-29", "2024-02-29"),
    ],
)
def test_the_days_that_a_phrase_means(text, start, end):
    period = period_in(text, TUESDAY)
    assert (str(period.start), str(period.end)) == (start, end)


@pytest.mark.parametrize(
    "text", ["this may march on", "31 February", "2026-13-45", "2026-03-01 10:00 ERROR", "a week"]
)
def test_what_is_no_period(text):
    assert period_in(text, TUESDAY) is None


def test_a_month_without_a_year_is_that_month_of_any_year():
    assert period_in("in June", TUESDAY).holds("2019-06-30T23:00:00Z")
    assert not period_in("in June 2020", TUESDAY).holds("2019-06-30T23:00:00Z")
