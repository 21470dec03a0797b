"""Words as the keyword index sees them. Notes and queries go through the same steps."""

import re

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being but by
    can could did do does doing for from get had has have he her here him his how i if in into is
    it its just let like me more my no not now of on once one only or other our out over please s
    she should so some such t than that the their them then there these they this those to too up
    us very was we were what when where which while who why will with would you your""".split()  # noqa: SIM905
)


def searchable(text: str) -> str:
    """The text, followed by the parts of its camelCase names."""
    parts = (re.sub(r"(?<=[a-z])(?=[A-Z])", " ", word) for word in re.findall(r"[A-Za-z]+", text))
    return " ".join([text, *(part for part in parts if " " in part)])


def terms(query: str) -> list[str]:
    words = list(dict.fromkeys(re.findall(r"[^\W_]+", searchable(query).lower())))
    return [word for word in words if word not in STOP_WORDS] or words
