import base64
import html
import json
import shlex
import unicodedata
from urllib.parse import quote

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from reflect.redaction import ERASED, fingerprint, redact_data, without
from reflect.text import head_and_tail, one_line
from reflect.workers.erasure import raw
from reflect.workers.erasure.spelling import Phrases

AWKWARD = 'walrus it\'s "Ünï" a\\nb/c&d 🦭 100% heron'
WRITERS = {
    "upper case": str.upper,
    "json": json.dumps,
    "json in json": lambda text: json.dumps(json.dumps(text)),
    "folded yaml": lambda text: yaml.dump({"a": text}, width=12),
    "quoted yaml": lambda text: yaml.dump(
        {"a": text}, width=12, allow_unicode=True, default_style="'"
    ),
    "url": lambda text: quote(text, safe=""),
    "html": html.escape,
    "shell": shlex.quote,
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "block quote": lambda text: text.replace(" ", "\n> "),
    "cut at the end": lambda text: one_line(text, 25),
    "cut in the middle": lambda text: head_and_tail(text, 30),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_phrase_is_found_however_it_is_written(writer):
    redacted = Phrases({AWKWARD: ERASED}).redact(WRITERS[writer](f"x {AWKWARD} y")).lower()
    assert ERASED in redacted
    assert "walrus" not in redacted and "heron" not in redacted


@settings(max_examples=40)
@given(st.text("nrt4A \n\xa0'\"\\%&/é索🦭", max_size=8), st.sampled_from(["", "\\", "%"]))
def test_no_characters_hide_a_phrase(middle, before):
    phrase = f"tb{middle}walrus"
    for write in (str, json.dumps, yaml.dump, html.escape):
        if "\xa0" not in middle or write is str:
            assert "walrus" not in Phrases({phrase: ERASED}).redact(write(before + phrase))


@pytest.mark.parametrize("other", ["aXbbc_d%e", "a.b*cXd%e", "a.b*c_dXXe", "a.b*c…"])
def test_a_phrase_is_no_pattern(other):
    assert Phrases({"a.b*c_d%e": ERASED}).redact(other) == other


@pytest.mark.parametrize("codec", ["utf-8", "cp1252", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("before", [b"\xff\xd8", b"\x81"])
def test_blanking_keeps_every_offset(codec, before):
    data = before + "a café-walrus b".encode(codec) + b"\xdc"
    blanked = raw.blanked(data, Phrases({"CAFÉ-walrus": ERASED}))
    assert len(blanked) == len(data)
    assert b"walrus" not in blanked.replace(b"\0", b"")
    assert blanked.startswith(before + "a ".encode(codec))


def test_raw_bytes_are_read_through_the_logs_encoding_of_a_file():
    words = Phrases({"walrus-1234": ERASED})
    data = b'{"base64":"%b"}' % base64.b64encode("A walrus-1234".encode("utf-16"))
    assert raw.holds(data, words)
    assert (
        base64.b64decode(json.loads(raw.blanked(data, words))["base64"]).decode("utf-16")
        == "A ###########"
    )


LETTERS = st.sampled_from("aB1 \nİΣςß索🦭\ud800")


@given(st.text(LETTERS), st.text(LETTERS, min_size=6), st.text(LETTERS))
def test_a_fingerprint_finds_its_text_anywhere(before, secret, after):
    assert secret not in without([fingerprint(secret)], before + secret + after)


def test_an_event_keeps_its_shape_and_loses_the_text_at_any_depth():
    data = {"key": "481516", "count": 481516, "values": {"key": 481516, "481516": {"base64": "!"}}}
    assert redact_data(data, Phrases({"481516": ERASED}).redact) == data | {
        "values": {"key": ERASED, ERASED: {"base64": "!"}}
    }
