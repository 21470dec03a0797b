"""From a reading to changes in the notes: by a model's answer, or in the person's own words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from reflect.clock import parse_time, stamp
from reflect.harnesses.neutral import Turn
from reflect.notes.lesson import Lesson, Source, in_own_words
from reflect.notes.note import read_note
from reflect.notes.stance import content_words, overlap
from reflect.signals.cues import Teaching
from reflect.signals.likely import as_rule, lessons_in, news_in
from reflect.text import one_line
from reflect.workers.capture.drain.answer import Answer, Written
from reflect.workers.capture.drain.briefing import drafts_of
from reflect.workers.capture.drain.evidence import bare
from reflect.workers.capture.drain.excerpt import Rank
from reflect.workers.capture.drain.reading import Reading
from reflect.workers.notes import learning, settling
from reflect.workers.notes.editor import Editor, Known
from reflect.workers.notes.neighbours import gist, relation

_MOST_ITEMS = 12


def write_locally(changes: Editor, reading: Reading) -> list[str]:
    """Keep each stated rule, and no other words of the session. Returns the notes' keys."""
    lessons = (one for turn in reading.excerpt.typed for one in _stated(changes, reading, turn))
    keys = [learning.learn(changes, _tempered(lesson, reading)) for lesson in lessons]
    return list(dict.fromkeys(filter(None, keys)))


def _stated(changes: Editor, reading: Reading, turn: Turn) -> Iterator[Lesson]:
    """What outdates a note comes first, lest the same words be held as a mere likelihood."""

    def lesson_of(teaching: Teaching) -> Lesson:
        source = reading.source(turn, teaching.statement)
        project = None if teaching.everywhere else source.project
        return in_own_words(as_rule(teaching.statement), source, project)

    rules = lessons_in(turn.text)
    for news in news_in(turn.text):
        if any(rule.clear and news.statement in rule.statement for rule in rules):
            continue
        lesson = lesson_of(news)
        change = settling.change_in(changes, read_note(lesson.as_note(changes.now)))
        if change != "unrelated":
            yield lesson if news.clear and change == "changed" else lesson.doubted()
    for rule in rules:
        yield lesson_of(rule) if rule.clear else lesson_of(rule).doubted()


def share_out(answer: Answer, readings: Sequence[Reading]) -> list[Answer]:
    """For each session, the part of the answer that rests on its words."""
    typed = [bare(" ".join(turn.text for turn in one.excerpt.typed)) for one in readings]
    words = [content_words(one.excerpt.render()) for one in readings]
    everyone = list(range(len(readings)))

    def quoting(quote: str) -> list[int]:
        return [n for n in everyone if len(bare(quote)) >= 4 and bare(quote) in typed[n]]

    def closest(text: str) -> list[int]:
        return sorted(everyone, key=lambda n: len(words[n] & content_words(text)))[-1:]

    shares = [Answer(notes=[]) for _ in readings]
    for note in answer.notes:
        for n in quoting(note.quote) or closest(f"{note.quote} {note.rule} {note.context}"):
            shares[n].notes.append(note)
    for change in answer.reinforce:
        for n in quoting(change.quote) or closest(f"{change.quote} {change.id}"):
            shares[n].reinforce.append(change)
    for change in answer.retire:
        for n in quoting(change.quote) or everyone:
            shares[n].retire.append(change)
    return shares


def apply_answer(
    changes: Editor, reading: Reading, answer: Answer, shown: Sequence[str], writer: str
) -> list[str]:
    """Carry out what the model may do, and pass over the rest. Returns the notes' keys."""
    stored = filter(None, map(changes.memory.notes.get, shown))
    allowed = {name: note.key for note in stored for name in (note.id, note.stem)}
    drafts = [changes.get(note.key) for note in drafts_of(changes.memory, reading)]
    keys: list[str | None] = []
    for written in answer.notes:
        source, proof = _evidence(reading, written.quote, f"{written.title} {written.rule}")
        lesson = _tempered(_lesson(written, source, reading, writer), reading)
        replaces = [allowed[name] for name in written.supersedes if name in allowed]
        candidates = [draft for draft in drafts if draft.key not in (*keys, *replaces)]
        refines = _draft_for(changes, lesson, allowed.get(written.refines), candidates)
        keys.append(
            learning.learn(changes, lesson, refines=refines, replaces=replaces, is_evidence=proof)
        )
    for change in (change for change in answer.reinforce if change.id in allowed):
        keys.append(_confirm(changes, reading, allowed[change.id], change.quote))
    for change in (change for change in answer.retire if change.id in allowed):
        known = changes.get(allowed[change.id])
        source, _ = _evidence(reading, change.quote, gist(known.note))
        if any(draft.key == known.key for draft in drafts):  # it rests on these very words
            source = replace(source, at=known.taught)
        learning.retire(changes, known.key, one_line(change.reason, 200), source)
    return list(dict.fromkeys(filter(None, keys)))


