import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reflect import clock
from reflect.notes import frontmatter
from reflect.recall.engine import Engine
from reflect.recall.query import Query

FOREIGN = {
    "chinese": ("上线前先刷新索引", ["索引", "刷新索引", "索"]),
    "japanese": ("デプロイの前にキャッシュを消す", ["キャッシュ", "ｷｬｯｼｭ"]),
    "korean": ("배포 전에 인덱스를 갱신한다", ["인덱스"]),
    "thai": ("ล้างแคชก่อนเผยแพร่", ["แคช"]),
    "hindi": ("तैनाती से पहले परीक्षण चलाएँ", ["परीक्षण"]),
    "french": ("Le café ferme à midi", ["cafe", "CAFÉ", "cafe\u0301"]),
    "german": ("Die Straße wird geprüft", ["strasse"]),
    "russian": ("Обновите индекс", ["ИНДЕКС"]),
    "vietnamese": ("Luôn đọc tệp cấu hình 🚀", ["cấu hình", "doc tep", "🚀"]),
}
# For each query, the note that holds it exactly and one that is all about its pieces.
IDENTIFIERS = {
    "ADR-0042": "ADR index: ADR 0041, ADR 0043 and ticket 0042",
    "v3.11": "v3 of the API has 11 routes; v3 is new",
    "C++": "C and C# style: C first",
    "a:b": "Plan b, then plan b again",
    "can't": "You can ship a T-shirt",
    "recalcTax": "Tax tables: recalc the fees, and tax them",
    "NOT": "Nothing of note",
}


def test_words_of_every_script_are_found(user):
    for stem, (text, _) in FOREIGN.items():
        user.write_note(stem, text)
    for stem, (text, queries) in FOREIGN.items():
        for query in queries:
            assert user.search(query) == [stem], query
        assert text in user.json("search", queries[0])["context"]


@pytest.mark.parametrize("with_model", [False, True])
def test_the_note_with_the_exact_identifier_is_first(user, request, with_model):
    if with_model:
        request.getfixturevalue("embedding_model")
    filler = "The release went out on time and the team met afterwards. " * 20
    for number, (identifier, decoy) in enumerate(IDENTIFIERS.items()):
        user.write_note(f"exact{number}", f"{filler} See {identifier} first.", title="Minutes")
        user.write_note(f"decoy{number}", decoy, title=decoy)
    for number, identifier in enumerate(IDENTIFIERS):
        assert user.search(identifier)[0] == f"exact{number}", identifier


def test_an_identifier_is_found_by_its_parts_in_any_style(user):
    user.write_note("tax", "Call recalcTax after HTTPServer starts.")
    for query in ("recalc tax", "recalc_tax", "recalctax", "http server", "starting"):
        assert user.search(query) == ["tax"], query


def test_no_text_is_query_syntax(user):
    user.write_note("a", "zebra")
    for query in ("*", '"', "'", "", " ", "NEAR(a b)", "title:", "^", "(", "\ud800", "in June 99"):
        assert user.search(query) == [], query
    assert user.search('NOT "zebra* OR -') == ["a"]

    @settings(max_examples=60)
    @given(st.text(st.characters() | st.sampled_from("\"'*:#+-_. c\0\ud83d")))
    def still_found(text):
        assert Engine(user.home).search(Query(f"{text} zebra"), clock.now())

    still_found()


def test_text_survives_a_locale_that_is_not_utf8(user):
    user.write_note("vi", "Luôn đọc tệp cấu hình 🚀", title="Cấu hình")
    env = user.home.env | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    answer = json.loads(user.spawn("search", "cấu hình", "-f", "json", env=env).stdout)
    assert (answer["query"], answer["results"][0]["title"]) == ("cấu hình", "Cấu hình")
    assert "🚀" in user.spawn("search", "hình\udcff", "-f", "simple", env=env).stdout


def test_a_huge_word_and_a_huge_query_are_taken_in(user):
    user.write_note("big", "zebra " + "aB-" * 100_000 + " " + "x" * 300_000)
    assert user.search("zebra " + " ".join(f"w{n}" for n in range(20_000))) == ["big"]


def test_every_piece_of_the_context_begins_with_frontmatter(user):
    user.write_note("bare", '# Zebra: "stripes"\n\nBefore\n--New Chunk--\nafter')
    user.write_note("ruled", "---\nA zebra under a rule")
    user.write_note("full", "Zebra token=ghp_" + "a1B2" * 9, title="Herds", id="lrn-herds")
    answer = user.json("search", "zebra")
    pieces = [piece.lstrip() for piece in answer["context"].split("--New Chunk--")]
    ids = [frontmatter.parse(piece).fields["id"] for piece in pieces]
    assert ids == [result["id"] for result in answer["results"]]
    assert sorted(ids) == ["bare", "lrn-herds", "ruled"]
    assert "a1B2a1B2" not in answer["context"]
    assert user.run("search", "zebra", "-f", "simple").stdout.strip() == answer["context"].strip()


def test_the_shapes_for_nothing_and_for_a_failure(user):
    echo = {"query": "zebra", "mode": "naive", "results": []}
    assert user.json("search", "zebra") == echo | {"context": "", "message": "No results found"}
    failure = user.json("search", "zebra", "--as-of", "teatime", code=1)
    assert "teatime" in failure.pop("error")
    assert failure == echo


def test_reranking_without_the_extra_names_it(user):
    assert "[graph]" in user.json("search", "zebra", "--rerank", code=1)["error"]


