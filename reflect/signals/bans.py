"""Judge what a statement says of each command and file that it names.

A wrong ban stops an innocent call, so anything that may be a condition leaves a mere mention.
"""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from reflect.signals.lists import IT, readings_in
from reflect.signals.mentions import CLOSE, COMMAND, OPEN, OPTION, PATH, STOP, Mention, sentences_of
from reflect.signals.phrases import BREAK, Found, Phrases, Words
from reflect.signals.wording import bans as wording
from reflect.signals.wording import context, tools

Verdict = Literal["banned", "chosen", "prescribed", "mentioned"]  # chosen: over all its rivals


class Stance(NamedTuple):
    verdict: Verdict
    kind: str  # `COMMAND` or `PATH`
    names: tuple[str, ...]


def stances_in(statement: str) -> list[Stance]:
    sentences: list[Words] = []
    for words in sentences_of(statement):
        if sentences and context.BANS_OF_IT.find(words):
            sentences[-1] = [*sentences[-1], STOP, *words]
        elif _mentions(words):
            sentences.append(words)
    read = [
        (mention, readings, sentence)
        for sentence in map(_tidied, sentences)
        for mention, readings in readings_in(sentence)
    ]
    has_substitute = any(
        mention == COMMAND
        and (mention.sure or mention.names[0] in tools.ENGLISH_PROGRAMS)
        and _is_prescribed(readings[0])
        for mention, readings, _ in read
    )
    stances: list[Stance] = []
    for mention, readings, sentence in read:
        if mention == PATH:
            stances += _of_path(mention, readings)
        else:
            stances += _of_command(mention, readings, sentence, has_substitute=has_substitute)
    return stances


def _of_path(path: Mention, readings: list[Words]) -> Iterator[Stance]:
    readings = [wording.AROUND_PATHS.without(words) for words in readings]
    bans, contrasts = wording.BANS_OF_PATHS, wording.CONTRASTS_OF_PATHS
    deeds = [
        f"{command} {name}".strip()
        for commands, phrases in wording.DEEDS.items()
        if any(_is_banned(words, phrases) for words in readings)
        for command in commands
        for name in path.names
    ]
    if deeds:
        yield Stance("banned", COMMAND, tuple(deeds))
    if any(_is_banned(words, bans, contrasts) for words in readings):
        yield Stance("banned", PATH, path.names)
    elif path.sure and not deeds:
        yield Stance("mentioned", PATH, path.names)


def _of_command(
    mention: Mention, readings: list[Words], sentence: Words, *, has_substitute: bool
) -> Iterator[Stance]:
    names = _with_command(mention, sentence) if mention == OPTION else mention.names
    stances = [_stance(names, words, has_substitute=has_substitute) for words in readings]
    stance = next((one for one in stances if one.verdict == "banned"), stances[0])
    # A doubtful name is taken for a command by the company that it keeps.
    has_company = has_substitute or any(one.sure for one in _mentions(sentence) if one == COMMAND)
    if names and (mention.sure or (stance.verdict == "banned" and (mention.said or has_company))):
        yield stance


def _stance(names: tuple[str, ...], words: Words, *, has_substitute: bool) -> Stance:
    for ending, phrases in wording.USES.items():  # to use "sed to edit files" is to use `sed -i`
        if {*names} <= tools.NARROWED_BY[ending] and (found := phrases.find(words)):
            names = _extended(names, [ending])
            words = [*found.before, *["use"] * found.cue.startswith(ending), IT, *found.after]
    if has_substitute:
        is_language = {*names} <= tools.LANGUAGES
        words = (wording.PURPOSES_OF_LANGUAGES if is_language else wording.PURPOSES).without(words)
    if {*names} <= tools.MANY_JOBS and wording.AIMS.find(words):
        return Stance("mentioned", COMMAND, names)
    bans = wording.BANS_OF_COMMANDS
    if all(" " in name or name[0] == "-" or name in tools.ONE_JOB for name in names):
        bans, words = wording.BANS_OF_MEANS, wording.ITS_PURPOSES.without(words)
    if _is_banned(words, bans, wording.CONTRASTS_OF_COMMANDS):
        return Stance("banned", COMMAND, names)
    if (found := wording.CHOICES.find(words)) and _is_outright(found, wording.LIMITS):
        return Stance("chosen", COMMAND, names)
    return Stance("prescribed" if _is_prescribed(words) else "mentioned", COMMAND, names)


