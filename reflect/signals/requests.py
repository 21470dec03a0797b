"""What a person asks of the memory itself: to forget a rule, or to keep out of a session."""

import re
from typing import NamedTuple

from reflect.signals.prose import Sentence, sentences_in
from reflect.signals.rules import is_assertion
from reflect.signals.wording import requests as wording

_SESSIONS = ("session", "conversation", "chat")
_LONGEST = 400


class Request(NamedTuple):
    about: str | None  # the rule to forget: "" for the latest one, None for the whole session
    rest: str = ""  # of the sentence


def request_in(text: str) -> Request | None:
    if not _has_any(text, (*wording.CLUES, *_SESSIONS)):
        return None
    return next(filter(None, map(request_of, sentences_in(text))), None)


def request_of(sentence: Sentence) -> Request | None:
    text, words = sentence.text, sentence.words[sentence.words[:1] in (["actually"], ["no"]) :]
    if sentence.asks:
        return None
    if _has_any(text, _SESSIONS) and wording.KEEP_OUT.opens(words):
        return Request(None)
    if len(text) > _LONGEST or not (_has_any(text, wording.CLUES) and is_assertion(sentence)):
        return None
    for pattern in wording.FORGET:
        if found := re.match(pattern, text.replace("’", "'"), re.IGNORECASE):
            asked = text[: found.start("rest") + len("just ")] if found["rest"] else text
            about = found["after"] or found["said"] or found["before"] or ""
            is_waiver = re.search(wording.WAIVER, asked, re.IGNORECASE)
            return None if is_waiver else Request(about, found["rest"] or "")
    return None


def _has_any(text: str, clues: tuple[str, ...]) -> bool:
    return any(map(text.lower().__contains__, clues))
