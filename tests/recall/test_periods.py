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
        ("3 Sept 2025", "2025-09-03", "2025-09-03"),
        ("back in Jan", "2026-01-01", "2026-01-31"),
        ("on 2 March 10:00", "2026-03-02", "2026-03-02"),
        ("in 2024", "2024-01-01", "2024-12-31"),
        ("last Friday", "2026-03-06", "2026-03-06"),
        ("on Tuesday", "2026-03-03", "2026-03-03"),
        ("ten days ago", "2026-02-28", "2026-02-28"),
        ("the last couple of days", "2026-03-08", "2026-03-10"),
        ("the call on 2024-02-29.", "2024-02-29", "2024-02-29"),
    ],
)
def test_the_days_that_a_phrase_means(text, start, end):
    period = period_in(text, TUESDAY)
    assert (str(period.start), str(period.end)) == (start, end)


@pytest.mark.parametrize(
    "text",
    [
        "this may march on",
        "31 February",
        "2026-13-45",
        "2026-03-01 10:00 ERROR",
        "Jun 12 10:20:11 sshd",
        "a week",
        "built in 2014 ms",
        "in 2048 bytes",
    ],
)
def test_what_is_no_period(text):
    assert period_in(text, TUESDAY) is None


def test_a_month_without_a_year_is_that_month_of_any_year():
    assert period_in("in June", TUESDAY).holds("2019-06-30T23:00:00Z")
    assert not period_in("in June 2020", TUESDAY).holds("2019-06-30T23:00:00Z")
