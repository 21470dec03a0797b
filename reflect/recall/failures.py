"""What matters in the output of a command that failed."""

import re

from reflect.notes.terms import stems
from reflect.secrets import mask
from reflect.text import head_and_tail

_MOST_READ = 40_000  # characters of output in which to look for the error
_MOST_CHARACTERS = 1200
_MOST_LINE = 300
_COLOUR = r"\x1b\[[\d;]{0,20}[A-Za-z]"
# Every failure has these, so a note that quotes them has not thereby seen this one.
_BOILERPLATE = r"""(?m)^(?:Exit code \d|Traceback \(most recent|[ \t]++(?:at |File ")).*\n?"""
_COMPLAINT = (
    r"(?i)error|exception|\b(?:err|fail(?:ed|ure)?|fatal|panic(?:ked)?|cannot|can't|could not"
    r"|denied|refused|not found|no such|timed out|segmentation)\b"
)
_CODE = r"\b(?:E(?!RROR|XCEPTION|XPECT)[A-Z]{4,20}|SIG[A-Z]{3,4}|[A-Z]{1,5}\d{3,5})\b"


def error_in(output: str) -> str:
    """Masked before it is cut, as half a secret would not be recognised."""
    plain = mask(re.sub(_COLOUR, "", output), _MOST_READ)
    return _gist(re.sub(_BOILERPLATE, "", plain).strip())


def _gist(output: str) -> str:
    """A short output whole. Of a long one, the lines that complain, and the last."""
    if len(output) <= _MOST_CHARACTERS:
        return output
    lines = [head_and_tail(line.strip(), _MOST_LINE) for line in output.split("\n")]
    complaints = [line for line in lines if re.search(_COMPLAINT, line) or re.search(_CODE, line)]
    kept = "\n".join(dict.fromkeys([*complaints, lines[-1]])) if complaints else output
    return head_and_tail(kept, _MOST_CHARACTERS)


def codes(text: str) -> set[str]:
    """The stems of words such as `EADDRINUSE` and `TS2345`, each of which names an error alone."""
    return set(stems([code.lower() for code in re.findall(_CODE, text)]))
