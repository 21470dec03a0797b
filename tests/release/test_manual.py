"""The manual names only what exists."""

import re

import pytest

from tests.release import reference
from tests.support.places import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text())
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], anchor


def test_every_command_and_flag_in_the_manual_exists():
    known = {
        context.command_path: {
            "--help",
            *(opt for p in context.command.params for opt in p.opts + p.secondary_opts),
        }
        for context in reference.commands()
    }
    written = (page for page in PAGES if page.parent.name != "reference")
    uses = [
        u for page in written for u in re.findall(r"`(reflect [a-z][^`\n]*)`", page.read_text())
    ]
    assert len(uses) > 100
    for use in uses:
        names = [name for name in known if f"{use} ".startswith(f"{name} ")]
        assert names, use
        assert set(re.findall(r"--[a-z-]+", use)) <= set().union(
            *(known[name] for name in names)
        ), use
