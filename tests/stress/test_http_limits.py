"""Requests at and far past the limit, to a real server capped in memory and processor time."""

import json
import socket

import pytest

from tests.stress.test_limits import MIB, UNITS, capped
from tests.support.forked import FULL_SIZE
from tests.support.serving import Api, started

FAR_PAST = 450  # MiB, which is more than the server may hold


@pytest.fixture
def api(user, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # its buffers grow with the machine's cores
    user.write_note("kept", "Use Decimal for money.")
    with started(user, "serve", preexec_fn=capped) as (url, _), Api(url) as client:
        yield client
        assert client.ids("search", q="decimal") == ["kept"]
    user.run("verify")


def test_a_body_far_past_the_limit_is_refused_and_never_held(api):
    for framing in ({"Content-Length": str(FAR_PAST * MIB)}, {"Transfer-Encoding": "chunked"}):
        body = (b" " * MIB for _ in range(FAR_PAST))
        reply = api.post("/api/recall", content=body, headers={"X-Reflect": "1"} | framing)
        assert (reply.status_code, "1 MiB" in reply.json()["error"]) == (413, True)

    head = f"POST /api/recall HTTP/1.1\nHost: localhost\nX-Reflect: 1\nContent-Length: {2**40}\n\n"
    with socket.create_connection(("127.0.0.1", api.base_url.port), timeout=60) as connection:
        connection.sendall(head.replace("\n", "\r\n").encode())
        assert connection.recv(12) == b"HTTP/1.1 413"  # without waiting for the body


@pytest.mark.parametrize("unit", UNITS if FULL_SIZE else ["["])
def test_a_body_at_the_limit_is_saved_and_shown(api, user, unit):
    path = user.write_note("large", "Small for now.")
    revision = api.read("memories/large/source")["revision"]
    room = MIB - len(json.dumps({"revision": revision, "text": "End"}))
    text = unit * (room // len(unit.encode())) + "End"
    api.do("memories/large/edit", revision=revision, text=text)
    assert path.read_text() == text
    assert api.read("memories/large")["body"].startswith(unit)
