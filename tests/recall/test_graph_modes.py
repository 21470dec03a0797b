import networkx
import pytest

from reflect.projections.graph import GRAPH_FILE
from tests.support.topics import write_topics


@pytest.mark.parametrize("mode", ["local", "global"])
def test_the_graph_reaches_notes_that_share_no_word_with_the_query(user, mode):
    write_topics(user)
    assert user.search("charged twice") == ["charges"]
    found = user.search("charged twice", "--mode", mode)
    assert (found[0], set(found[1:])) == ("charges", {"column", "books"})
    user.run("archive", "column")
    assert user.search("charged twice", "--mode", mode) == ["charges", "books"]


@pytest.mark.parametrize("mode", ["local", "global"])
def test_scores_stay_within_one_and_the_gate_is_not_opened(user, mode):
    write_topics(user)
    first, *others = user.json("search", "charged twice", "--mode", mode, "--explain")["results"]
    assert 1 >= first["score"] > others[0]["score"] > 0
    assert {hit["explain"]["withheld"] for hit in others} == {"only the graph leads to it"}


def test_local_mode_starts_from_an_entity_that_no_note_spells_out(user):
    write_topics(user)
    assert user.search("webfont", "--mode", "local")[0] == "fonts"
    assert "bundle uses webfont" in user.json("search", "webfont", "--mode", "local")["context"]


def test_a_community_report_quotes_its_live_notes_and_no_others(user):
    write_topics(user)
    report = user.json("search", "charged", "--mode", "global")["context"].split("--New Chunk--")[0]
    assert "(3 notes)" in report
    assert "gateway uses idempotency key" in report
    assert "[books] Reconcile nightly" in report
    assert "Superseded" not in report
    assert "typefaces" not in report


@pytest.mark.parametrize("mode", ["local", "global"])
def test_notes_without_entities_are_still_found(user, mode):
    assert user.search("zebra", "--mode", mode) == []
    user.write_note("a", "zebra")
    assert user.search("zebra", "--mode", mode) == ["a"]


def test_reindex_writes_the_graph_file(user):
    write_topics(user)
    user.run("reindex")
    graph = networkx.read_graphml(user.home.kb / GRAPH_FILE)
    assert graph.edges["bundle", "webfont"]["weight"] == 5
