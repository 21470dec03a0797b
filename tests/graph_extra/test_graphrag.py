from tests.support.topics import write_topics

# One process, as nano-graphrag is slow to import.
OFFLINE = """
import json, socket
from click.testing import CliRunner
from reflect.cli.main import cli
from reflect.home import Home

def refuse(*_):
    raise SystemExit("the network was used")

def run(*args):
    result = CliRunner().invoke(cli, args, obj=Home(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout

def search(mode):
    return json.loads(run("search", "charged twice", "--format", "json", "--mode", mode))

socket.socket.connect = socket.getaddrinfo = refuse
before = search("local")
run("archive", "column")
print(json.dumps([before, search("global")]))
"""


def test_graphrag_reads_the_projection_offline_and_never_goes_stale(graph_user):
    write_topics(graph_user)
    before, after = graph_user.evaluate(OFFLINE)

    tables = before["context"].split("--New Chunk--")[0]
    assert all(f"-----{name}-----" in tables for name in ("Reports", "Entities", "Sources"))
    assert "[column] Insert into a unique column first" in tables
    assert [hit["id"] for hit in after["results"]] == ["charges", "books"]
    assert "(2 notes)" in after["context"]
