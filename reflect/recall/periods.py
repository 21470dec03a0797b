"""The stretch of time that a query speaks of, such as `last week` or `in June`."""

import re
from datetime import date, timedelta
from typing import NamedTuple

_MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september",
           "october", "november", "december")  # fmt: skip
_COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}
_LATE_DAYS = 7
_CUES = frozenset([*_MONTHS, *_DAYS, "ago", "days", "weeks", "months", "today", "yesterday"])

_UNIT = f"(?P<unit>{'|'.join(_DAYS)})s?"
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})"
_CALENDAR = (
    rf"\b(?:(?P<cue>in|on|during|last|of) )?(?:(?P<before>\d\d?)(?:st|nd|rd|th)? (?:of )?)?"
    rf"(?P<month>{'|'.join(_MONTHS)})\b"
    rf"(?: (?P<after>\d\d?)(?:st|nd|rd|th)?\b)?(?:,? (?P<year>20\d\d)\b)?"
)


class Period(NamedTuple):
    start: date
    end: date  # the last day within it
    phrase: str
    every_year: bool = False  # the query gave no year; `start` is the latest such day

    def holds(self, stamp: str) -> bool:
        """Whether a stored time falls in it."""
        cut = 5 if self.every_year else 0
        return self.start.isoformat()[cut:] <= stamp[cut:10] <= self.end.isoformat()[cut:]

    def is_just_before(self, day: date) -> bool:
        """What happened is often written down some days later."""
        earlier = range(max(day.toordinal() - _LATE_DAYS, 1), day.toordinal())
        return any(self.holds(date.fromordinal(number).isoformat()) for number in earlier)


def period_in(text: str, today: date) -> Period | None:
    text = " ".join(text.lower().split())
    if found := re.search(r"(?<!\S)(20\d\d-\d\d-\d\d)(?=[\s?.,]|$)(?! \d\d:)", text):
        try:
            return Period(day := date.fromisoformat(found[1]), day, found[1])
        except ValueError:
            return None
    if _CUES.isdisjoint(re.findall("[a-z]+", text)):
        return None
    return _named(text, today) or _relative(text, today)


def _named(text: str, today: date) -> Period | None:
    for found in re.finditer(_CALENDAR, text):
        day, month = int(found["before"] or found["after"] or 0), _MONTHS.index(found["month"]) + 1
        if not (found["cue"] or day or found["year"]):
            continue  # `may` and `march` are verbs too
        year = int(found["year"] or today.year - ((month, day) > (today.month, today.day)))
        last = date(year + month // 12, month % 12 + 1, 1) - timedelta(1)
        if day <= last.day:
            start, end = last.replace(day=day or 1), last.replace(day=day or last.day)
            return Period(start, end, found[0], not found["year"] and found["cue"] != "last")
    return None


def _relative(text: str, today: date) -> Period | None:
    """People count back loosely, so these err on the wide side."""
    if found := re.search(r"\b(today|yesterday)\b", text):
        day = today - timedelta(found[0] == "yesterday")
        return Period(day, day, found[0])
    if found := re.search(rf"\b{_COUNT} {_UNIT} ago\b", text):
        unit = _DAYS[found["unit"]]
        day, slack = today - timedelta(unit * _count(found)), timedelta(unit // 2)
        return Period(day - slack, day + slack, found[0])
    if found := re.search(rf"\b(?:last|past) {_COUNT} {_UNIT}\b", text):
        return Period(today - timedelta(_DAYS[found["unit"]] * _count(found)), today, found[0])
    if found := re.search(r"\b(this|last|past) (week|month|year)\b", text):
        start = _start_of(found[2], today)
        if found[1] == "this":
            return Period(start, today, found[0])

        if found[1] == "past":
            return Period(today - timedelta(_DAYS[found[2]]), today, found[0])
        before = start - timedelta(1)
        return Period(
            _start_of(found[2], before), today if found[2] == "week" else before, found[0]
        )
    return None


def _start_of(unit: str, day: date) -> date:
    if unit == "week":
        return day - timedelta(day.weekday())
    return day.replace(month=1 if unit == "year" else day.month, day=1)


def _count(found: re.Match[str]) -> int:
    return _COUNTS.get(found["count"]) or int(found["count"])
