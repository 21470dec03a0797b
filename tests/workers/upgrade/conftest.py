import pytest

from tests.support.legacy import install_legacy_home


@pytest.fixture
def old(user):
    return install_legacy_home(user)
