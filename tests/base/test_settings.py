import pytest

from reflect.errors import BadInput
from reflect.settings.lookup import Setting

LIMIT = Setting("topic.limit", "REFLECT_TOPIC_LIMIT", 3, "")


def save(user, content):
    user.home.state.mkdir(exist_ok=True)
    (user.home.state / "reflect.toml").write_bytes(content)


def test_flag_then_environment_then_file_then_default(user, monkeypatch):
    assert user.home.settings[LIMIT] == 3
    save(user, b"[topic]\nlimit = 4")
    assert user.home.settings[LIMIT] == 4
    monkeypatch.setenv("REFLECT_TOPIC_LIMIT", "5")
    assert user.home.settings.unless(None, LIMIT) == 5
    assert user.home.settings.unless(0, LIMIT) == 0


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "latin-1"])
def test_the_file_is_read_however_it_was_saved(user, codec):
    save(user, '# café\r\n\r\n[Topic]\r\nLIMIT = "4"\r\n'.encode(codec))
    assert user.home.settings[LIMIT] == 4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n[topic", "reflect.toml is not valid TOML"),
        (b"[other]\nlimit = 1\n[topic]\nlimit = 'x'", "line 4: topic.limit must be a whole number"),
    ],
)
def test_a_malformed_file_is_reported(user, content, message):
    save(user, content)
    with pytest.raises(BadInput, match=message):
        user.home.settings[LIMIT]


@pytest.mark.parametrize("value", ["-1", "inf", "nan"])
def test_an_amount_cannot_be_negative_or_endless(value):
    with pytest.raises(BadInput, match="CAP must be finite and 0 or more"):
        Setting("cap", "CAP", 2.0, "").parse(value, "CAP")
