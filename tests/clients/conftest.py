import pytest

from tests.support.clients import Clients


@pytest.fixture
def clients(user, repository, tmp_path):
    return Clients(user, tmp_path)
