import pytest

from tests.conftest import EVERY_PART
from tests.support.forked import FULL_SIZE


@pytest.fixture(autouse=True)
def trial():
    if not (EVERY_PART or FULL_SIZE):
        pytest.skip("`make stress` runs these trials at full size, and CI at a small one")
