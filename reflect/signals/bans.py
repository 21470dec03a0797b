"""Judge what a statement says of each command and file that it names.

A wrong ban stops an innocent call, so anything that may be a condition leaves a mere mention.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from reflect.signals.lists import IT, readings_in
from reflect.signals.mentions import COMMAND, OPTION, PATH, STOP, Mention, mentions_in, sentences_of
from reflect.signals.phrases import BREAK, Found, Phrases, Words
from reflect.signals.simplifying import extended, simplified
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
        elif mentions_in(words):
            sentences.append(words)
    read = [
        (mention, readings, sentence)
        for sentence in map(simplified, sentences)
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
        if command or name.endswith(tools.SCRIPTS)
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
    has_company = has_substitute or any(one.sure for one in mentions_in(sentence) if one == COMMAND)
    if names and (mention.sure or (stance.verdict == "banned" and (mention.said or has_company))):
        yield stance


def _stance(names: tuple[str, ...], words: Words, *, has_substitute: bool) -> Stance:
    for ending, phrases in wording.USES.items():  # to use "sed to edit files" is to use `sed -i`
        if {*names} <= tools.NARROWED_BY[ending] and (found := phrases.find(words)):
            names = extended(names, [ending])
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
        and bool(wording.SEQUELS.find(found.after) or not wording.EXCEPTIONS.find(found.after))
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


def _with_command(option: Mention, sentence: Words) -> tuple[str, ...]:
    """In "use `git push --force-with-lease`, not `--force`", the second is `git push` too."""
    [name] = option.names
    if name in tools.OWNERS:
        return extended(tools.OWNERS[name], [name])
    commands = [one for one in mentions_in(sentence) if one == COMMAND and one.sure]
    if bare := [re.split(" [-.*<]", one)[0] for command in commands for one in command.names]:
        return extended(dict.fromkeys(bare), [name])
    return (name,) if name.startswith("--") else ()
