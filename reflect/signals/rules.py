"""Find the rules in a message, and judge which are clear enough to be a note as they stand."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reflect.signals import tasks
from reflect.signals.dictation import Dictation, dictation_in
from reflect.signals.phrases import BREAK, Found, Phrases, Words, starts_clause
from reflect.signals.prose import SECRET, Sentence, sentences_in
from reflect.signals.wording import context
from reflect.signals.wording import rules as wording

_LONGEST_RULE = 300
_DICTATED = r"(?i)remember: *\w"  # with a comma, it may only be a reminder
_OPENING = r"(?i)(?:and|but|so) |[\w '’]{1,40}[,.!:] "
_TURN_TO_A_RULE = r"(?i),? (?:and|but) (?=(?:from now on|going forward|in (?:the )?future),? \w)"
# A rule with no other words is about nothing: "always allow", "never again".
_NO_SUBJECT = frozenset(
    {"always", "never", "ever", "use", "remember", "forward", "going", "future", "must", "sure",
     "make", "rule", "allow", "ask", "yes", "deny", "say", "next", "time", "reference", SECRET}
)  # fmt: skip


class Rule(NamedTuple):
    cue: str
    statement: str  # the person's words that carry it
    stands_alone: bool  # it makes sense, as a rule, out of the conversation
    clear: bool  # and it is plainly one, so it may be a note at once
    everywhere: bool  # it says that it holds in every project


class _Form(NamedTuple):
    """A marker, and the statements that make a rule with it."""

    marker: Phrases
    statement: Phrases
    declared: bool = False  # it says outright that it outlasts the task


# The surer the marker, the less is asked of the statement.
_FORMS = (
    _Form(wording.DECLARATIONS, wording.ANYTHING, declared=True),
    _Form(wording.FUTURES, wording.DIRECTIVES, declared=True),
    _Form(wording.PROJECT_WIDE, wording.NORMS, declared=True),
    _Form(wording.EMPHASES, wording.DIRECTIVES),
    _Form(wording.OCCASIONS, wording.DIRECTIVES),
    _Form(wording.RECURRENCES, wording.ROUTINES),
    _Form(wording.GENERALITIES, wording.CHOICES),
    _Form(wording.REMINDERS, wording.HABITS),
)


def rules_in(sentences: Sequence[Sentence]) -> Iterator[Rule]:
    sentences = _with_antecedents(sentences)
    end = 0  # of the sentences that the last rule took
    for number, sentence in enumerate(sentences):
        if number < end or not is_assertion(sentence):
            continue
        cue, stated = _cue(sentences, number)
        if not cue or tasks.limits_the_task(sentences, number):
            continue
        prepared = number > end and _prepares(sentences[number - 1], sentence)
        completed = number + 1 < len(sentences) and _completes(sentence, sentences[number + 1])
        start, end = number - prepared, number + 1 + completed
        statement = " ".join(part.text for part in sentences[start:end])
        words = joined(sentences[start:end])
        disowned = context.DISOWNINGS.find(joined(sentences[start : end + 1]))
        alone = not disowned and not statement.endswith(":") and stands_alone(words)
        clear = stated and alone and len(statement) <= _LONGEST_RULE
        yield Rule(cue, statement, alone, clear, holds_everywhere(words))


def dictated_rule(dictation: Dictation) -> Rule | None:
    """None where the words are better judged one by one: a lone English sentence, or a list."""
    sentences = sentences_in(dictation.words)
    if dictation.in_english:
        earlier = sentences_in(dictation.before)
        is_lone = [one.text for one in sentences] == [dictation.words.strip()]
        if is_lone or (sentences and all(one.listed for one in sentences)):
            return None
        if sentences and tasks.limits_the_task([*earlier, sentences[0]], len(earlier)):
            return None
    everywhere = holds_everywhere(joined(sentences))
    return Rule("remember", dictation.marker + dictation.words, True, True, everywhere)


def is_assertion(sentence: Sentence) -> bool:
    """Neither a question nor meant for this task only."""
    return not sentence.asks and not context.ONE_TASK.find(sentence.words)


def holds_everywhere(words: Words) -> bool:
    return bool(context.EVERYWHERE.find(words)) and not context.HERE.find(words)


def joined(sentences: Sequence[Sentence]) -> list[str]:
    return [word for sentence in sentences for word in (*sentence.words, BREAK)]


def without_preamble(statement: str) -> str:
    """A rule without the "no," or "one more thing:" that made sense only in the conversation."""
    if (dictation := dictation_in(statement)) and not dictation.before and dictated_rule(dictation):
        return dictation.words.strip()
    rule = _without_task(statement)
    while opening := re.match(_OPENING, rule):
        if not all(map(_is_preamble, sentences_in(opening[0]))):
            break
        rule = rule[opening.end() :]
    if rule == statement or not rule:
        return statement
    return rule[0].upper() + rule[1:]


def _with_antecedents(sentences: Sequence[Sentence]) -> list[Sentence]:
    """With "`dist/` is generated. Never edit it." as one sentence."""
    whole: list[Sentence] = []
    for sentence in sentences:
        if whole and context.BANS_OF_IT.find(sentence.words) and not _forbids(whole[-1]):
            before = whole[-1]
            text, words = f"{before.text} {sentence.text}", joined([before, sentence])[:-1]
            if tasks.is_lasting_ban(both := before._replace(text=text, words=words)):
                whole[-1] = both
                continue
        whole.append(sentence)
    return whole


def _without_task(statement: str) -> str:
    """Of "fix the test, and from now on use pnpm", only the second half lasts."""
    *task, rule = re.split(_TURN_TO_A_RULE, statement, maxsplit=1)
    words = joined(sentences_in(rule))
    refers_back = not {"it", "them", "that", "so"}.isdisjoint(words)
    after_task = task and not any(rules_in(sentences_in(task[0])))
    return rule if after_task and _has_subject(words) and not refers_back else statement


def _cue(sentences: Sequence[Sentence], number: int) -> tuple[str, bool]:
    """The words that make a sentence look like a rule, and whether they plainly state one."""
    words = sentences[number].words
    point = context.PREAMBLES.strip(words)
    if re.match(_DICTATED, sentences[number].text):
        return "remember", True
    for form in _FORMS:
        if cue := _marked(form, words):
            return cue, form.declared or not tasks.may_limit_the_task(sentences, number)
    if found := wording.ABSOLUTES.opens(point) or _heading_of_rules(sentences, number):
        return found.cue, not tasks.may_limit_the_task(sentences, number)
    others = [*sentences[:number], *sentences[number + 1 :]]
    if (found := wording.FACTS.opens(point)) and all(map(_is_preamble, others)):
        return found.cue, BREAK not in found.after[:-1]
    if _is_plain_rule(sentences[number]):
        return "plain rule", _is_all_that_is_asked(sentences, number)
    hint = wording.HINTS.find(words)
    return hint.cue if hint else "", False


def _marked(form: _Form, words: Words) -> str:
    """The marker, if the sentence has this form."""
    if not (marker := form.marker.find(words)):
        return ""
    leads = starts_clause(marker.before) and any(word != BREAK for word in marker.after)
    rest = context.PREAMBLES.strip(marker.after if leads else [*marker.before, *marker.after])
    narrates = form.statement is wording.ANYTHING and context.NARRATIVES.opens(rest)
    return marker.cue if form.statement.opens(rest) and not narrates else ""


def _heading_of_rules(sentences: Sequence[Sentence], number: int) -> Found | None:
    """Of the list that this sentence is in, if it is such as "Ground rules:" or "From now on:"."""
    heading = next((one for one in reversed(sentences[: number + 1]) if not one.listed), None)
    if not (sentences[number].listed and heading and heading.text.endswith(":")):
        return None
    return wording.DECLARATIONS.find(heading.words)


def _is_plain_rule(sentence: Sentence) -> bool:
    point = context.PREAMBLES.strip(sentence.words)
    if context.HOLDS.find(point) and not context.HABITUAL.find(point):
        return False
    if wording.PLAIN_RULES.opens(point):
        return True
    return bool(wording.BANNING.find(point)) and tasks.is_lasting_ban(sentence)


def _is_all_that_is_asked(sentences: Sequence[Sentence], number: int) -> bool:
    """Nothing leads up to the rule but others and reproaches, and no task follows it."""
    leads = wording.ABSOLUTES | wording.FACTS | context.REPROACHES | context.SETUPS
    return not tasks.may_limit_the_task(sentences, number) and (
        all(
            _is_preamble(s) or leads.opens(s.words) or _is_plain_rule(s) for s in sentences[:number]
        )
        and not any(
            tasks.sets_a_task(later) and not context.SUBSTITUTES.find(later.words)
            for later in sentences[number + 1 :]
        )
        and not context.COMMISSIONS.opens(sentences[number].words)
    )


def _is_preamble(sentence: Sentence) -> bool:
    return not context.PREAMBLES.strip(sentence.words)


def _prepares(before: Sentence, rule: Sentence) -> bool:
    """A prohibition gives the rule after it its subject: floats for money, then Decimal."""
    forbids = context.PROHIBITIONS.opens(context.PREAMBLES.strip(before.words))
    return bool(forbids) and is_assertion(before) and not _forbids(rule)


def _completes(rule: Sentence, after: Sentence) -> bool:
    """A reason, or the other half of a contrast, belongs to the same rule."""
    if not is_assertion(after):
        return False
    if context.REASONS.opens(after.words):
        return True
    apart = after.listed or not rule.text.endswith((".", "!"))  # each on a line of its own
    contrasts = context.ALTERNATIVES.opens(after.words) and _forbids(rule) != _forbids(after)
    return bool(contrasts and not apart and _content(rule.words) & _content(after.words))


def _forbids(sentence: Sentence) -> bool:
    return "never" in sentence.words or "not" in sentence.words


def stands_alone(words: Words) -> bool:
    point = context.PREAMBLES.strip(words)
    return (
        _has_subject(point)
        and not (context.HEDGES | context.ASIDES).find(point)
        and not context.POINTERS.find(_up_to_first_subject(point))
    )


def _up_to_first_subject(words: Words) -> Words:
    """A later "it" has something to refer to: "when you add a route, always test it"."""
    pauses = (at for at, word in enumerate(words) if word in (BREAK, "unless"))
    ends = (at for at in pauses if _has_subject(words[:at]))
    return words[: next(ends, len(words))]


def _has_subject(words: Words) -> bool:
    return bool(_content(words) - _NO_SUBJECT)


def _content(words: Words) -> set[str]:
    from reflect.notes.terms import STOP_WORDS  # it loads SQLite, and most messages have no rule

    return {*words} - STOP_WORDS - {BREAK}
