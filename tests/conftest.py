"""Every test runs in a scratch home, with a bare environment and no real client on PATH."""

import gc
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from reflect.errors import Unavailable
from reflect.workers.open import open_memory
from tests.support import places
from tests.support.fake_model import FakeModel
from tests.support.user import User, make_repository

os.environ["HF_HOME"] = str(places.MODELS)  # the hub's client reads it once, on import
gc.set_threshold(300_000)  # as the console script does
EVERY_PART = bool(os.environ.get("REFLECT_TEST_EVERY_PART"))
INHERITED = ("HF_", "SSL_", "REQUESTS_CA", "CURL_CA", "PYTEST_", "OPENBLAS_", "TMPDIR")
TOOLS = ("git", "sh", "bash", "env", "cat", "sleep", "true", "false", "dirname", "basename", "sed",
         "uname", "ps")  # fmt: skip

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=100 if EVERY_PART else 30,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """One more than there are cores, as tests wait for the disk a fifth of the time."""
    return (os.cpu_count() or 1) + 1


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every heavy part, so there a skip means that something is broken."""
    report = yield
    if report.skipped and EVERY_PART:
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def toolbox(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toolbox")
    for tool in filter(shutil.which, TOOLS):
        (folder / tool).symlink_to(shutil.which(tool))
    return folder


@pytest.fixture(autouse=True)
def user(tmp_path, toolbox, monkeypatch):
    """Keywords only, no daemon and no background jobs, unless a test says otherwise."""
    for name in [name for name in os.environ if not name.startswith(INHERITED)]:
        monkeypatch.delenv(name)
    for folder in ("home", "bin", "work"):
        (tmp_path / folder).mkdir()
    environment = {
        "HOME": tmp_path / "home",
        "PATH": os.pathsep.join(map(str, (tmp_path / "bin", places.REFLECT.parent, toolbox))),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "Test",
        "GIT_AUTHOR_EMAIL": "test@example.com",
        "GIT_COMMITTER_NAME": "Test",
        "GIT_COMMITTER_EMAIL": "test@example.com",
        "REFLECT_EMBED_MODEL": "none",
        "REFLECT_LEARN_FROM_SCRIPTS": "1",  # samples were recorded, and clients run, headless
        "REFLECT_NO_DAEMON": "1",
        "REFLECT_NO_JOBS": "1",
        "REFLECT_RECALL_TIMEOUT": "60",  # a busy machine must not change an answer
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.chdir(tmp_path / "work")
    return User(tmp_path / "home")


@pytest.fixture
def memory(user):
    with open_memory(user.home) as opened:
        yield opened


@pytest.fixture
def repository(user, tmp_path):
    """The working folder, made a git repository."""
    return make_repository(tmp_path / "work", "git@example.com:acme/shop.git")


@pytest.fixture
def fake_model(user, tmp_path):
    return FakeModel(tmp_path / "bin" / "claude")


@pytest.fixture
def embedding_model(user, monkeypatch):
    """Switch the real MiniLM on."""
    from reflect.models.embedder import load_embedder

    monkeypatch.delenv("REFLECT_EMBED_MODEL")
    try:
        return load_embedder("all-MiniLM-L6-v2", fetch=True)
    except Unavailable as error:
        pytest.skip(str(error))


@pytest.fixture
def corpus():
    if not (places.CORPUS / "eval").is_dir():
        pytest.skip("the corpus of real notes and transcripts is absent; see REFLECT_TEST_CORPUS")
    return places.CORPUS
