import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from reflect.web.watch import Watch


@pytest.fixture
def watch(user):
    user.write_note("fruit", "apples")
    with closing(Watch(user.home.kb, check_seconds=0)) as watch:
        assert watch.changes() is None
        yield watch


def test_only_the_note_files_that_changed_are_named(watch, user):
    user.write_note("café", "Body.").with_suffix(".entities.yaml").write_text("entities: []")
    (user.home.documents / ".fruit.md.swp").write_text("An editor's.")
    assert watch.changes() == {"documents/café.md", "documents/café.entities.yaml"}


def test_a_new_folder_puts_everything_in_doubt(watch, user):
    (user.home.kb / "archived").mkdir()
    assert watch.changes() is None
    (user.home.documents / "fruit.md").rename(user.home.kb / "archived" / "fruit.md")
    assert watch.changes() == {"documents/fruit.md", "archived/fruit.md"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux gives notices")
def test_more_notices_than_the_kernel_keeps_put_everything_in_doubt(watch, user):
    most = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    paths = [user.write_note(stem, "Body.") for stem in "ab"]  # repeats of one would be merged
    for number in range(most):
        paths[number % 2].touch()
    assert watch.changes() is None


def test_an_edit_that_the_kernel_does_not_report_is_found_soon(watch, user, tmp_path):
    (twin := tmp_path / "twin.md").hardlink_to(user.home.documents / "fruit.md")
    twin.write_text("ripe plums")
    deadline = time.monotonic() + 30
    while not (changes := watch.changes()) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert changes == {"documents/fruit.md"}
