"""Read each thing that a sentence lists as if it stood alone.

"Never read or edit `a`, `b` or the config without a backup" says of `b` both "never read <it>
without a backup" and "never edit <it> without a backup".
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from reflect.signals.mentions import COMMAND, Mention, Stop
from reflect.signals.phrases import BREAK, Words
from reflect.signals.prose import NAME
from reflect.signals.wording import lists as wording

IT = "<it>"

_MOST_VERBS = 6  # that share an object: each is one more reading of every member


class _Item(NamedTuple):
    joint: Literal["or", "and", "comma", "stop"]  # what parts it from the one before
    start: int
    words: list[str]


def readings_in(sentence: Words) -> Iterator[tuple[Mention, list[Words]]]:
    """Each mention, with the sentence once for each verb that governs it, and `IT` in its place."""
    for first, *others in _lists(_items(sentence)):
        shared = first.start + (_opening(first.words) if others else 0)
        for at, mention in _mentions(sentence[first.start : shared], first.start):
            yield mention, [[*sentence[:at], IT, *sentence[at + 1 :]]]
        members = [first.words[shared - first.start :], *(item.words for item in others)]
        last = (others or [first])[-1]
        opening, closing = sentence[:shared], sentence[last.start + len(last.words) :]
        for number, clauses in enumerate(_with_verbs(members)):
            member = members[number]
            for at, mention in _mentions(member):
                after = [*member[at + 1 :], *_ending(member, members[number + 1 :]), *closing]
                leads = [clause[: at - len(member)] for clause in clauses]
                yield mention, [[*opening, *lead, IT, *after] for lead in leads]


def _items(sentence: Words) -> list[_Item]:
    items = [_Item("stop", 0, [])]
    for at, word in enumerate(sentence):
        last = items[-1]
        if word == BREAK:
            items.append(_Item("stop" if isinstance(word, Stop) else "comma", at + 1, []))
        elif word in ("or", "nor") or (word == "and" and _joins_mentions(sentence, at)):
            if not last.words and last.joint == "comma":
                items.pop()
            joint: Literal["and", "or"] = "and" if word == "and" else "or"
            items.append(_Item(joint if items[-1].words else "stop", at + 1, []))
        else:
            last.words.append(word)
    return items


def _joins_mentions(sentence: Words, at: int) -> bool:
    """Any other "and" begins a new order, as in "never do this, and do that"."""
    shape = "".join(
        "x" if isinstance(word, Mention) else "," if word == BREAK else " "
        for word in sentence[max(at - 4, 0) : at + 2]
    )
    return at + 1 < len(sentence) and shape.endswith(("x x", "x,x, x"))


def _lists(items: list[_Item]) -> list[list[_Item]]:
    lists = [[items[-1]]]
    for before in items[-2::-1]:
        item, *later = lists[-1]
        if item.joint in ("or", "and") or (item.joint == "comma" and _goes_on(before, item, later)):
            lists[-1].insert(0, before)
        else:
            lists.append([before])
    return lists[::-1]


def _goes_on(before: _Item, item: _Item, later: list[_Item]) -> bool:
    """Whether a comma is a list's. That in "never guess, check the docs or ask" is not."""
    if _is_name(item.words):
        return bool(later) or _is_name(before.words)
    if all(one.joint != "or" for one in later) or wording.CLAUSES.find(item.words):
        return False
    is_order = _is_verb(item.words[:1]) or _is_action(item.words)
    follows_verb = _is_verb(before.words[_opening(before.words) :])
    return not is_order or follows_verb or bool(_mentions(before.words))


def _is_name(words: Words) -> bool:
    return len(words) == 1 and isinstance(words[0], Mention) and not words[0].said


def _is_action(words: Words) -> bool:
    return bool(words) and isinstance(words[0], Mention) and bool(words[0].said)


def _opening(words: Words) -> int:
    """How many words of the first item hold for all: "never", or "do not forget to"."""
    for at in range(len(words), 0, -1):
        if wording.GOVERNORS.find(words[at - 1 : at + 1]):
            return at
    return 0


def _with_verbs(members: list[list[str]]) -> Iterator[list[Words]]:
    """Each member, once for each of the verbs that it has or shares."""
    waiting: list[Words] = []  # verbs whose object is still to come
    shared: list[Words] = [[]]
    for number, member in enumerate(members):
        last = max((at for at, _ in _mentions(member)), default=None)
        if _is_verb(member):
            waiting.append([_spoken(member[0])])
            yield [member]
        elif (number == 0 and member != [NAME]) or (_is_verb(member[:1]) and (last or waiting)):
            is_plain = last is None and not wording.PREPOSITIONS.find(member)
            own = [_spoken(word) for word in member[: 1 if is_plain else last]]
            shared = [own, *([*verb, *own[1:]] for verb in waiting[:_MOST_VERBS])]
            yield [[*verb, *member[len(own) :]] for verb in shared]
            waiting = []
        elif _is_action(member):
            yield [member]
        else:
            yield [[*verb, *member] for verb in shared]


def _ending(member: Words, later: list[list[str]]) -> Words:
    """What the later members say that may hold for this one too: an object, or a condition."""
    if _is_verb(member):  # "never commit or print secrets"
        whole = next((one for one in later if not _is_verb(one)), [])
        if objects := [word for word in whole[1:] if word != COMMAND]:
            return objects
    for other in later:
        limit = _limit(other)
        if limit and (other is later[-1] or wording.PREPOSITIONS.find(limit[:1])):
            return limit
    return []


def _limit(member: Words) -> Words:
    """Its last words, from where they may speak of more than itself."""
    if named := wording.NAMINGS.find([_spoken(word) for word in member]):
        return [] if wording.QUALIFIERS.find(named.after) else named.after
    found = (wording.SETTINGS if _is_verb(member[:1]) else wording.PREPOSITIONS).find(member)
    return member[len(found.before) :] if found else []


def _is_verb(member: Words) -> bool:
    return len(member) == 1 and bool(wording.ORDERS.find([_spoken(member[0])]))


def _spoken(word: str) -> str:
    """In "never commit `.env`", the command is only a verb."""
    return word.said if isinstance(word, Mention) and word.said in wording.TRANSITIVE else word


def _mentions(words: Words, start: int = 0) -> list[tuple[int, Mention]]:
    return [(at, word) for at, word in enumerate(words, start) if isinstance(word, Mention)]
