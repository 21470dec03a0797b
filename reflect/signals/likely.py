"""What is probably a lesson, though nothing in it says that it lasts. A person must decide."""

import re

from reflect.signals.cues import Teaching, find_teachings, without_slash_command
from reflect.signals.phrases import Phrases
from reflect.signals.prose import Sentence, sentences_in
from reflect.signals.rules import holds_everywhere, is_assertion, stands_alone, without_preamble
from reflect.signals.tasks import limits_the_task
from reflect.signals.wording.context import HOLDS
from reflect.signals.wording.corrections import WAYS_OF_WORKING
from reflect.signals.wording.rules import ORDERS

_LONGEST_MESSAGE = 800
_FEWEST_WORDS, _MOST_WORDS = 4, 50
# A reproach is an order put as a question. Some verbs only ask for a reason.
_WHY = r"(?i)(?:(?:and|but|so|also|wait|hm+|ok),? )?why "
_NO_REASON = r" (?!(?:think|cho|pick|decid|say|suggest|recommend|need|want|not|do\b|go\b))"
_REPROACHES = {
    rf"{_WHY}(?:didn['’]?t you|did you not){_NO_REASON}": "",
    rf"{_WHY}did you{_NO_REASON}": "don't ",
    rf"{_WHY}are you(?: still)?{_NO_REASON}(?=\w+ing )": "stop ",
}
# These open with a verb, and yet say how things stand.
_STATEMENTS = Phrases({
    "keep the limit at 5": "keep|set|limit|pin|make|raise|lower|bump|change|switch *",
    "use Node 22 now": "* .. .. now|instead $",
    "batch size is 500": "* *? *? is|are|should|must",
})  # fmt: skip
_SUPPOSITIONS = Phrases({
    "if it is 5": "if|suppose|assume|imagine|say|says|think|thought|guess|was|were|would|could",
})  # fmt: skip


def lessons_in(text: str) -> list[Teaching]:
    """The rules that make sense alone or, failing those, the one sentence most like a rule."""
    teachings = find_teachings(text)
    if rules := [teaching for teaching in teachings if teaching.stands_alone]:
        return rules
    sentences = sentences_in(without_slash_command(text)) if len(text) <= _LONGEST_MESSAGE else []
    for number, sentence in enumerate(sentences):
        if (cue := _cue(sentence)) and not limits_the_task(sentences, number):
            everywhere = holds_everywhere(sentence.words)
            return [Teaching("rule", cue, sentence.text, True, False, everywhere)]
    return []


def news_in(text: str) -> list[Teaching]:
    """Sentences that may outdate a note. "Run it on port 4000" is not clear: it may be for once."""
    sentences = sentences_in(without_slash_command(text)) if len(text) <= _LONGEST_MESSAGE else []
    return [
        Teaching("rule", "news", one.text, True, clear=not _is_an_order(one))
        for one in sentences
        if _may_last(one) and not _SUPPOSITIONS.find(one.words)
    ]


def as_rule(statement: str) -> str:
    """Worded for a note: "why didn't you run the linter?" is "Run the linter"."""
    return _order_in(statement) or without_preamble(statement)


def _cue(sentence: Sentence) -> str:
    if len(sentence.words) < _FEWEST_WORDS:
        return ""
    if order := sentences_in(_order_in(sentence.text)):
        return "why" if _may_last(order[0]) else ""
    found = WAYS_OF_WORKING.find(sentence.words)
    return found.cue if found and _may_last(sentence) else ""


def _order_in(reproach: str) -> str:
    for opening, instead in _REPROACHES.items():
        if found := re.match(opening, reproach):
            order = instead + reproach[found.end() :].rstrip("?! ").removesuffix(" just now")
            return order[:1].upper() + order[1:]
    return ""


def _is_an_order(sentence: Sentence) -> bool:
    return bool(ORDERS.opens(sentence.words)) and not _STATEMENTS.opens(sentence.words)


def _may_last(sentence: Sentence) -> bool:
    lasts = is_assertion(sentence) and not HOLDS.find(sentence.words)
    return lasts and len(sentence.words) <= _MOST_WORDS and stands_alone(sentence.words)
