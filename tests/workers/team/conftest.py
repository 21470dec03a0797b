import pytest

from tests.support.fake_gh import FakeGh
from tests.support.machines import machine
from tests.support.user import git


@pytest.fixture
def remote(tmp_path):
    git(tmp_path, "init", "--bare", "team.git")
    return tmp_path / "team.git"


@pytest.fixture
def gh(tmp_path):
    return FakeGh(tmp_path / "bin" / "gh")


def member(folder, *command):
    """Without the pre-commit hook, which costs a process and has tests of its own."""
    user = machine(folder)
    user.run("team", *command)
    (user.home.state / "team" / ".git" / "hooks" / "pre-commit").unlink()
    return user


@pytest.fixture
def founder(tmp_path, remote):
    return member(tmp_path / "founder", "init", remote)


@pytest.fixture
def teammate(tmp_path, remote, founder):
    return member(tmp_path / "teammate", "clone", remote)
