import re

import pytest

from reflect.signals.phrases import Phrases
from reflect.signals.prose import sentences_in, spelled_out
from reflect.signals.wording import (
    bans,
    context,
    corrections,
    lists,
    permissions,
    requests,
    rules,
    simplifying,
    speech,
    tools,
)


@pytest.mark.parametrize("module", [context, corrections, permissions, requests, rules, speech])
def test_every_phrase_fits_its_example(module):
    values = [*vars(module).values(), *getattr(module, "DECISIONS", {}).values()]
    tables = [value for value in values if isinstance(value, Phrases)]
    misfits = [
        (example, phrase)
        for table in tables
        for example, phrase in table.by_example.items()
        if not Phrases({example: phrase}).find(sentences_in(example)[0].words)
    ]
    assert tables
    assert misfits == []


def test_every_phrase_about_a_mention_fits_its_example():
    values = [
        *vars(bans).values(),
        *vars(lists).values(),
        *vars(simplifying).values(),
        *bans.USES.values(),
        *bans.DEEDS.values(),
    ]
    tables = [value for value in (*values, *tools.ACTIONS.values()) if isinstance(value, Phrases)]
    misfits = [
        example
        for table in tables
        for example, phrase in table.by_example.items()
        if not Phrases({example: phrase}).find(words_with_mentions(example))
    ]
    assert len(tables) > 20
    assert misfits == []


def words_with_mentions(example):
    tokens = re.findall(r"<\w+>|[\w'-]+|[,(]", example)
    return [word for one in tokens for word in ([one] if one[0] in "<(" else spelled_out(one))]
