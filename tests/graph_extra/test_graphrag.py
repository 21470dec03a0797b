from tests.support.topics import write_topics

OFFLINE = """
import socket, sys
from reflect.__main__ import main

def refuse(*_):
    raise SystemExit("the network was used")

socket.socket.connect = socket.getaddrinfo = refuse
sys.argv = ["reflect", "search", "charged twice", "--format", "json", "--mode", {mode!r}]
main()
"""


def test_graphrag_reads_the_projection_offline_and_never_goes_stale(graph_user):
    write_topics(graph_user)
    local = graph_user.evaluate(OFFLINE.format(mode="local"))["context"]
    tables = local.split("--New Chunk--")[0]
    assert all(f"-----{name}-----" in tables for name in ("Reports", "Entities", "Sources"))
    assert "[column] Insert into a unique column first" in tables

    graph_user.run("archive", "column")

    found = graph_user.evaluate(OFFLINE.format(mode="global"))
    assert [hit["id"] for hit in found["results"]] == ["charges", "books"]
    assert "(2 notes)" in found["context"]
