"""Find the notes that speak of the same thing as another."""

from collections.abc import Sequence

from reflect.errors import Unavailable
from reflect.home import Home
from reflect.models.embedder import model_name
from reflect.models.served import ServedEmbedder
from reflect.notes.comparison import Verdict, are_apart, compare
from reflect.notes.layout import TEAM
from reflect.notes.note import Note
from reflect.notes.stance import choices_in, content_words, likeness, overlap, with_rivals
from reflect.notes.terms import stems, terms
from reflect.notes.values import differ_in_one_place
from reflect.scope import APPLIES, Here, bindings
from reflect.settings import drain
from reflect.workers.notes.editor import Editor, Known

_MOST_COMPARED = 40
_MOST_SHORTLISTED = 100
_MOST_TERMS = 60
_SHORTLIST = f"""
SELECT key, notes.title || ' ' || key_insight
FROM search_text JOIN notes ON number = search_text.rowid
WHERE search_text MATCH :match AND (place = 'team') = :team AND (:everywhere OR {APPLIES})
ORDER BY rank LIMIT {_MOST_SHORTLISTED}
"""


def neighbours(editor: Editor, note: Note, *, team: bool = False) -> list[Known]:
    """Notes in any state that apply where this one does and share its words, closest first."""
    words = with_rivals(content_words(gist(note)))
    here = editor.projects.here_in(note.scope)
    gists = _shortlist(editor, note, here, team)
    gists |= {
        key: gist(editor.get(key).note) for key in editor.keys if key.startswith(TEAM) == team
    }
    shares = {key: likeness(words, content_words(text)) for key, text in gists.items()}
    closest = sorted(filter(shares.get, shares), key=lambda key: -shares[key])[:_MOST_COMPARED]
    found = map(editor.get, closest)
    return [near for near in found if not here or here.is_in(near.note.scope)]


def _shortlist(editor: Editor, note: Note, here: Here, team: bool) -> dict[str, str]:
    """Gists by key. Reading every note is slow, so the keyword index picks the likely ones."""
    own = content_words(gist(note))
    wanted = [f'"{stem}"' for stem in stems(terms(gist(note))[:_MOST_TERMS])]
    wanted += [f'"{rival[:5]}"*' for rival in sorted(with_rivals(own) - own)]  # stemmed our way
    match = f"{{title summary opening}}: ({' OR '.join(wanted)})"
    values = bindings(here, editor.now) | {"everywhere": not here, "match": match, "team": team}
    return dict(editor.memory.notes.db.execute(_SHORTLIST, values)) if wanted else {}


def gist(note: Note) -> str:
    return f"{note.title} {note.key_insight}"


def relation(older: Note, newer: Note) -> Verdict:
    """By the rules themselves. Titles leave things out, so they settle only a contradiction."""
    verdict = compare(older.key_insight, newer.key_insight)
    if verdict not in ("unsure", "unrelated"):
        return verdict
    by_title = {compare(older.title, text) for text in (newer.title, newer.key_insight)}
    if "negated" in by_title:
        return "negated"
    if "changed" in by_title:
        # "Use port 8080" and "Use port 9090" may head rules about two services.
        by_rival = choices_in(content_words(older.title))
        by_value = not by_rival and differ_in_one_place(older.title, newer.title)
        is_doubtful = by_value or are_apart(older.key_insight, newer.key_insight)
        return "unsure" if is_doubtful else "changed"
    return verdict


def duplicate_of(home: Home, note: Note, others: Sequence[Known]) -> Known | None:
    """The note whose title or rule means nearly the same, if there is one."""
    threshold, words = home.settings[drain.DEDUP_THRESHOLD], content_words(gist(note))
    if threshold >= 1:
        return None
    if namesakes := [near for near in others if near.note.title.lower() == note.title.lower()]:
        return namesakes[0]
    close = [near for near in others if overlap(words, content_words(gist(near.note))) >= 0.5][:3]
    if not close or (name := model_name(home)) is None:
        return None
    notes = [note, *(near.note for near in close)]
    try:
        model = ServedEmbedder(home, name)
        titles = _cosines(model, [each.title for each in notes])
        rules = _cosines(model, [each.key_insight for each in notes])
    except Unavailable:
        return None
    cosines = list(map(max, titles, rules))
    return close[cosines.index(max(cosines))] if max(cosines) >= threshold else None


def _cosines(model: ServedEmbedder, texts: list[str]) -> list[float]:
    """Of the first text with each other one. So few are not worth importing numpy for."""
    first, *others = (memoryview(blob).cast("f") for blob in model.blobs(texts))
    return [sum(a * b for a, b in zip(first, other, strict=True)) for other in others]
