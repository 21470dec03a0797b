import os
import shutil
from datetime import timedelta

import pytest

from reflect import clock

CHAIN = [
    "lrn-invoice-ids-uuid7-7a8b9c",
    "lrn-invoice-ids-uuid4-4d5e6f",
    "lrn-invoice-ids-serial-1a2b3c",
]
TOKEN = "ghp_" + "a1" * 18


def test_a_knowledge_base_of_0_3_gives_its_known_figures(api, legacy):
    stats = api.read("stats")
    assert stats["documents"] == 12
    assert stats["confidence"] == {"high": 7, "medium": 3, "low": 1, "unknown": 1}
    assert stats["scopes"] == {"unscoped": 6, "project": 3, "universal": 2, "global": 1}
    assert (stats["with_sidecars"], stats["metrics_errors"]) == (3, 1)
    assert stats["metrics_ops"]["recall"] == 4
    assert api.ids("search", q="uuid invoices")[0] == CHAIN[0]
    assert set(api.ids("search", q="uuid invoices", all=1)) >= set(CHAIN)
    graph = api.read("graph")
    assert len(graph["nodes"]) == 20
    assert sum(edge["kind"] == "mention" for edge in graph["edges"]) == 8
    assert {"s": "e:index bloat", "t": "e:uuidv7", "w": 8.0, "kind": "relation"} in graph["edges"]
    [archived] = api.read("archived")
    assert archived.keys() == {"id", "title", "confidence", "type", "scope"}
    assert [len(group["ids"]) for group in api.read("compress-queue")["groups"]] == [2]
    assert [[note["id"] for note in chain] for chain in api.read("chains")] == [CHAIN]
    files = [note["file"] for note in api.read("memories")]
    assert files == sorted(path.name for path in (legacy / "documents").glob("*.md"))


def test_a_note_comes_with_its_sidecar_and_related_notes(api, legacy):
    note = api.read(f"memories/{CHAIN[0]}/")
    assert (note["date"], note["type"]) == ("2026-06-02T09:15:00", "decision")
    assert note["entity_names"] == ["postgres", "uuidv7", "index bloat"]
    assert note["relationships"][0]["tvalid"] == "2026-06-02"
    assert [(other["id"], other["shared"]) for other in note["related"][:2]] == [
        (CHAIN[1], 19),
        (CHAIN[2], 6),
    ]
    archived = api.ids("archived")[0]
    for id in (archived, "lrn-invoice-ids-uuid7", "..%2F..%2Fcompress-queue.yaml"):
        assert api.get(f"/api/memories/{id}").json() == {"error": "not found"}


def test_the_score_halves_in_180_days_and_rises_with_a_tag(api, user):
    created = clock.stamp(clock.now() - timedelta(days=180, hours=1))
    user.write_note("a", "Body.", confidence="MED", created=created, tags="Redis, ops")
    user.write_note("b", "Body.", confidence="low", created="2999-01-01")
    user.write_note("c", "Body.", confidence=0.8, created="some day")
    scored = [(note["id"], note["browse_score"]) for note in api.read("memories", sort="score")]
    assert scored == [("b", 0.4), ("a", 0.35), ("c", 0.245)]
    found = api.read("search", q="redis body", sort="score")
    assert [note["browse_score"] for note in found] == [0.525, 0.4, 0.245]


def test_a_note_without_frontmatter_is_dated_by_its_file(api, user):
    os.utime(user.write_note("plain", "# A heading\n\nThree more words."), (0, 86400))
    [note] = api.read("memories")
    assert (note["title"], note["date"], note["word_count"]) == (
        "A heading",
        "1970-01-02T00:00:00",
        6,
    )
    os.utime(user.home.documents / "plain.md", (0, 0))
    assert api.read("memories/plain")["date"] == "1970-01-01T00:00:00"


def test_search_matches_any_script_and_a_word_before_a_full_stop(api, user):
    user.write_note("zh", "上线前先刷新索引")
    user.write_note("fr", "Le CAFÉ est prêt, Привет")
    user.write_note("en", "Pin it to v3.11 in the lockfile.", title="Dependencies")
    found = {"索引": "zh", "cafe": "fr", "привет": "fr", "lockfile": "en", "v3.11.": "en"}
    for query, stem in found.items():
        assert api.ids("search", q=query) == [stem]
    for query in ("", "a", '"*', "\0", "depe"):
        assert api.ids("search", q=query) == []
    assert api.ids("search", q="depe", complete=1) == ["en"]


