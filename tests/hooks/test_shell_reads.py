from pathlib import Path

import pytest

from reflect.hooks.shell_reads import files_read


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("cat Makefile", ["Makefile"]),
        ("head -n 20 a.py 'my notes.md'", ["a.py", "my notes.md"]),
        ("sed -n '1,40p;s/src/lib/' src/a.py", ["src/a.py"]),
        ("ls -l a.py; cat b.py|grep c.py\nhead d.py", ["b.py", "d.py"]),
        ("(cd api && cat cart.proto)", ["api/cart.proto"]),
        ("cat >new.py <<EOF\ncat inside.py\nEOF", ["new.py"]),
        ("cat a.py 'never closed", ["a.py"]),
        ("echo 'cat a.py' | head -5", []),
        (f"cat '' \0 \ud83d {'x' * 999}", []),
    ],
    ids=range(9),
)
def test_the_files_that_a_command_line_reads(line, files):
    Path("Makefile").touch()
    found = files_read(line, Path(), frozenset({"cat", "head", "sed"}))
    assert list(map(str, found)) == files
