from datetime import UTC, datetime

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from reflect.errors import BadInput, OverLimit
from reflect.notes import yaml_text
from reflect.notes.frontmatter import compose, set_fields
from reflect.notes.layout import note_id
from reflect.notes.note import read_note
from reflect.notes.sidecar import guess, read_sidecar


def note(header, body="Body."):
    return read_note(f"---\n{header}\n---\n{body}\n".encode(), "stem")


@pytest.mark.parametrize(
    ("title", "id"),
    [
        ("Don't retry N+1 queries (v2.0): use eager-loading!",
         "dont-retry-n1-queries-v20-use-eagerloading-c342b6"),
        ("Café déjà vu: ÜBER naïve cache", "café-déjà-vu-über-naïve-cache-f45542"),
        ("数据库迁移：先备份 DB", "数据库迁移先备份-db-16839b"),
        ("Always regenerate the gRPC clients when the proto changes upstream",
         "always-regenerate-the-grpc-clients-when-the-proto--38f04c"),
        ("?!", "-c7a460"),
    ],
)  # fmt: skip
def test_ids_are_those_of_the_last_release(title, id):
    assert note_id(title, "\nBody.\n") == id


@pytest.mark.parametrize("title", ["a --- b", "2026-13-45", "no", "1.10", "0123", "true", "12:30"])
def test_a_title_stays_as_it_was_typed(title):
    assert note(f"Title: {title}").title == title


def test_what_is_missing_is_inferred():
    found = read_note(b"```sh\n# not this\n```\n# Heading\n\nFirst\nparagraph.\n\nSecond.", "stem")
    assert (found.id, found.title, found.key_insight) == ("stem", "Heading", "First paragraph.")


def test_one_bad_value_costs_no_other():
    found = note("title: Kept\nsymptoms:\n  - `make` fails\nrule: use a: b\ntags: [x, y]")
    assert (found.title, found.tags, found.key_insight) == ("Kept", ["x", "y"], "use a: b")
    assert found.items("symptoms") == ["`make` fails"]
    assert "line 4" in str(found.problem)


@pytest.mark.parametrize(
    ("spelled", "tier"),
    [("HIGH", "high"), ("MED", "medium"), ("l", "low"), ("0.85", "high"), ("0,5", "medium"),
     ("30%", "low"), ("nan", "unknown"), ("[a]", "unknown"), ("", "unknown")],
)  # fmt: skip
def test_confidence_in_every_spelling(spelled, tier):
    assert note(f"confidence: {spelled}").confidence == tier


@pytest.mark.parametrize(
    "spelled",
    ["2026-06-29", "'2026-06-29T00:00:00Z'", "2026/06/29", "29.06.2026", "29 June 2026",
     "Jun 29, 2026", "6/29/2026", "29/06/2026 00:00", "2026-06-29 02:00:00+02:00", "2026-6-29"],
)  # fmt: skip
def test_dates_in_every_spelling(spelled):
    assert note(f"created: {spelled}").created == datetime(2026, 6, 29, tzinfo=UTC)


def test_an_ambiguous_date_is_not_guessed():
    assert note("created: 01/02/2026").created is None


@pytest.mark.parametrize(
    ("header", "only_in"),
    [("project: example.com/acme/shop", "example.com/acme/shop"), ("project: Shop", ""),
     ("project: Shop\nscope: project", "shop"), ("project: /src/Shop\nscope: global", ""),
     ("scope: project", "")],
)  # fmt: skip
def test_where_a_note_applies(header, only_in):
    assert note(header).only_in == only_in


