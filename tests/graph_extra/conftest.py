from tests.support.graph_extra import graph_user  # noqa: F401
