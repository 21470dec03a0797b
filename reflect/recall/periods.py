"""The stretch of time that a query speaks of, such as `last week` or `in June`."""

import re
from datetime import date, timedelta
from typing import NamedTuple

_MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september",
           "october", "november", "december")  # fmt: skip
_MONTH_NUMBERS = {
    spelling: number for number, name in enumerate(_MONTHS, 1) for spelling in (name, name[:3])
} | {"sept": 9}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {"a": 1, "couple of": 2, "few": 3} | {word: n for n, word in enumerate(_NUMBERS, 1)}
_DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}
_LATE_DAYS = 7
# Most queries have none of these, and are spared the compiling of the patterns.
_CUES = frozenset(
    [*_MONTH_NUMBERS, *_WEEKDAYS, *_DAYS, "ago", "last", "past", "today", "yesterday"]
)

_SPAN = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)}) (?P<unit>{'|'.join(_DAYS)})s?"
_CALENDAR = (
    rf"\b(?:(?P<cue>in|on|during|last|of) )?(?:(?P<before>\d\d?)(?:st|nd|rd|th)? (?:of )?)?"
    rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})\b"
    rf"(?: (?P<after>\d\d?)(?:st|nd|rd|th)?\b)?(?:,? (?P<year>20\d\d)\b)?"
)
_CLOCK = r",? \d\d:"  # a date with a time of day is a pasted log's


class Period(NamedTuple):
    start: date
    end: date  # the last day within it
    phrase: str
    every_year: bool = False  # the query gave no year; `start` is the latest such day

    def holds(self, stamp: str) -> bool:
        """Whether a stored time falls in it."""
        cut = len("YYYY-") if self.every_year else 0
        return self.start.isoformat()[cut:] <= stamp[cut:10] <= self.end.isoformat()[cut:]

    def fit(self, day: date) -> float:
        """1 within it, and a half just after: what happened is often written down days later."""
        if self.holds(day.isoformat()):
            return 1.0
        earlier = range(max(day.toordinal() - _LATE_DAYS, 1), day.toordinal())
        return 0.5 * any(self.holds(date.fromordinal(number).isoformat()) for number in earlier)


def period_in(text: str, today: date) -> Period | None:
    text = " ".join(text.lower().split())
    if found := re.search(rf"(?<!\S)(20\d\d-\d\d-\d\d)(?=[\s?.,]|$)(?!{_CLOCK})", text):
        try:
            return Period(day := date.fromisoformat(found[1]), day, found[1])
        except ValueError:
            return None
    if _CUES.isdisjoint(re.findall("[a-z]+", text)):
        return _year(text, today)
    return _month(text, today) or _recent(text, today) or _year(text, today)


def _month(text: str, today: date) -> Period | None:
    """A month, or a day of one."""
    for found in re.finditer(_CALENDAR, text):
        day, month = int(found["before"] or found["after"] or 0), _MONTH_NUMBERS[found["month"]]
        if not (found["cue"] or day or found["year"]):
            continue  # `may` and `march` are verbs too
        if not found["cue"] and re.compile(_CLOCK).match(text, found.end()):
            continue
        year = int(found["year"] or today.year - ((month, day) > (today.month, today.day)))
        last = date(year + month // 12, month % 12 + 1, 1) - timedelta(1)
        if day <= last.day:
            start, end = last.replace(day=day or 1), last.replace(day=day or last.day)
            return Period(start, end, found[0], not found["year"] and found["cue"] != "last")
    return None


def _year(text: str, today: date) -> Period | None:
    found = re.search(r"\b(?:in|during) (20\d\d)\b(?! ?ms\b|[-.]\d)", text)
    if not found or (year := int(found[1])) > today.year:
        return None
    return Period(date(year, 1, 1), date(year, 12, 31), found[0])


def _recent(text: str, today: date) -> Period | None:
    """People count back loosely, so these err on the wide side."""
    if found := re.search(r"\b(today|yesterday)\b", text):
        day = today - timedelta(found[0] == "yesterday")
        return Period(day, day, found[0])
    if found := re.search(rf"\b(?:last|on) ({'|'.join(_WEEKDAYS)})\b", text):
        day = today - timedelta((today.weekday() - _WEEKDAYS.index(found[1])) % 7 or 7)
        return Period(day, day, found[0])
    if found := re.search(rf"\b{_SPAN} ago\b", text):
        day, slack = today - _length(found), timedelta(_DAYS[found["unit"]] // 2)
        return Period(day - slack, day + slack, found[0])
    if found := re.search(rf"\b(?:last|past) {_SPAN}\b", text):
        return Period(today - _length(found), today, found[0])
    if found := re.search(r"\b(this|last|past) (week|month|year)\b", text):
        return Period(*_calendar_unit(found[1], found[2], today), found[0])
    return None


def _calendar_unit(which: str, unit: str, today: date) -> tuple[date, date]:
    if which == "this":
        return _start_of(unit, today), today
    if which == "past":
        return today - timedelta(_DAYS[unit]), today
    end = _start_of(unit, today) - timedelta(1)
    return _start_of(unit, end), today if unit == "week" else end


def _start_of(unit: str, day: date) -> date:
    if unit == "week":
        return day - timedelta(day.weekday())
    return day.replace(month=1 if unit == "year" else day.month, day=1)


def _length(span: re.Match[str]) -> timedelta:
    return timedelta(_DAYS[span["unit"]] * (_COUNTS.get(span["count"]) or int(span["count"])))
