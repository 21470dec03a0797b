"""Bring the many ways to word a ban down to a few, which phrases can then cover."""

from collections.abc import Iterable
from itertools import islice, product

from reflect.signals.mentions import CLOSE, COMMAND, OPEN, OPTION, STOP, Mention, mentions_in
from reflect.signals.phrases import BREAK, Words
from reflect.signals.wording import simplifying as wording
from reflect.signals.wording import tools

_MOST_NAMES = 100  # each join multiplies them


def simplified(sentence: Words) -> Words:
    """Without the words that change nothing, and with each command's parts as one mention."""
    words: list[str] = []
    for word in _without_brackets(sentence):
        if not (word in wording.LABELS and any(not one.said for one in mentions_in(words[-1:]))):
            words.append(word)
    return _with_branches(_joined(_with_never(wording.FILLERS.without(words))))


def extended(commands: Iterable[str], endings: Words) -> tuple[str, ...]:
    return tuple(islice(map(" ".join, product(commands, endings)), _MOST_NAMES))


def _with_never(words: Words) -> Words:
    """With one word for all the ways to forbid. To "stop `redis-server`" forbids nothing."""
    if not (found := wording.NEGATIONS.find(words)):
        return words
    halts = found.cue.endswith(("stop", "quit")) and any(
        "ing" not in command.said for command in mentions_in(found.after[:1])
    )
    return [*_with_never(found.before), "stop" if halts else "never", *_with_never(found.after)]


def _without_brackets(sentence: Words) -> Words:
    """A limit stays in its place, examples replace what they explain, and a remark goes last."""
    words = list(sentence)
    remarks: list[str] = []
    while OPEN in words:
        start = words.index(OPEN)
        end = words.index(CLOSE, start) if CLOSE in words[start:] else len(words)
        before, after = words[:start], words[end + 1 :]
        inner = [word for word in words[start + 1 : end] if word != OPEN]
        examples = wording.EXAMPLES.strip(inner)
        if wording.INTERRUPTIONS.find(inner):
            words = [*before, STOP, *inner, STOP, *after]
        elif mentions_in(examples[:1]) and (found := wording.EXPLAINED.find([*before, OPEN])):
            words = [*before[: len(found.before) + 1], *examples, *after]
        elif before[-1:] == [COMMAND] and _are_examples(examples, *mentions_in(before[-1:])):
            words = [*before, "or", *examples, *after]
        else:
            words, remarks = [*before, *after], [*remarks, STOP, *inner]
    return [STOP if word == CLOSE else word for word in (*words, *remarks)]


def _are_examples(words: Words, command: Mention) -> bool:
    """After "force push", a command spells it out. After `pnpm`, it may be the one to avoid."""
    return bool(words) and {*words} <= {BREAK, "or", OPTION, *[COMMAND] * bool(command.said)}


def _joined(words: Words) -> Words:
    while found := wording.JOINS.find(words):
        first, second = mentions_in(words[len(found.before) : len(words) - len(found.after)])
        if first == OPTION or second.names == ("sudo",):
            names = extended(second.names, first.names)
        elif found.cue.startswith("pip"):
            names = extended(first.names, extended(["|"], second.names))
        elif second == OPTION or first.names == ("sudo",):
            names = extended(first.names, second.names)
        else:
            break
        words = [*found.before, Mention(COMMAND, names), *found.after]
    return words


def _with_branches(words: Words) -> Words:
    """To "push to main" is `git push main`."""
    for at, word in reversed(list(enumerate(words))):
        is_push = isinstance(word, Mention) and word.names[0].startswith("git push")
        if is_push and (found := wording.DESTINATIONS.find(words[at + 1 :])):
            [push] = mentions_in([word])
            named = [name for name in found.cue.split() if name in tools.BRANCHES]
            is_shared = not {"shared", "protected", "default"}.isdisjoint(found.cue.split())
            names = extended(push.names, ("main", "master") if is_shared else named) or push.names
            said = push.said and f"{push.said} {found.cue}"
            words = [*words[:at], Mention(COMMAND, names, said=said), *found.after]
    return words
