"""Event ids that follow from what is imported, so that repeating an import adds nothing."""

import json

from reflect.files import digest


def stable_id(*parts: object) -> str:
    return digest(json.dumps(parts).encode())[:32]
