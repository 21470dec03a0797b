from tests.support.daemon import with_daemon  # noqa: F401
