import pytest

from reflect.secrets import SPANS, TOKENS, kinds_in, mask

TOKEN = "ghp_" + "a1" * 18


@pytest.mark.parametrize("pattern", [*SPANS, *TOKENS], ids=lambda pattern: pattern.kind)
def test_each_pattern_masks_its_own_example_once(pattern):
    masked = mask(f"before {pattern.example} after")
    assert kinds_in(pattern.example) == [pattern.kind]
    assert masked.startswith("before ")
    assert masked.endswith(" after")
    assert "a1a1" not in masked
    assert mask(masked) == masked


@pytest.mark.parametrize(
    "text",
    ["\\nsk-{}", "Authorization: token {}", "DB_PASS={}", "token := '{}'", ":api_key => '{}'",
     "<password>{}</password>", "**API key**: `{}`", '{{\\"secret\\": \\"{}\\"}}'],
)  # fmt: skip
def test_a_secret_is_masked_however_it_is_set_off(text):
    assert "a1B2" not in mask(text.format("a1B2" * 6))


@pytest.mark.parametrize(
    "text",
    ["reverts commit 3f786850e387550fdab836ed7e6dc881de23001b", "author: somebody-with-a-long-name",
     "monkey=abcdefghijklmnop", "api_key = os.environ['API_KEY']", "AuthStatus::Authenticated",
     "Cache key: `user_profile_v2`", "OLDPWD=/srv/shop/api", "xai-sdk-python-examples-for-grok-4",
     "TOKEN=${GITHUB_TOKEN_VALUE}",
     "the task-management-framework-for-teams", "https://example.com:8080/a@b",
     "key_insight: Authentication comes first", "The key: order-of-operations matters"],
)  # fmt: skip
def test_ordinary_text_survives(text):
    assert mask(text) == text


def test_an_unclosed_private_tag_hides_the_rest():
    assert mask("a <PRIVATE>b\nc") == "a <REDACTED:private>"


def test_a_cut_never_leaves_part_of_a_secret():
    for padding in range(60, 110):
        text = f"{'x' * padding} {TOKEN} {'y' * 50_000} {TOKEN} {'z' * padding}"
        assert "a1a1" not in mask(text, 200)