def _is_banned(words: Words, bans: Phrases, contrasts: Phrases | None = None) -> bool:
    if contrasts and (found := contrasts.find(words)):
        return not _is_negated(words, len(found.before)) and _is_outright(found, wording.LIMITS)
    if found := bans.find(words):
        chooses = "use" in found.before  # "use yarn in the client, and never run npm"
        return _is_outright(found, wording.LIMITS if chooses else wording.CONDITIONS, inner=False)
    return False


def _is_outright(found: Found, conditions: Phrases, *, inner: bool = True) -> bool:
    lead = [*found.before, *found.cue.split()] if inner else found.before
    return (
        not conditions.find(lead)
        and bool(wording.ENDINGS.find([*found.after, BREAK]))
        and not wording.EXCEPTIONS.find(found.after)
    )


def _is_prescribed(words: Words) -> bool:
    if wording.EXEMPTIONS.find(words):
        return True
    return bool(wording.PRESCRIPTIONS.find(words)) and not _is_negated(words, words.index(IT))


def _is_negated(words: Words, at: int) -> bool:
    """By an earlier word of its own clause."""
    for word in reversed(words[:at]):
        if word in ("not", "never", "stop", "avoid", "without", "of", "than"):
            return True
        if word in (BREAK, COMMAND):
            break
    return False


def _mentions(words: Words) -> list[Mention]:
    return [word for word in words if isinstance(word, Mention)]


def _tidied(sentence: Words) -> Words:
    """Without the words that change nothing, and with each command's parts as one mention."""
    words: list[str] = []
    for word in _without_brackets(sentence):
        if not (word in wording.LABELS and words and isinstance(words[-1], Mention)):
            words.append(word)
    return _with_branches(_joined(wording.FILLERS.without(words)))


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
        elif _mentions(examples[:1]) and (found := wording.EXPLAINED.find([*before, OPEN])):
            words = [*before[: len(found.before) + 1], *examples, *after]
        elif {*examples} - {BREAK, "or"} == {OPTION} and before[-1:] == [COMMAND]:
            words = [*before, "or", *examples, *after]
        else:
            words, remarks = [*before, *after], [*remarks, STOP, *inner]
    return [STOP if word == CLOSE else word for word in (*words, *remarks)]


def _joined(words: Words) -> Words:
    while found := wording.JOINS.find(words):
        first, second = _mentions(words[len(found.before) : len(words) - len(found.after)])
        if first == OPTION or second.names == ("sudo",):
            names = _extended(second.names, first.names)
        elif found.cue.startswith("pip"):
            names = _extended(first.names, _extended(["|"], second.names))
        elif second == OPTION or first.names == ("sudo",):
            names = _extended(first.names, second.names)
        else:
            break
        words = [*found.before, Mention(COMMAND, names), *found.after]
    return words


def _with_branches(words: Words) -> Words:
    """To "push to main" is `git push main`."""
    for at, word in reversed(list(enumerate(words))):
        is_push = isinstance(word, Mention) and word.names[0].startswith("git push")
        if is_push and (found := wording.DESTINATIONS.find(words[at + 1 :])):
            [push] = _mentions([word])
            branches = [name for name in found.cue.split() if name in tools.BRANCHES]
            names = _extended(push.names, branches) or push.names
            words = [
                *words[:at],
                Mention(COMMAND, names, said=push.said and "push to"),
                *found.after,
            ]
    return words


def _with_command(option: Mention, sentence: Words) -> tuple[str, ...]:
    """In "use `git push --force-with-lease`, not `--force`", the second is `git push` too."""
    [name] = option.names
    if name in tools.OWNERS:
        return _extended(tools.OWNERS[name], [name])
    if commands := [one for one in _mentions(sentence) if one == COMMAND and one.sure]:
        return _extended((one.partition(" -")[0] for one in commands[0].names), [name])
    return (name,) if name.startswith("--") else ()


def _extended(commands: Iterable[str], endings: Words) -> tuple[str, ...]:
    return tuple(f"{command} {ending}" for command in commands for ending in endings)
