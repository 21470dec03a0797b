"""When a note applies: as its frontmatter says, or else as its wording shows."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from reflect.signals.bans import Stance, stances_in
from reflect.signals.endings import without_limit
from reflect.signals.mentions import COMMAND, PATH
from reflect.signals.prose import sentences_in
from reflect.signals.wording.rules import INSTRUCTIONS
from reflect.signals.wording.tools import RIVALS
from reflect.text import one_line, well_formed

if TYPE_CHECKING:
    from reflect.notes.note import Note  # hooks infer, and must not load YAML

_LONGEST_STATEMENT = 1000
_LONGEST_INSTRUCTION = 200  # a note that says more, or shows code or links, is an account
_STANDING = ("preferences", "rules", "conventions")
_RUNNER = (
    r"^(?:npx|bunx|pnpm (?:exec|dlx)|(?:uv|poetry) run|bundle exec|python3?(?: -m)?"
    r"|(?:pnpm|yarn)(?= prisma)) (?=\w\S* \S)|^(?:ba)?sh (?=[^\s-])"
)
_LEADING_OCCASION = (
    r"(?i)(?:when|whenever|before|after|while) (?:you(?:'re| are)? |we )?([^,.]{6,80}),"
)
_TRAILING_OCCASION = r"(?i)\b(?:when|whenever|before|after|while) (\w+ing\b[^,.;]{0,70})"


class Applicability(NamedTuple):
    applies: str = ""  # "always", "when", or "" for a reference note, which is no rule
    commands: tuple[str, ...] = ()  # patterns of the commands that it bears on
    forbids: tuple[str, ...] = ()  # and of those that it rules out
    files: tuple[str, ...] = ()  # globs of the files that it bears on
    protects: tuple[str, ...] = ()  # and of those that must not be edited
    allows: tuple[str, ...] = ()  # patterns that it prescribes, which therefore never break it
    triggers: tuple[str, ...] = ()  # occasions, in words


@lru_cache(maxsize=256)  # several projections ask about each note
def infer(statement: str) -> Applicability:
    """From the plain wording of a rule. It forbids and protects only where that is beyond doubt."""
    statement = statement[:_LONGEST_STATEMENT]
    stances = stances_in(statement)
    allows = _names(stances, COMMAND, "chosen", "prescribed")
    forbids = _forbidden(statement, stances, allows)
    # A rule that asks for `git commit -s` bears on every `git commit`.
    bare = [name.partition(" -")[0] for name in allows if " -" in name]
    # What is named beside a ban is mostly the thing to do instead.
    commands = () if forbids else _unique((*_names(stances, COMMAND, "mentioned"), *bare))
    files = _names(stances, PATH, "mentioned", "banned")
    leading = re.match(_LEADING_OCCASION, statement)
    return Applicability(
        "when" if commands or forbids or files or leading else "always",
        commands,
        forbids,
        files,
        _names(stances, PATH, "banned"),
        allows if forbids else (),
        (leading[1],) if leading else _unique(re.findall(_TRAILING_OCCASION, statement)),
    )


def applicability(note: "Note") -> Applicability:
    """Each key that the frontmatter states wins, even as an empty list."""
    lists = (key for key in Applicability._fields[1:] if key in note.fields)
    given: dict[str, Any] = {key: tuple(note.names(key)) for key in lists}
    # Where the note is limited already, the words that limit it cast no doubt on its bans.
    words = (
        without_limit(note.key_insight) if note.expires or note.scope.branch else note.key_insight
    )
    if (applies := note.text("applies").lower()) in ("always", "when"):
        # A model that said when the rule applies was asked for the rest too.
        is_complete = note.text("writer") not in ("", "local")
        inferred = Applicability() if is_complete else infer(words)
        return inferred._replace(applies=applies, **given)
    if not (given.get("forbids") or given.get("protects") or _is_rule(note)):
        return Applicability(**given)
    rule = infer(words)._replace(**given)
    has_moment = rule.commands or rule.forbids or rule.files or rule.protects
    return rule._replace(applies="when") if has_moment else rule


def stated(applies: str | None, **lists: Iterable[str]) -> dict[str, object]:
    """The frontmatter for what was said outright. The rest is left to the wording."""
    given = {
        key: [one_line(well_formed(item), 300) for item in items] for key, items in lists.items()
    }
    return {key: value for key, value in {"applies": applies, **given}.items() if value}


def _forbidden(statement: str, stances: list[Stance], allows: tuple[str, ...]) -> tuple[str, ...]:
    if not (banned := _names(stances, COMMAND, "banned")):
        chosen = _names(stances, COMMAND, "chosen")
        rivals = (rival for name in chosen for rival in RIVALS.get(name, ()))
        return _unique(rival for rival in rivals if rival.split()[0] not in allows)
    # A pattern cannot tell `CI=1 npm test` from `npm test`.
    pairs = pairwise(statement.replace("`", " ").split())
    after_setting = {word for before, word in pairs if "=" in before and before[0].isalpha()}
    kept = (name for name in banned if name.split()[0] not in after_setting)
    return _unique(kept if allows else map(_without_runner, kept))


def _without_runner(pattern: str) -> str:
    """Whoever bans `npx prisma db push` means it however `prisma` is started."""
    return re.sub(_RUNNER, "", pattern)


def _is_rule(note: "Note") -> bool:
    provenance = note.fields.get("provenance")
    if isinstance(provenance, dict):
        if provenance.get("quote"):
            return True
    elif "taught_at" in note.fields:  # by `remember`
        return True
    is_standing = note.category.lower() in _STANDING or "rule" in note.tags
    if note.text("writer") == "local" or (
        is_standing and note.only_in and note.confidence == "high"
    ):
        return True
    if len(note.body.strip()) > _LONGEST_INSTRUCTION or re.search(r"```|\]\(", note.body):
        return False
    return any(INSTRUCTIONS.opens(one.words) for one in sentences_in(note.key_insight)[:1])


def _names(stances: list[Stance], kind: str, *verdicts: str) -> tuple[str, ...]:
    fitting = (one for one in stances if one.kind == kind and one.verdict in verdicts)
    return _unique(name for stance in fitting for name in stance.names)


def _unique(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
