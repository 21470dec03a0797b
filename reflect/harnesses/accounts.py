"""Where a client sends what it is told, and on whose credentials."""

import re
from _blake2 import blake2b  # `hashlib` loads OpenSSL, which is a tenth of a turn's last hook
from pathlib import Path
from typing import cast

from reflect.errors import BadInput
from reflect.harnesses import part_of
from reflect.home import Home

LOGIN, KEY, CLOUD = "a login", "an API key", "cloud credentials"


class Account(str):
    """Such as `claude on an API key at example.com (5f0c1e2a9b3d)`.

    The mark in brackets is a hash of the endpoint and the credentials, which are never kept.
    A client's bare name stands for any account of that client.
    """

    __slots__ = ()

    @property
    def client(self) -> str:
        return self.partition(" ")[0]

    @property
    def is_billed(self) -> bool:
        """Whether calls cost money, rather than part of a subscription."""
        return self.startswith((f"{self.client} on {KEY}", f"{self.client} on {CLOUD}"))

    @property
    def is_usual(self) -> bool:
        """Whether it is the client's own login at its maker's endpoint."""
        return self.startswith(f"{self.client} on {LOGIN} (")


def account_of(home: Home, client: str, transcript: Path | None = None) -> Account:
    """The one that `client` would use if started from here, or is using for `transcript`."""
    try:
        part = part_of(client, "account")
        return cast(Account, part.account(home, transcript)) if part else Account(client)
    except (BadInput, OSError):  # the client will say so itself, if it is ever run
        return Account(f"{client} with settings that cannot be read")


def is_certain(account: Account, transcript: Path) -> bool:
    """Whether a session ran on the account that its hooks saw. Some clients hide a key."""
    used_login = getattr(part_of(account.client, "account"), "used_login", None)
    return not used_login or account.is_billed or bool(used_login(transcript))


def named(client: str, credential: str, url: str, *secrets: object) -> Account:
    host = re.split("[/?#]", url.rpartition("@")[2].split("://")[-1])[0][:100]
    mark = blake2b(ascii((url, secrets)).encode(), digest_size=6).hexdigest()
    return Account(f"{client} on {credential}{f' at {host}' if host else ''} ({mark})")
