import pytest

from reflect.signals.runners import find_outcome


@pytest.mark.parametrize(
    ("output", "outcome"),
    [
        ("===== 2 failed, 3 passed, 1 error in 0.12s =====", ("pytest", 3, 3)),
        ("..\n\x1b[32m12 passed\x1b[0m, 1 xfailed in 61.02s (0:01:01)\r\n", ("pytest", 0, 12)),
        (
            "Test Suites: 1 failed, 1 total\nTests:       2 failed, 5 passed, 7 total",
            ("jest", 2, 5),
        ),
        ("Test Suites: 1 failed, 2 total\nTests:       5 passed, 5 total", ("jest", 1, 5)),
        (" Test Files  1 passed (1)\n      Tests  4 passed (4)", ("vitest", 0, 4)),
        (" Test Files  1 failed (1)\n      Tests  1 failed | 3 passed (4)", ("vitest", 1, 3)),
        (
            "test result: FAILED. 1 passed; 2 failed; 0 ignored; finished in 0.00s\n"
            "test result: ok. 4 passed; 0 failed; 0 ignored; finished in 0.00s",
            ("cargo", 2, 5),
        ),
        (
            "--- FAIL: TestTax (0.00s)\nFAIL\nFAIL\tshop/tax\t0.004s\nok  \tshop/db\t(cached)",
            ("go", 1, 1),
        ),
        ("FAIL\tshop/tax [build failed]", ("go", 1, 0)),
        ("ok  \tshop/tax\t0.004s", ("go", 0, 1)),
        ("ok  \tshop/tax\t0.008s [no tests to run]", None),
        ("--- FAIL: TestTax (0.00s)\n    --- FAIL: TestTax/zero (0.00s)\nFAIL", ("go", 1, 0)),
        ("ok so far\n3 files changed in 2s\nFAIL early", None),
        ("no tests ran in 0.01s", None),
    ],
)
def test_summaries(output, outcome):
    assert find_outcome(output) == outcome
