"""Words that turn up in talk about any program, whatever its subject.

A small knowledge base cannot tell from its own notes that `function` says less than `invoice`.
"""

from collections.abc import Collection
from functools import cache

from reflect.notes.terms import STOP_WORDS, stems

_RULE_WORDS = ("always", "avoid", "instead", "make", "must", "never", "prefer", "rather", "use")
_WORDS = """
able above across actually add against ago agree ahead allow almost along already alright always
another answer anything anyway app appear application apply approach area around ask assume
available avoid away back bad base basic become begin behaviour behavior behind below best better
between big bit block both bottom break bring broken bug build button call came care careful case
cause certain change check choose class clean clear close code come command common complete
config consider contain content context continue cool copy correct count couple create current
custom data day decide default define depend describe detail different direct directly done down
during each early easy edit either else empty end enough ensure entire error even ever every
everything exact example except exist expect explain extra fact fail failure far feature feel few
field file final find fine finish first fix folder follow form found full function further general
generate give given go going gone good got great guess half hand handle happen happy hard hello
help helper hey hi high hmm hold hope however idea implement important improve include info
information input inside instead issue item keep kind know known large last late later least leave
left less level line list little load local long look lot low made main make manual many match
matter may maybe mean method might mind minute miss mode moment morning most move much must name
need never new next nice none normal note nothing number object off often oh ok okay old open
option order otherwise output own page part pass people per perfect pick piece place plain plan
point possible prefer pretty previous probably problem process project proper provide put question
quick quite rather read ready real really reason remember remove rename replace rest result return
right rule run said same save say script second see seem seen send separate set several short show
side similar simple since single small solution someone something sometimes soon sorry sort source
specific start state stay step still stop string stuff support sure system take talk task team tell
test text thank thing think third though thought three through time today together tomorrow tool
top true try turn two type under understand unless until update use useful user using usual value
version via view wait want way week well whatever whether whole within without word work write
wrong yeah year yes yesterday yet
"""


@cache
def everyday() -> frozenset[str]:
    """Their stems, with the stop words and small numbers."""
    return frozenset([*stems([*_WORDS.split(), *STOP_WORDS]), *map(str, range(100))])


def is_telling(shared: Collection[str]) -> bool:
    """One stem with a subject will do, or two everyday ones that not every rule has."""
    return not everyday().issuperset(shared) or len(set(shared) - _filler()) > 1


@cache
def _filler() -> frozenset[str]:
    return frozenset(stems([*_RULE_WORDS, *STOP_WORDS]))
