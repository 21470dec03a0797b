"""Tell a teaching from ordinary work, by its wording alone."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from reflect.signals import correction_wording as corrections
from reflect.signals import rule_wording as rules
from reflect.signals.phrases import BREAK, Words, after_all, find, opens_with
from reflect.signals.prose import SECRET, Sentence, sentences_in

EXAMINED = 4000  # characters of a message, from its head and its tail
MOST_RULES = 5
# How reflect, and reflect-kb 0.3, open their requests to a model. They quote old teachings.
_OWN_PROMPTS = ("[reflect: ", "Process the transcript at:")
_MOST_SENTENCES = 60
_LONGEST_RULE = 300
_LONGEST_MESSAGE = 800  # beyond it, a message is a specification or was pasted
_NO_SUBJECT = frozenset(
    {"always", "never", "ever", "use", "remember", "forward", "going", "future", "must", "sure",
     "make", "rule", "allow", "ask", "yes", "deny", "say", "next", "time", "reference", SECRET}
)  # fmt: skip


class Teaching(NamedTuple):
    kind: Literal["rule", "correction"]
    cue: str
    statement: str  # the person's words that carry it
    clear: bool = False  # the statement can stand alone as a note
    everywhere: bool = False  # it says that it holds in every project


def find_teachings(text: str, *, after_failure: bool = False) -> list[Teaching]:
    """The rules, then at most one correction. `text` is one typed message, of bounded length."""
    if _is_slash_command(text) or text.startswith(_OWN_PROMPTS):
        return []
    sentences = sentences_in(text)
    del sentences[_MOST_SENTENCES // 2 : -_MOST_SENTENCES // 2]
    found = list(_rules(sentences))[:MOST_RULES]
    if cue := _objection(sentences, after_failure, soft=not found):
        found.append(Teaching("correction", cue, text.strip()))
    return found


def holds_everywhere(words: list[str]) -> bool:
    return bool(find(rules.EVERYWHERE, words)) and not find(rules.HERE, words)


def without_preamble(statement: str) -> str:
    """A rule without the "no," or "one more thing:" that made sense only in the conversation."""
    rule = statement
    while opening := re.match(r"(?i)(?:and|but|so) |[\w '’]{1,40}[,.!:] ", rule):
        if any(after_all(rules.PREAMBLES, part.words) for part in sentences_in(opening[0])):
            break
        rule = rule[opening.end() :]
    if rule == statement or not rule:
        return statement
    return rule[0].upper() + rule[1:]


def _is_slash_command(text: str) -> bool:
    return text.startswith("/") and text.split(maxsplit=1)[0].count("/") == 1


def _is_assertion(sentence: Sentence) -> bool:
    return not sentence.asks and not _is_limited(sentence.words)


def _objection(sentences: list[Sentence], after_failure: bool, *, soft: bool) -> str:
    opening = sentences[0].words if sentences else []
    if (cue := opens_with(corrections.OBJECTIONS, opening)) and not _is_limited(opening):
        return cue
    for sentence in sentences:
        phrases = [*corrections.REPROACHES]
        if _is_assertion(sentence):
            phrases += [*corrections.CORRECTIONS, *(corrections.EXPECTATIONS if soft else ())]
        if after_failure and not sentence.asks:
            phrases += corrections.REDIRECTIONS
        if cue := find(phrases, sentence.words):
            return cue
    return ""


def _rules(sentences: list[Sentence]) -> Iterator[Teaching]:
    taken = 0
    for number, sentence in enumerate(sentences):
        if number < taken or not _is_assertion(sentence):
            continue
        plain = _plain_cue(sentence.words)
        if not (cue := find(rules.RULES, sentence.words) or plain):
            continue
        start = number - (number > taken and _prepares(sentences[number - 1], sentence))
        taken = number + 1
        taken += taken < len(sentences) and _completes(sentence, sentences[taken])
        group = sentences[start:taken]
        declared = bool(find(rules.DECLARED, sentence.words))
        stated = declared or (bool(plain) and not _specifies_a_task(sentences, number))
        statement = " ".join(part.text for part in group)
        clear = stated and len(statement) <= _LONGEST_RULE and _stands_alone(group)
        everywhere = holds_everywhere([word for part in group for word in (*part.words, BREAK)])
        yield Teaching("rule", cue, statement, clear, everywhere)


def _plain_cue(words: list[str]) -> str:
    point = after_all(rules.PREAMBLES, words)
    reminded = find(rules.REMINDERS, words[: len(words) - len(point)])
    return opens_with((*rules.PLAIN, *(rules.REMINDED if reminded else ())), point)


def _specifies_a_task(sentences: list[Sentence], number: int) -> bool:
    earlier = (sentence.words for sentence in sentences[:number])
    return sum(len(sentence.text) for sentence in sentences) > _LONGEST_MESSAGE or any(
        opens_with(rules.COMMISSIONS, words) or (words[-1] == BREAK and _is_limited(words))
        for words in earlier
    )


def _is_limited(words: list[str]) -> bool:
    return bool(find(rules.ONE_TASK, words))


def _prepares(before: Sentence, rule: Sentence) -> bool:
    """A prohibition gives the rule after it its subject: floats for money, then Decimal."""
    opening = after_all(rules.PREAMBLES, before.words)
    forbids = opens_with(("do not", "we do not"), opening) or find(("^ stop *ing",), before.words)
    return bool(forbids) and _is_assertion(before) and not _forbids(rule)


def _completes(rule: Sentence, after: Sentence) -> bool:
    """A reason, or the other half of a contrast, belongs to the same rule."""
    if not _is_assertion(after):
        return False
    if opens_with(rules.REASONS, after.words):
        return True
    ordered = opens_with(("always|never|use", "do not"), after.words)
    shared = _content(rule.words) & _content(after.words)
    listed = not rule.text.endswith((".", "!"))  # each on a line of its own
    return bool(ordered and shared) and not listed and _forbids(rule) != _forbids(after)


def _content(words: Words) -> set[str]:
    from reflect.notes.terms import STOP_WORDS  # it loads SQLite, and most messages have no rule

    return {*words} - STOP_WORDS - {BREAK}


def _forbids(sentence: Sentence) -> bool:
    return "never" in sentence.words or "not" in sentence.words


def _stands_alone(group: list[Sentence]) -> bool:
    said = [word for sentence in group for word in (*sentence.words, BREAK)]
    words = after_all(rules.PREAMBLES, said)
    subject = _content(words) - _NO_SUBJECT
    first_clause = _first_clause_with_a_subject(words)
    return (
        bool(subject)
        and not group[-1].text.endswith(":")
        and not find((*rules.HEDGES, *rules.ASIDES), words)
        and not find(rules.POINTERS, first_clause)
    )


def _first_clause_with_a_subject(words: Words) -> list[str]:
    """A later "it" has something to refer to: "when you add a route, always test it"."""
    clause: list[str] = []
    for word in words:
        if word == BREAK and _content(clause) - _NO_SUBJECT:
            break
        clause = [] if word == BREAK else [*clause, word]
    return clause
