"""Read the summary that a test runner prints."""

import re
from collections.abc import Callable
from typing import NamedTuple

_COUNT = r"(?<!\d)(\d{1,9}) (passed|failed|errors?)\b"


class Outcome(NamedTuple):
    runner: str
    failed: int
    passed: int


def _is_pytest(line: str) -> bool:
    counts, _, time = line.strip("= ").rpartition(" in ")
    timed = time[:1].isdigit() and time.split(" (")[0].endswith(("s", "seconds"))
    return timed and counts[:1].isdigit() and counts.split(",")[0].count(" ") == 1


# Which lines hold each runner's counts. Suites are counted too, as one may fail to load.
_SUMMARIES: dict[str, Callable[[str], bool]] = {
    "cargo": lambda line: line.startswith("test result: "),
    "jest": lambda line: line.startswith(("Tests:", "Test Suites:")) and "total" in line,
    "vitest": lambda line: line.startswith(("Tests ", "Test Files ")) and line.endswith(")"),
    "pytest": _is_pytest,
}


def find_outcome(output: str) -> Outcome | None:
    """`output` is a shell's, of bounded length."""
    if "\x1b" in output:
        output = re.sub(r"\x1b\[[\d;]{0,20}[A-Za-z]", "", output)
    lines = [line.strip() for line in output.splitlines()]
    for runner, is_summary in _SUMMARIES.items():
        if counts := [_counts(line) for line in lines if is_summary(line)]:
            # cargo prints a summary for each binary; the others end with the one that counts.
            failed, passed = (
                map(sum, zip(*counts, strict=True)) if runner == "cargo" else counts[-1]
            )
            failed = failed or (counts[0][0] if runner in ("jest", "vitest") else 0)
            if failed or passed:
                return Outcome(runner, failed, passed)
    return _go(lines)


def _counts(line: str) -> tuple[int, int]:
    found = [(int(number), word == "passed") for number, word in re.findall(_COUNT, line)]
    return sum(n for n, passed in found if not passed), sum(n for n, passed in found if passed)


def _go(lines: list[str]) -> Outcome | None:
    """Without `-v`, Go names only the packages that passed."""
    ran = (line for line in lines if not line.endswith("[no tests to run]"))
    rows = (line.split() for line in ran if line.startswith(("ok", "FAIL")))
    packages = [row[0] for row in rows if len(row) > 2 and _is_go_verdict(row[2])]
    tests = [line for line in lines if "/" not in line]  # a subtest repeats its parent's verdict
    failed = sum(line.startswith("--- FAIL: ") for line in tests) or packages.count("FAIL")
    passed = sum(line.startswith("--- PASS: ") for line in tests) or packages.count("ok")
    return Outcome("go", failed, passed) if failed or passed else None


def _is_go_verdict(word: str) -> bool:
    timed = word.endswith("s") and word[:-1].replace(".", "").isdigit()
    return timed or word in ("(cached)", "[build", "[setup")
