import pytest

from tests.support.machines import Workspace
from tests.support.postgres import postgres  # noqa: F401


@pytest.fixture
def workspace(postgres, tmp_path):  # noqa: F811
    return Workspace(postgres, tmp_path)


@pytest.fixture
def laptop(workspace):
    return workspace.machine("laptop")


@pytest.fixture
def desktop(workspace):
    return workspace.machine("desktop")
