"""Listening, on loopback alone."""

import errno
import signal
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from reflect.errors import BadInput, Unavailable
from reflect.web.app import create_app
from reflect.web.library import Library
from reflect.web.security import REPLY_HEADERS, failure

_ADDRESSES = {"127.0.0.1": "127.0.0.1", "localhost": "127.0.0.1", "::1": "::1", "[::1]": "::1"}


class _JsonErrors(H11Protocol):
    def send_400_response(self, msg: str) -> None:
        """What is not HTTP never reaches the app, but gets an error of the same shape."""
        reply = failure(400, "not a valid HTTP request")
        headers = {**reply.headers, **REPLY_HEADERS, "Connection": "close"}
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.transport.write(f"HTTP/1.1 400 Bad Request\r\n{head}\r\n".encode() + reply.body)
        self.transport.close()


def listen(host: str, port: int) -> socket.socket:
    if not (address := _ADDRESSES.get(host.lower())):
        raise BadInput(
            f"refusing to listen on {host!r}: the browser has no login, so it binds only to the "
            "loopback names 127.0.0.1, localhost and ::1; from another machine, use "
            f"`ssh -L {port}:127.0.0.1:{port} HOST`"
        )
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        listener = socket.create_server((address, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Unavailable(
                f"port {port} is already in use, perhaps by another `reflect serve`; "
                "choose another with --port"
            ) from None
        raise Unavailable(
            f"cannot listen on {host} port {port}: {error.strerror}; try --port"
        ) from None
    # Otherwise a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(host: str, listener: socket.socket) -> str:
    return f"http://{'[::1]' if ':' in host else host}:{listener.getsockname()[1]}"


def create_server(library: Library) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(library),
        http=_JsonErrors,
        ws="none",
        lifespan="off",
        log_level="error",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(config)


def serve(library: Library, listener: socket.socket, *, ready: Callable[[], None]) -> None:
    """Call `ready`, then answer until interrupted."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Ctrl-C is the usual end, no failure
    with suppress(KeyboardInterrupt):
        ready()
        create_server(library).run([listener])
