"""The words of the browser's search, which unlike recall matches exactly and never stems."""

import re
import unicodedata
from functools import lru_cache

_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_RUN = re.compile(r"[\w./-]{2,}")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def words(text: str) -> list[str]:
    """Runs of two or more letters, digits or `_./-`, without accents or a closing full stop.

    Scripts that put no spaces between words give every pair of characters.
    """
    text, pairs = text.casefold(), []
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda run: _unaccented(run[0]), text)
        runs = _UNSPACED.findall(text)
        pairs = [run[at : at + 2] for run in runs for at in range(max(1, len(run) - 1))]
        text = _UNSPACED.sub(" ", text) if runs else text
    return [run.rstrip(".") or run for run in _RUN.findall(text)] + pairs


@lru_cache(maxsize=256)
def _unaccented(text: str) -> str:
    apart = unicodedata.normalize("NFKD", text)
    return unicodedata.normalize(
        "NFC", "".join(c for c in apart if unicodedata.category(c)[0] != "M")
    )
