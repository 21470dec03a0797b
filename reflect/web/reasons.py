"""Why a note was chosen or withheld, in words."""

import re

_SCORE = re.compile(r"\b(\w++) (-?\d+\.\d\d)(?:, |$)")
_WORDS = {
    "trigger": "one of its triggers fits",
    "keywords": "it shares telling words",
    "phrases": "a phrase matches",
    "exact": "it holds a name that was used",
    "meaning": "it is close in meaning",
}
_MARGIN = re.compile(r"\d points\b")


def in_words(why: str) -> str:
    """Recall gives some reasons in figures: what each arm gave, or the points that were lacking."""
    if _MARGIN.search(why):
        return "it has too little in common with the prompt"
    if _SCORE.sub("", why):
        return why
    points = {arm: float(value) for arm, value in _SCORE.findall(why) if arm in _WORDS}
    best = sorted((arm for arm in points if points[arm] > 0), key=lambda arm: -points[arm])
    return ", and ".join(_WORDS[arm] for arm in best[:2]) or "it ranked among the best"