@pytest.mark.parametrize("query", ["retry webhooks", "invoices", "flaky test in CI"])
def test_search_finds_what_the_command_finds_in_its_order(api, user, sample, query):
    found = [(note["id"], note["match_score"]) for note in api.read("search", q=query, complete=1)]
    results = user.json("search", query, "--limit", "25")["results"]
    assert found == [(hit["id"], hit["score"]) for hit in results] != []


def test_the_count_beside_a_filter_is_what_it_shows_in_a_search(api, user):
    for number in range(60):
        user.write_note(f"n{number}", "same words", tags=["odd" if number % 2 else "even"])
    assert api.read("facets", q="words")["tag"] == {"even": 30, "odd": 30}
    assert len(api.read("search", q="words", tag="odd", limit=50)) == 30


def test_learned_lately_agrees_with_the_newest_memories(api, user):
    user.write_note("a", "# New", date="2026-02-01")
    user.write_note("b", "# Old", date="2025-02-01")
    user.write_note("c", "# Undated")
    learned = [note["id"] for note in api.read("project")["learned"]]
    assert learned == api.ids("memories", sort="newest") == ["a", "b", "c"]


def test_lists_are_filtered_sorted_and_paged(api, user):
    for number in range(30):
        tags = ["even" if number % 2 == 0 else "odd", "all"]
        user.write_note(f"n{number:02}", "same words", title=f"T{99 - number}", tags=tags)
    assert (len(api.read("memories")), len(api.read("search", q="words"))) == (30, 25)
    reply = api.get("/api/memories?tag=odd&tag=all&scope=&sort=title&offset=1&limit=2")
    assert [note["id"] for note in reply.json()] == ["n27", "n25"]
    assert reply.headers["X-Total-Count"] == "15"
    assert api.read("facets", tag="odd")["tag"] == {"all": 15, "odd": 15}
    for query in ("limit=-1", "offset=x", "limit=" + "9" * 5000, "sort=colour"):
        assert api.get(f"/api/memories?{query}").status_code == 400


def test_notes_with_one_id_each_keep_their_own_body(api, user):
    user.write_note("first", "One.", id="a/b")
    user.write_note("second", "Two.", id="a/b")
    assert api.ids("memories") == ["a/b", "second"]
    assert [api.read(f"memories/{id}")["body"] for id in ("a%2Fb", "second")] == ["One.", "Two."]


def test_chains_survive_a_cycle_and_a_missing_note(api, user):
    for stem, newer in {"a": "b", "b": "a", "c": "gone", "d": "c", "e": "e"}.items():
        user.write_note(stem, "Body.", superseded_by=newer)
    chains = ["".join(note["id"] for note in chain) for chain in api.read("chains")]
    assert sorted(chains) == ["ab", "cd", "e"]


def test_a_chain_follows_a_note_that_was_renamed(api, user):
    user.write_note("old", "Use npm.", superseded_by="new")
    newer = user.write_note("new", "Use pnpm.")
    api.read("memories")
    newer.rename(newer.with_stem("renamed"))
    assert [[note["id"] for note in chain] for chain in api.read("chains")] == [["renamed", "old"]]
    assert [note["id"] for note in api.read("memories/renamed")["related"]] == ["old"]


def test_each_request_sees_the_files_as_they_are(api, user, tmp_path):
    assert api.read("memories") == api.read("search", q="apples") == []
    path = user.write_note("fruit", "apples")
    assert api.ids("search", q="apples") == ["fruit"]
    path.write_text("grapes and pears\n")
    assert (api.ids("search", q="apples"), api.ids("search", q="grapes")) == ([], ["fruit"])
    path.with_name("fruit.md.entities.yaml").write_text("entities: [{name: Vine}]")
    assert api.read("memories/fruit")["entity_names"] == ["vine"]
    shutil.copytree(shutil.move(path.parent, tmp_path / "moved"), path.parent)
    assert api.ids("memories") == ["fruit"]
    (target := tmp_path / "elsewhere.md").write_text("figs")
    path.with_name("linked.md").symlink_to(target)
    path.unlink()
    assert api.ids("memories") == ["linked"]
    target.write_text("ripe plums")
    assert api.ids("search", q="plums") == ["linked"]