def test_a_search_is_recorded_with_its_harness(user, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    user.write_note("a", "zebra")
    user.search("zebra")
    [event] = user.events("search.ran")
    assert (event["data"]["harness"], len(event["data"]["notes"])) == ("claude", 1)


def test_a_missing_model_is_mentioned_once(user, tmp_path):
    user.write_note("a", "zebra")
    env = user.home.env | {"HF_HOME": str(tmp_path / "none"), "HF_HUB_OFFLINE": "1"}
    del env["REFLECT_EMBED_MODEL"]
    done = user.spawn("search", "zebra", env=env)
    assert "[a]" in done.stdout
    assert done.stderr.count("keywords only") == 1


def test_explain_shows_the_arms_the_boosts_and_the_verdict(user):
    user.write_note("money", "Use Decimal for money", title="Decimal for money", confidence="high")
    user.write_note("theirs", "Money is in cents", project="example.com/other/bank")
    ours, theirs = user.json("search", "decimal money", "--explain")["results"]
    assert ours["explain"]["withheld"] is None
    assert min(ours["explain"]["parts"][part] for part in ("keywords", "confidence")) > 0
    assert theirs["explain"]["withheld"] == "it is only for example.com/other/bank"
    shown = user.run("search", "decimal money", "--explain").stdout
    assert re.search(r"keywords \d.*would be delivered.*withheld, as it is only", shown, re.S)


def test_as_of_answers_from_the_notes_of_that_time(user):
    user.write_note("tool", "Install with npm", title="Installing")
    user.write_note("gone", "Install twice")
    user.run("reindex")
    then = datetime.now(UTC).isoformat()
    user.write_note("tool", "Install with pnpm now", title="Installing")
    user.write_note("new", "Install offline")
    user.run("archive", "gone")
    assert sorted(user.search("install")) == ["new", "tool"]
    assert sorted(user.search("install", "--as-of", then)) == ["gone", "tool"]
    assert "with npm" in user.json("search", "install", "--as-of", then)["context"]
    assert user.search("install", "--as-of", "2001-01-01") == []


@pytest.mark.parametrize("copies", [5, 40])
def test_near_duplicates_leave_room_in_the_top_three(user, copies):
    lesson = "Retry the payment webhook with backoff and an idempotency key after any timeout"
    for number in range(copies):
        user.write_note(f"copy{number}", f"{lesson} ({number})", title="Retry the payment webhook")
    user.write_note("signing", "Check the signature of each webhook")
    user.write_note("refunds", "A payment is refunded by hand")
    results = user.json("search", "retry payment webhook", "--limit", 7)["results"]
    assert sorted(result["id"][:4] for result in results[:3]) == ["copy", "refu", "sign"]
    assert len(results) == 7
    assert [r["score"] for r in results] == sorted((r["score"] for r in results), reverse=True)


def test_boosts_break_ties_but_do_not_beat_a_better_match(user, repository):
    old = {"created": "2015-01-01", "confidence": "low"}
    user.write_note("plain", "Rotate the signing keys monthly", **old)
    boosts = {
        "sure": {"confidence": "high"},
        "recent": {"created": clock.stamp(clock.now())},
        "ours": {"project": "example.com/acme/shop"},
    }
    for stem, fields in boosts.items():
        user.write_note(stem, f"Rotate the signing keys {stem}ly", **old | fields)
    assert user.search("signing rotation")[-1] == "plain"
    user.write_note("best", "Signing keys live in the vault", title="The signing vault", **old)
    assert user.search("vault for signing")[0] == "best"


def test_a_date_in_the_query_favours_the_notes_of_that_time(user):
    yesterday = clock.stamp(clock.now() - timedelta(1))
    user.write_note("june", "Outage: the disk filled", created="2021-06-12")
    user.write_note("march", "Outage: the certificate lapsed", created="2021-03-02")
    user.write_note("fresh", "Prefer tabs", created=yesterday)
    assert user.search("the outage in June")[0] == "june"
    assert user.search("the outage on 2 March 2021")[0] == "march"
    assert user.search("what did we find yesterday?") == ["fresh"]


def test_a_note_written_soon_after_the_named_day_comes_next(user):
    for day in ("03-01", "03-02", "03-05", "04-20"):
        user.write_note(day, f"The outage, {day}", title="Outage", created=f"2021-{day}")
    assert user.search("the outage on 2 March 2021")[:2] == ["03-02", "03-05"]


def test_no_limit_is_too_large(user):
    user.write_note("money", "# Use Decimal for money")
    assert user.search("money", "--limit", 10**30) == ["money"]


def test_words_that_stand_together_beat_the_same_words_scattered(user):
    filler = [f"Line {number} of a long and idle chat." for number in range(120)]
    facts = ["Priya spoke.", "A kayak was there.", "Somebody bought it."]
    together = [*filler[:60], *facts, *filler[60:]]
    apart = [*filler[:30], facts[0], *filler[30:70], facts[1], *filler[70:], facts[2]]
    user.write_note("together", "\n".join(together), title="Chat", created="2020-01-01")
    user.write_note("apart", "\n".join(apart), title="Chat", created="2021-01-01")
    assert user.search("Was the kayak bought by Priya?") == ["together", "apart"]


def test_filters_apply_before_any_list_is_cut(user, repository):
    """The crowd is larger than every shortlist, and each of its notes matches better."""
    for number in range(500):
        title, project = "Purge the cache on deploy", "example.com/other/big"
        user.write_note(f"crowd{number}", f"{title}, {number}", title=title, project=project)
    user.write_note(
        "ours", "We purge our CDN cache after a deploy", project="example.com/acme/shop"
    )
    assert "ours" in user.search("purge the cache on deploy", "--limit", "3")
    recalled = user.json("recall", "purge the cache on deploy")["results"]
    assert [result["id"] for result in recalled] == ["ours"]
