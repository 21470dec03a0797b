"""Tell a teaching from ordinary work, by its wording alone."""

from collections.abc import Sequence
from itertools import islice
from typing import Literal, NamedTuple

from reflect.signals.prose import Sentence, sentences_in
from reflect.signals.rules import is_assertion, rules_in
from reflect.signals.wording import corrections
from reflect.signals.wording.context import ONE_TASK

EXAMINED = 4000  # characters of a message, from its head and its tail
# How reflect, and reflect-kb 0.3, open their requests to a model. They quote old teachings.
OWN_PROMPTS = ("[reflect: ", "Process the transcript at:")
_MOST_RULES = 10
_MOST_SENTENCES = 60


class Teaching(NamedTuple):
    kind: Literal["rule", "correction"]
    cue: str
    statement: str  # the person's words that carry it
    stands_alone: bool = False  # these three are as in `Rule`
    clear: bool = False
    everywhere: bool = False


def find_teachings(text: str, *, after_failure: bool = False) -> list[Teaching]:
    """The rules, then at most one correction. `text` is one typed message, of bounded length."""
    if _is_slash_command(text) or text.startswith(OWN_PROMPTS):
        return []
    sentences = sentences_in(text)
    del sentences[_MOST_SENTENCES // 2 : -_MOST_SENTENCES // 2]
    found = [Teaching("rule", *rule) for rule in islice(rules_in(sentences), _MOST_RULES)]
    if cue := _objection(sentences, after_failure=after_failure, has_rule=bool(found)):
        found.append(Teaching("correction", cue, text.strip()))
    return found


def _is_slash_command(text: str) -> bool:
    return text.startswith("/") and text.split(maxsplit=1)[0].count("/") == 1


def _objection(sentences: Sequence[Sentence], *, after_failure: bool, has_rule: bool) -> str:
    """The cue of a correction, or "". A rule says how things ought to be without being one."""
    opening = sentences[0].words if sentences else []
    if (found := corrections.OBJECTIONS.opens(opening)) and not ONE_TASK.find(opening):
        return found.cue
    for sentence in sentences:
        phrases = corrections.REPROACHES
        if is_assertion(sentence):
            phrases |= corrections.CORRECTIONS
            if not has_rule:
                phrases |= corrections.EXPECTATIONS
        if after_failure and not sentence.asks:
            phrases |= corrections.REDIRECTIONS
        if found := phrases.find(sentence.words):
            return found.cue
    return ""
