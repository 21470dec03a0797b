import socket

import pytest

from reflect.web.app import POSTS
from reflect.web.markup import MOST_RENDERED, to_html
from tests.support.legacy import install_legacy_home
from tests.support.serving import Api, started


def test_another_knowledge_base_gets_nothing_from_an_upgrade_of_ours(user, tmp_path):
    (other := tmp_path / "other" / "documents").mkdir(parents=True)
    (other / "theirs.md").write_text("Theirs.")
    install_legacy_home(user)
    with started(user, "serve", "--repo", other.parent) as (url, kb), Api(url) as api:
        assert kb == other.parent
        assert api.ids("memories") == ["theirs"]


def test_the_demo_serves_sample_data_and_leaves_nothing(user):
    with started(user, "demo", "--serve") as (url, kb), Api(url) as api:
        assert api.read("stats")["documents"] > 20
    assert not kb.exists()
    assert list(user.folder.iterdir()) == []


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_it_refuses_to_listen_beyond_loopback(user, host):
    assert "loopback" in user.run("serve", "--host", host, code=1).stderr


def test_a_port_in_use_is_named(user, api):
    port = api.base_url.port
    assert f"port {port} is already in use" in user.run("serve", "-p", port, code=1).stderr


def test_only_a_loopback_host_is_answered(api):
    for host in ("LOCALHOST", "localhost:1", "127.0.0.1", "[::1]", "[::1]:8377"):
        assert api.get("/", headers={"Host": host}).status_code == 200
    for host in ("", "example.com", "localhost.example.com", "localhost:1@example.com", "::1"):
        for method in ("GET", "POST", "PUT"):
            reply = api.request(method, "/api/stats", headers={"Host": host})
            assert reply.status_code == 403
            assert reply.json() == {"error": "forbidden: non-loopback Host"}


def test_a_post_needs_its_header_and_no_preflight_is_granted(api, user):
    path = user.write_note("kept", "Body.")
    for headers in ({}, {"X-Reflect": ""}):
        reply = api.post("/api/memories/kept/archive", headers=headers)
        assert reply.status_code == 403
        assert reply.json() == {"error": "forbidden: missing X-Reflect header"}
    assert path.exists()
    for method in ("OPTIONS", "HEAD", "PUT", "DELETE"):
        reply = api.request(method, "/api/memories", headers={"Origin": "https://example.com"})
        assert reply.status_code == 501
        assert not any(name.startswith("access-control") for name in reply.headers)


def test_every_reply_forbids_caching_and_foreign_content(api):
    types = {
        "/index.html": "text/html; charset=utf-8",
        "/api/stats/": "application/json",
        "/static/../app.py": "application/json",
    }
    for path, media_type in types.items():
        headers = api.get(path).headers
        assert (headers["Content-Type"], headers["Cache-Control"]) == (media_type, "no-store")
        assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert api.get("/static/%2e%2e/app.py").json() == {"error": "not found"}


def test_malformed_bodies_get_a_json_error(api, user):
    user.write_note("a", "Body.", title="A")
    wrong = b'{"ids": 3, "value": {}, "text": [], "prompt": 1}'
    surrogates = (
        rb'{"ids": ["\ud800", "\u0000"], "value": "\ud800", "text": "", "revision": "\ud800"}'
    )
    paths = [path for path in POSTS if not path.endswith("{id}/archive")]
    for body in (b"", b"{", b"\xff\xfe", b"[]", b"null", b"[" * 100_000, wrong, surrogates):
        for path in paths:
            url = path.format(id="a" if "memories" in path else "%00%ff", action="x")
            reply = api.post(url, content=body, headers={"X-Reflect": "1"})
            assert reply.status_code < 500, (url, body[:80], reply.text)
            assert reply.json().get("error") or reply.json()["failed"]
    user.run("verify")


def test_an_oversized_body_is_refused_whether_or_not_it_says_so(api):
    for content in (b" " * (2**20 + 1), iter([b" " * 2**19] * 8)):
        reply = api.post("/api/compress-queue", content=content, headers={"X-Reflect": "1"})
        assert reply.status_code == 413
        assert "1 MiB" in reply.json()["error"]


def test_what_is_not_http_gets_a_json_error_too(api):
    with socket.create_connection(("127.0.0.1", api.base_url.port)) as connection:
        connection.sendall(b"hello\r\n\r\n")
        assert connection.makefile().read().endswith('{"error":"not a valid HTTP request"}')


def test_the_end_of_a_very_long_note_is_plain_text():
    html = to_html("*First*\n\n*then* <b>" + "a" * MOST_RENDERED, {}.get)
    assert html.startswith('<p><em>First</em></p>\n<pre class="rest">\n\n*then* &lt;b&gt;aaa')


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("<b onclick=x>", "&lt;b onclick=x&gt;"),
        ("[x](JaVaScRiPt:alert(1))", "[x](JaVaScRiPt:alert(1))"),
        ("[x](ftp://example.com)", "<a>x</a>"),
        ("[x](/api/stats)", "<a>x</a>"),
        ("[x](../docs/other.md#top)", '<a href="#/memories?note=a%2Fb">x</a>'),
        ("![<i>](data:image/png;base64,AA)", '<a class="image">Image: &lt;i&gt;</a>'),
    ],
)
def test_markdown_loads_nothing_and_links_only_to_the_web_or_a_note(markdown, html):
    assert to_html(markdown, {"other.md": "a/b"}.get) == f"<p>{html}</p>\n"