def _confirm(changes: Editor, reading: Reading, key: str, quote: str) -> str | None:
    """Reinforce a note if this session bears it out. Returns its key if so."""
    source, proof = _evidence(reading, quote, gist(changes.get(key).note))
    return learning.reinforce(changes, key, source).key if proof else None


def _evidence(reading: Reading, quote: str, lesson: str) -> tuple[Source, bool]:
    """The typed words behind a lesson, and whether the session is proof of it.

    A quote that the person never typed gives way to their closest sentence. Once notes were
    injected, the model may be echoing one, so only the person's restating it is proof.
    """
    excerpt, words, plain = reading.excerpt, content_words(lesson), bare(quote)
    shared = {
        (turn, sentence): words & content_words(sentence)
        for turn in excerpt.turns(Rank.TEACHING)
        for sentence in re.split(r"\n|(?<=[.!?]) ", turn.text)
    }
    best = max(reversed(shared), key=lambda said: len(shared[said]), default=None)
    quoted = [turn for turn in excerpt.typed if len(plain) >= 4 and plain in bare(turn.text)]
    if quoted:
        source = reading.source(quoted[-1], quote)
    else:
        source = reading.source(*best) if best and shared[best] else reading.source()
    restated = overlap(words, content_words(source.quote)) >= 0.5
    unprompted = not reading.evidence.injected and bool(quoted or excerpt.turns(Rank.STRUGGLE))
    return source, restated or unprompted


def _draft_for(
    changes: Editor, lesson: Lesson, named: str | None, drafts: Sequence[Known]
) -> str | None:
    """The draft that a lesson rewrites: the one that the model named, else the closest."""
    if any(draft.key == named for draft in drafts):
        return named
    note = read_note(lesson.as_note(changes.now))
    words = content_words(gist(note))
    shares = {
        draft.key: (verdict == "same") + overlap(words, content_words(gist(draft.note)))
        for draft in drafts
        if (verdict := relation(draft.note, note)) in ("same", "unrelated")
    }
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] >= 0.5 else None


def _lesson(written: Written, source: Source, reading: Reading, writer: str) -> Lesson:
    rule = one_line(written.rule, 600)
    quoted = f"> {one_line(source.quote, 500)}" if source.quote else ""
    expiry = parse_time(written.forget_after)
    if expiry and len(written.forget_after) <= len("YYYY-MM-DD"):
        expiry = expiry.replace(hour=23, minute=59, second=59)
    return Lesson(
        written.title.strip() or rule,
        rule,
        "\n\n".join(filter(None, dict.fromkeys((rule, written.context.strip()[:4000], quoted)))),
        category=one_line(written.category, 40) or ("preferences" if quoted else "patterns"),
        confidence=written.confidence,
        tags=_items(written.tags),
        project=None if written.everywhere else source.project,
        extra={
            "symptoms": _items(written.symptoms),
            "applies": written.applies,
            "triggers": _items(written.triggers),
            "commands": _items(written.commands),
            "forbids": _items(written.forbids),
            "protects": _items([_from_top(file, reading) for file in written.protects]),
            "files": _items([_from_top(file, reading) for file in written.files]),
            "entities": _items(written.entities),
            "forget_after": expiry and stamp(expiry, "seconds"),
            "writer": writer,
        },
        source=source,
    )


def _tempered(lesson: Lesson, reading: Reading) -> Lesson:
    """A session that only went quiet may not have reached its last word."""
    if not reading.entry.speculative:
        return lesson
    confidence = "medium" if lesson.confidence == "high" else lesson.confidence
    return replace(lesson, confidence=confidence, tags=_items(["speculative", *lesson.tags]))


def _items(values: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, (one_line(item, 200) for item in values))))[:_MOST_ITEMS]


def _from_top(file: str, reading: Reading) -> str:
    path, repository = PurePosixPath(file), reading.repository
    tops = (repository.checkout, repository.main) if repository else ()
    return next((str(path.relative_to(top)) for top in tops if path.is_relative_to(top)), file)
