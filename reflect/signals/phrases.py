"""Match phrases against words. Compiling as many regexes would double the cost of a prompt.

A phrase is slots with spaces between them:

    a|b      one of these words       a|b?   the same, or nothing
    *ing     a word with this ending  *      any word
    !a|b     the next word is none of these
    ..       up to five words of the same clause
    ^ and $  the start and the end of a clause
    ^^       the start of the sentence
"""

from collections.abc import Iterable, Sequence

Words = Sequence[str]

BREAK = ","  # the word that stands for any punctuation between clauses
LEAD_INS = frozenset("please pls and but so also just ok okay then now oh hey btw".split())  # noqa: SIM905
_GAP = 5


def find(phrases: Iterable[str], words: Words) -> str:
    """The words that the first matching phrase covers, or ""."""
    present = {*words}
    for phrase in phrases:
        slots = phrase.split()
        if _is_possible(slots, present):
            for start in range(len(words)):
                if (end := _match(slots, words, start)) is not None:
                    return " ".join(word for word in words[start:end] if word != BREAK)
    return ""


def opens_with(phrases: Iterable[str], words: Words) -> str:
    """Like `find`, but only at the very start, or after lead-ins such as "ok, so"."""
    start = 0
    while start < len(words) and (words[start] in LEAD_INS or words[start] == BREAK):
        start += 1
    for phrase in phrases:
        if (end := _match(phrase.split(), words, start)) is not None:
            return " ".join(word for word in words[start:end] if word != BREAK)
    return ""


def after_all(phrases: Sequence[str], words: Words) -> Words:
    """What is left once every phrase that opens the words is taken off, the longest first."""
    start = 0
    while True:
        end = max(_match(phrase.split(), words, start) or 0 for phrase in phrases)
        if end <= start:
            return words[start:]
        start = end


def _is_possible(slots: list[str], present: set[str]) -> bool:
    for slot in slots:
        literal = slot[0].isalpha() and slot[-1] != "?" and "*" not in slot
        if literal and present.isdisjoint(slot.split("|")):
            return False
    return True


def _match(slots: list[str], words: Words, at: int) -> int | None:
    if not slots:
        return at
    for after in _steps(slots[0], words, at):
        if (end := _match(slots[1:], words, after)) is not None:
            return end
    return None


def _steps(slot: str, words: Words, at: int) -> Sequence[int]:
    """Where matching may go on after this slot."""
    word = words[at] if at < len(words) else BREAK
    if slot == "..":
        reach = [*words[at : at + _GAP], BREAK].index(BREAK)
        return range(at, at + reach + 1)
    if slot == "^":
        holds = at == 0 or words[at - 1] == BREAK or words[at - 1] in LEAD_INS
    elif slot == "^^":
        holds = at == 0
    elif slot == "$":
        holds = word == BREAK
    elif slot.startswith("!"):
        holds = not _fits(slot[1:], word)
    else:
        taken = [at + 1] if at < len(words) and _fits(slot.rstrip("?"), word) else []
        return [*taken, at] if slot.endswith("?") else taken
    return [at] if holds else []


def _fits(choices: str, word: str) -> bool:
    options = choices.split("|")
    if word in options:
        return True
    return "*" in choices and word != BREAK and any(_inflects(word, each) for each in options)


def _inflects(word: str, option: str) -> bool:
    """`*s` fits "runs" but not "pass", `*ed` not "seed", and `*ing` not "bring"."""
    if not option.startswith("*") or not word.endswith(option[1:]):
        return False
    return option == "*" or not (word.endswith(("ss", "us", "eed", "thing")) or word in _BASE_FORMS)


_BASE_FORMS = ("embed", "bring", "ping", "string", "alias")
