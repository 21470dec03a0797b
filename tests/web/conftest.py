import shutil

import pytest

from reflect import clock
from reflect.web.sample import make_sample
from tests.conftest import EVERY_PART
from tests.support.chromium import CHROMIUM, chromium
from tests.support.places import FIXTURES
from tests.support.serving import Api, serving
from tests.support.visitor import WAYS, visiting


@pytest.fixture
def api(user):
    """A client of the real server, which runs in a thread."""
    with serving(user) as url, Api(url) as client:
        yield client


@pytest.fixture
def legacy(user):
    """The knowledge base of reflect-kb 0.3."""
    return shutil.copytree(FIXTURES / "legacy-home" / "learnings", user.home.kb)


@pytest.fixture
def sample(user):
    make_sample(user.home, clock.now())
    return user.home.kb


@pytest.fixture(scope="module")  # no wider, as Playwright keeps an event loop in this thread
def browser():
    if not CHROMIUM:
        pytest.skip("no chromium on PATH; see .ci/install/chromium or REFLECT_TEST_CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture(params=WAYS)
def person(request, browser, api):
    """A story fails if the page logs, throws or asks another origin."""
    is_usual = request.param.startswith("keyboard") and request.node.get_closest_marker("everyday")
    if not (is_usual or EVERY_PART):
        pytest.skip("only CI, or REFLECT_TEST_EVERY_PART=1, tells every story in both ways")
    with visiting(browser, str(api.base_url), request.param) as visitor:
        yield visitor
