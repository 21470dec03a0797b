"""Whether a value is a secret, where only the words before it suggest so."""

import re
from functools import lru_cache

_TERMS = "(?i:ed25519|sha256|base64|oauth2|https?|html|ssh|sql|xml|tls|mcp|src)"
_PIECE = r"[A-Z]?[a-z]++|[A-Z]{1,40}(?![a-z])|\d++"
_PASSWORDS = ("password", "passwd", "passphrase", "passcode", "pwd")
_SECRETS = ("secret", "apikey", "secretkey", "privatekey", "accesskey", "accountkey", "masterkey",
            "signingkey", "encryptionkey", "keybase", "apitoken", "authtoken", "accesstoken",
            "refreshtoken")  # fmt: skip
_HINTS = frozenset(("key", "keys", "token", "tokens", "secret", "secrets", "auth", "authorization",
                    "credential", "credentials", "pass", "pw", "pat", "sig", "signature", "salt",
                    "cookie", "sessionid", *_PASSWORDS))  # fmt: skip
# A name that ends so says something about a secret, and is not one.
_ABOUT = ("id", "file", "path", "dir", "url", "uri", "name", "at", "type", "insight", "version")
_SIGNS = ("=", ":", ":=", "=>", "?=", "value:", "value=")
_ELSEWHERE = r"\$[A-Z_\d]++$|\w++://|\w:\\|.*?(?:\$[{(]|\{\{|<REDACTED:|(?i:xxxxx))"
_STAND_IN = (
    r"(?i)[<{\[(.~/\\]|[$%@*&|>!]\D*+$|.*?(?:\.\.\.|…|\*\*\*|xxx|your|example|placeholder|redacted"
    r"|change.?me|dummy|fake)|(?:true|false|null|none|nil|undefined|str|string|text|bool|boolean"
    r"|bytes|required|optional|hidden|pass|passw(?:or)?d|secret|token|value|test)$"
)
_NAME_OF_ONE = r"[A-Z]++(?:_[A-Z\d]++)++|\D*(?i:token)"
_CALL = r"[\w.:>!?*{\[\]-]*?[A-Za-z_\]][(\[]"
_LOOKUP = r"[A-Za-z_]\w*+(?:[!?]?\.|::|->)[A-Za-z_]"


def looks_random(value: str) -> bool:
    """Whether it is mostly not words, as `k3v9Zq8Lm3Xv` is and `user_profile_v2` is not."""
    pieces = re.findall(_PIECE, plain := re.sub(_TERMS, "Term", value))
    size, in_words = sum(map(len, pieces)), sum(map(len, filter(_is_word, pieces)))
    if size < 10 or " " in value or re.match(r"[\d.,_-]++(?:$|T\d)", value):
        return False
    if re.search(r"(?:[A-Za-z]{1,12}+\d{1,4}+){3}", plain) and size >= 16:
        return True
    return in_words < 0.65 * size and (size >= 24 or not re.fullmatch(r"[\Wa-z_]+", value))


def _is_word(piece: str) -> bool:
    piece = piece.lower()
    if len(piece) < 3:
        return piece in ("id", "db", "to", "of", "is", "in", "by")
    vowels, rare = (sum(map(piece.count, letters)) for letters in ("aeiouy", "jqxzwkv"))
    return 5 * vowels >= len(piece) >= 3 * rare and not re.search("[^aeiouy]{5}|.{24}", piece)


def is_password(value: str) -> bool:
    """For a place that holds a password, or else a variable or a placeholder for one."""
    if re.match(_ELSEWHERE, value):
        return False
    return looks_random(value) or (len(value) > 3 and not re.match(_STAND_IN, value))


def is_secret(name: str, sign: str, value: str, *, quoted: bool, last: bool = False) -> bool:
    """`sign` is what stands between the name and the value; `last` means that the line ends there.

    The plainer the name and the assignment, the less random the value has to look.
    """
    words = _words_of_a_secrets_name(name)
    if not (words and name not in ("PWD", "OLDPWD") and is_password(value)):
        return False
    if not quoted and re.match(_CALL, value):
        return False
    if looks_random(value) or (not quoted and re.match(_LOOKUP, value)):
        return looks_random(value)
    whole, in_environment = "".join(words), name.isupper() and sign == "="
    for_password = whole.endswith(_PASSWORDS) or (words[-1] in ("pass", "pw") and len(words) > 1)
    for_key = len(value) >= 8 and (
        whole.endswith(_SECRETS) or (name.isupper() and words[-1] in ("token", "pat"))
    )
    if not (for_password or for_key) or re.fullmatch(_NAME_OF_ONE, value):
        return False
    if " " in value:  # a passphrase, unless it is a label or a message
        return for_password and sign.strip() in _SIGNS and value.islower() and "pass" not in value
    if re.search(r"\d", re.sub(_TERMS, "", value)) and re.search("[A-Za-z]", value):
        return True
    if sign.strip() not in _SIGNS:
        return quoted and name == "PASSWORD"  # as in SQL
    is_word = value.isalpha() and value.islower()
    return quoted or in_environment or (for_password and sign[0] == ":" and last and is_word)


@lru_cache(maxsize=256)
def _words_of_a_secrets_name(name: str) -> tuple[str, ...]:
    """Empty if it is another kind of name."""
    words = tuple(word.lower() for word in re.findall(_PIECE, name) if word.isalpha())
    hinted = not _HINTS.isdisjoint(words) or "".join(words).endswith((*_SECRETS, *_PASSWORDS))
    return words if hinted and words[-1] not in _ABOUT and "public" not in words else ()