@pytest.mark.parametrize(
    ("header", "limit"),
    [
        ("a: " + "x" * 66_000, "64 KiB"),
        ("a: " + "[" * 21 + "]" * 21, "20 levels"),
        ("a0: &a0 x\n" + "\n".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]" for n in range(9)),
         "aliases"),
    ],
    ids=["size", "depth", "aliases"],
)  # fmt: skip
def test_frontmatter_past_a_limit_is_refused_by_name(header, limit):
    found = note(header)
    assert isinstance(found.problem, OverLimit)
    assert limit in str(found.problem)
    assert found.body == "Body.\n"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_setting_a_field_changes_only_its_lines(codec, ending):
    def saved(lines):
        text = f"---\ntitle: 'Café'  # why\n{lines}# kept\nbad: `x\n---\nconfidence: body\n"
        return text.replace("\n", ending).encode(codec)

    before = saved("Confidence:\n  high\n")
    assert set_fields(before, {"confidence": "low"}) == saved("confidence: low\n")
    assert set_fields(before, {"confidence": None}) == saved("")


def test_a_note_without_frontmatter_gains_one():
    assert set_fields(b"# Title\n", {"a": 1}) == b"---\na: 1\n---\n# Title\n"


@given(st.text(min_size=1), st.lists(st.text(min_size=1), min_size=1))
def test_any_text_survives_as_a_field(text, items):
    fields = {"title": text, "tags": items}
    assert read_note(compose(fields, "Body")).fields == fields
    assert read_note(set_fields(b"---\ntitle: old\n---\n", fields)).fields == fields


def test_a_sidecar_may_lack_keys_and_lists():
    found = read_sidecar(b"Entities:\n- name: a\n- b\n- type: lost\nrelationships:\n")
    assert ([entity.name for entity in found.entities], found.relationships) == (["a", "b"], [])


def test_a_guessed_sidecar_names_title_tags_technologies_and_code():
    found = guess(note("title: Retry jobs\ntags: queue", "Call `retry()` in Redis.\nKeyError: x"))
    names = [entity.name for entity in found.entities]
    assert names == ["Retry jobs", "queue", "redis", "retry()", "KeyError: x"]
    assert read_sidecar(found.dump("id", "2026-06-29T00:00:00Z")) == found


@given(st.text())
def test_any_text_survives_quoting(text):
    assert yaml_text.load(f"a: {yaml_text.quoted(text)}") == {"a": text}


def test_yaml_means_what_it_means_elsewhere():
    text = "a: &a {x: 1, y: [~, true, 0.5, '1', \"\"]}\nb: {<<: *a, x: 2}\nc: |\n  null\nd:\n"
    assert yaml_text.load(text) == yaml.safe_load(text)


@pytest.mark.parametrize("text", ["a:\nb: *c", "a:\nb: {{c}}", "a:\n---\nb:", "a:\nb: \x1b[0m"])
def test_yaml_that_cannot_be_read_names_its_line(text):
    with pytest.raises(BadInput, match="line 2"):
        yaml_text.load(text)


@pytest.mark.parametrize(
    "header",
    [
        "{title: Zebra, quarantine: true}",
        '{\n  "title": "Zebra",\n  "quarantine": true\n}',
        "  title: Zebra\n  quarantine: true",
    ],
)
def test_a_mapping_in_braces_or_indented_can_be_curated(header):
    changes = {"quarantine": None, "superseded_by": "b"}
    note = read_note(set_fields(f"---\n{header}\n---\nBody".encode(), changes))
    assert (note.fields, note.problem) == ({"title": "Zebra", "superseded_by": "b"}, None)


@pytest.mark.parametrize(
    ("line", "retired"),
    [("superseded_by: None", ""), ("superseded_by: 'null'", ""), ("superseded_by: false", ""),
     ("superseded_by: b", "superseded"), ("status: Superseded", "superseded")],
)  # fmt: skip
def test_only_a_real_successor_or_a_status_supersedes_a_note(line, retired):
    assert read_note(f"---\n{line}\n---\n".encode()).retired == retired


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ('"src/*.{ts,tsx}, docs"', ["src/*.{ts,tsx}", "docs"]),
        ('"[id].tsx"', ["[id].tsx"]),
        ('"[a, b]"', ["a", "b"]),
    ],
)
def test_a_list_written_as_one_string_keeps_its_globs_whole(written, names):
    assert read_note(f"---\nfiles: {written}\n---\n".encode()).names("files") == names
