import pytest
from hypothesis import given
from hypothesis import strategies as st

from reflect.notes.globs import alternatives, fixed_part, matches

NAMES = st.text("ab]", min_size=1, max_size=2)


@pytest.mark.parametrize(
    ("glob", "path", "expected"),
    [
        ("*.proto", "api/v1/cart.proto", True),
        ("Makefile", "tools/Makefile", True),
        ("/Makefile", "tools/Makefile", False),
        ("./Makefile", "Makefile", True),
        ("cart.py", "src/shopping_cart.py", False),
        ("src/*.py", "src/cart.py", True),
        ("src/*.py", "src/deep/cart.py", False),
        ("src/*.py", "vendor/src/cart.py", False),
        ("src/**/*.py", "src/cart.py", True),
        ("src/**/*.py", "src/a/b/cart.py", True),
        ("migrations/", "app/migrations/0001.py", True),
        ("src/billing", "src/billing/tax.py", True),
        ("src/billing", "src/billing_old/tax.py", False),
        ("src/*.{ts, tsx}", "src/page.tsx", True),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", True),
        ("v[12]/*.sql", "v2/a.sql", True),
        ("src\\cart.py", "src/cart.py", True),
    ],
)
def test_globs_read_like_a_gitignore(glob, path, expected):
    assert any(matches(choice, path) for choice in alternatives(glob)) == expected


@pytest.mark.parametrize("glob", ["", "*", "**/*", "/", "./"])
def test_a_glob_for_everything_names_no_file(glob):
    assert [fixed_part(choice) for choice in alternatives(glob)] == [""]


def test_choices_are_bounded():
    assert len(alternatives("{a,b}" * 60)) == 32


@given(st.text("ab*?/[]!", max_size=7), st.lists(NAMES, min_size=1, max_size=3).map("/".join))
def test_a_matching_path_holds_the_fixed_part(glob, path):
    assert not matches(glob, path) or fixed_part(glob) in path
