from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reflect.notes import globs
from reflect.notes.applies import Applicability, applicability, infer
from reflect.notes.note import read_note
from reflect.shell.parsing import calls, written_paths
from reflect.shell.patterns import breaks, keyword, matches
from reflect.signals.cues import find_teachings
from reflect.signals.rules import without_preamble


def cases():
    table: dict[str, list[str]] = {}
    for line in (Path(__file__).parent / "data/guards.txt").read_text("utf-8").splitlines():
        if line.startswith(("- ", "+ ")):
            table[next(reversed(table))].append(line)
        elif line and not line.startswith("#"):
            table[line] = []
    return table


def is_broken(rule, line):
    paths = [line[5:]] if line.startswith("edit ") else written_paths(line)
    if any(globs.matches(glob, path) for glob in rule.protects for path in paths):
        return True
    for pattern in rule.forbids:
        assert keyword(pattern) in line or not any(matches(pattern, one) for one in calls(line))
    return any(breaks(call, rule.forbids, rule.allows) for call in calls(line))


@pytest.mark.parametrize(("statement", "lines"), cases().items(), ids=list(cases()))
def test_a_rule_is_broken_by_what_it_rules_out_and_by_nothing_else(statement, lines):
    if any(line[0] == "-" for line in lines):
        [noted] = [teaching.statement for teaching in find_teachings(statement) if teaching.clear]
        statement = without_preamble(noted)
    rule = infer(statement)
    assert [f"{'+-'[is_broken(rule, line[2:])]} {line[2:]}" for line in lines] == lines, rule


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("Keep answers short.", Applicability("always")),
        ("Use `const`, not `var`, and/or say why.", Applicability("always")),
        ("We build on Next.js; make sure it stays quick.", Applicability("always")),
        ("Create a branch before you edit.", Applicability("always")),
        ("Commit messages are in the imperative.", Applicability("when", ("git commit",))),
        ("Always run `pytest -x`.", Applicability("when", ("pytest",))),
        ("Don't run `helm upgrade` on Fridays.", Applicability("when", ("helm upgrade",))),
        ("Handlers in src/api return JSON.", Applicability("when", files=("src/api",))),
        ("When writing tests, use fakes.", Applicability("when", triggers=("writing tests",))),
        (
            "Run `make lint` before opening a PR.",
            Applicability("when", ("gh pr create",), triggers=("opening a PR",)),
        ),
    ],
)
def test_a_rule_bears_on_the_moments_that_it_names(statement, expected):
    assert infer(statement) == expected


def note(header, body="Never force-push."):
    return read_note(f"---\n{header}\n---\n{body}".encode())


ACCOUNT = "Never force-push.\n\n" + "This is how we lost a week of work. " * 20


@pytest.mark.parametrize(
    "header",
    ["writer: local", "provenance: {quote: stop}", "taught_at: 2026-01-01", "applies: when"],
)
def test_what_the_person_taught_is_a_rule_however_long(header):
    assert applicability(note(header, ACCOUNT)).forbids == ("git push --force",)


def test_an_account_is_no_rule_but_a_bare_instruction_is():
    assert applicability(note("files: [a.py]", ACCOUNT)) == Applicability(files=("a.py",))
    assert applicability(note("title: x", "The cache is cold after a deploy.")) == Applicability()
    assert applicability(note("title: x")).forbids == ("git push --force",)


def test_a_stated_key_wins_even_when_empty():
    stated = applicability(note("applies: always\nforbids: []\ncommands: git push, gh"))
    assert stated == Applicability("always", commands=("git push", "gh"))


PIECES = (
    "never use run edit not , . ` ' \" npm git push to main or with -f --x a/b .env the commit / ("
)


@given(st.lists(st.sampled_from(PIECES.split()), max_size=12), st.sampled_from([" ", ""]))
def test_any_wording_is_read(pieces, space):
    assert infer(space.join(pieces)).applies in ("always", "when")


def test_choices_that_multiply_stay_few():
    assert len(infer(f"never {'pipe ' * 40} npm/bun {'to npm/bun ' * 40}").forbids) == 100