def test_vanished_notes_are_reported_until_they_are_back(api, user):
    user.write_note("only", "Body.")
    api.read("memories")
    shutil.rmtree(user.home.documents)
    for _ in range(2):
        assert "reflect replay" in api.get("/api/memories").json()["error"]
    user.run("replay")
    assert api.ids("memories") == ["only"]


def test_a_large_graph_is_clusters_and_then_a_neighbourhood(api, user):
    for number in range(24):
        sidecar = user.write_note(f"n{number}", "Body.").with_suffix(".entities.yaml")
        sidecar.write_text(f"entities: [all, group{number % 2}, own{number}]")
    clusters = api.read("graph", limit=3)
    sizes = {node["label"]: node["degree"] for node in clusters["nodes"]}
    assert (clusters["view"], sizes) == ("clusters", {"all": 24, "group0": 12, "group1": 12})
    near = api.read("graph", limit=18, around="e:group1")
    notes = [int(node["doc"][1:]) for node in near["nodes"] if node["kind"] == "memory"]
    assert (near["notes"], [number % 2 for number in notes]) == (12, [1, 1, 1])
    assert api.get("/api/graph?around=e:nothing").status_code == 404
    assert api.get("/api/graph?around=group1").status_code == 400


def test_no_reply_shows_a_secret(api, user):
    fields = dict.fromkeys(("title", "key_insight", "tags", "category", "agent"), f"use {TOKEN}")
    fields["provenance"] = {"password": "hunter2hunter2"}
    path = user.write_note("leaky", f"Deploy with {TOKEN}", quarantine=True, **fields)
    path.with_suffix(".entities.yaml").write_text(f"entities: [{TOKEN}]")
    paths = ("memories", "memories/leaky", "memories/leaky/history", "memories/leaky/source",
             "search?q=deploy&all=1", "facets", "graph", "stats", "review", "activity")  # fmt: skip
    replies = [api.get(f"/api/{path}").text for path in paths]
    for text in [*replies, str(api.do("recall", prompt="deploy"))]:
        assert "REDACTED" in text
        assert TOKEN not in text
        assert "hunter2" not in text


def test_a_rule_s_secret_is_masked_on_the_first_page(api, user):
    user.write_note(
        "leaky",
        f"Always deploy with {TOKEN}",
        applies="always",
        quote=TOKEN,
        forbids=[f"curl {TOKEN}"],
    )
    for path in ("project", "memories/leaky"):
        assert "REDACTED" in (text := api.get(f"/api/{path}").text)
        assert TOKEN not in text


def test_days_are_the_reader_s_own(api, memory):
    noon = (clock.now() - timedelta(days=3)).replace(hour=12)
    memory.clock = lambda: noon
    memory.report("drain", "failed", "It failed")
    for zone, later in (("UTC", 0), ("Pacific/Kiritimati", 1)):
        [day] = [day["day"] for day in api.read("activity/days", zone=zone) if day["errors"]]
        assert day == str(noon.date() + timedelta(later))
    assert api.get("/api/weeks?zone=Mars").status_code == 400


def test_odd_yaml_values_still_give_valid_json(api, user):
    text = "---\nagent: !!float .nan\nprovenance: {1: !!set {a}, null: !!float .inf}\n---\nBody"
    user.write_note("odd", text)
    for path in ("memories", "memories/odd"):
        assert api.get(f"/api/{path}").json(parse_constant=pytest.fail)


def test_activity_follows_and_pages_by_position(api, sample):
    newest, second, third = api.read("activity", limit=3)
    assert api.read("activity", after=second["position"]) == [newest]
    assert api.read("activity", before=second["position"], limit=1) == [third]
    assert {event["summary"] for event in api.read("activity", kind="spend")} == {
        "sonnet, for the drain"
    }
    spent = sum(event["cost_usd"] for event in api.read("activity", kind="spend"))
    assert sum(week["spend"] for week in api.read("weeks")) == pytest.approx(spent) != 0
    assert api.get("/api/activity?kind=gossip").status_code == 400
