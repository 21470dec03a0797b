import pytest

from reflect.signals.phrases import Phrases
from reflect.signals.prose import sentences_in
from reflect.signals.wording import context, corrections, permissions, rules, speech


@pytest.mark.parametrize("module", [context, corrections, permissions, rules, speech])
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
