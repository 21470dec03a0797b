"""The rules that every request and reply passes through."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

REPLY_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]*)?", re.IGNORECASE | re.ASCII)


class Checked:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(REPLY_HEADERS)
            await send(message)

        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        # Route on the undecoded path, so that an id may hold a slash.
        path = scope["raw_path"].decode("latin-1").rstrip("/") or "/"
        app = _refusal(scope["method"], Headers(scope=scope)) or self.app
        return await app({**scope, "path": path}, receive, send_with_headers)


def failure(status: int, message: str, **details: object) -> JSONResponse:
    return JSONResponse({"error": message, **details}, status)


def _refusal(method: str, headers: Headers) -> JSONResponse | None:
    # A page that rebinds its own name to 127.0.0.1 still sends that name.
    if not _LOOPBACK.fullmatch(headers.get("host", "")):
        return failure(403, "forbidden: non-loopback Host")
    if method not in ("GET", "POST"):
        return failure(501, f"unsupported method {method}")
    # Another origin cannot add a header without a preflight, and none is granted.
    if method == "POST" and not headers.get("x-reflect", "").strip():
        return failure(403, "forbidden: missing X-Reflect header")
    return None
