"""The table of routes, and the boundary at which any failure becomes a JSON error."""

import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from reflect.errors import BadInput, Busy, Conflict, NotFound, OverLimit
from reflect.home import Home
from reflect.secrets import mask
from reflect.text import one_line
from reflect.web.call import Call, Refused
from reflect.web.library import Library
from reflect.web.routes import (
    activity,
    browse,
    curate,
    detail,
    graph,
    project,
    queue,
    review,
    rules,
    sessions,
    stats,
    tester,
)
from reflect.web.security import Checked, failure
from reflect.workers.boundary import explain, repairing
from reflect.workers.open import open_memory

MOST_BODY_BYTES = 2**20

Handler = Callable[[Call], object]

GETS: dict[str, Handler] = {
    "/api/pulse": activity.pulse,
    "/api/projects": project.projects,
    "/api/project": project.overview,
    "/api/sessions": sessions.sessions,
    "/api/session": sessions.story,
    "/api/weeks": stats.weeks,
    "/api/memories": browse.memories,
    "/api/memories/{id}": detail.memory,
    "/api/memories/{id}/history": detail.history,
    "/api/memories/{id}/source": detail.source,
    "/api/search": browse.search,
    "/api/facets": browse.facets,
    "/api/chains": browse.chains,
    "/api/archived": browse.archived,
    "/api/graph": graph.graph,
    "/api/stats": stats.stats,
    "/api/compress-queue": queue.as_written,
    "/api/compress-queue/pending": queue.pending,
    "/api/activity": activity.activity,
    "/api/activity/days": stats.days,
    "/api/review": review.pending,
}
POSTS: dict[str, Handler] = {
    "/api/memories/{id}/archive": curate.archive,
    "/api/memories/{id}/restore": curate.restore,
    "/api/memories/{id}/confidence": curate.confidence,
    "/api/memories/{id}/edit": curate.edit,
    "/api/memories/{id}/reword": rules.reword,
    "/api/memories/{id}/pin": rules.pin,
    "/api/memories/{id}/guard": rules.guard,
    "/api/memories/{id}/move": rules.move,
    "/api/memories/{id}/{action}": curate.unknown_action,
    "/api/remember": rules.remember,
    "/api/archive": curate.archive_many,
    "/api/compress-queue": queue.add,
    "/api/compress-queue/cancel": queue.cancel,
    "/api/events/{id}/undo": curate.undo_event,
    "/api/review/{id}/approve": review.approve,
    "/api/review/{id}/reject": review.reject,
    "/api/recall": tester.recall,
}

_STATIC = Path(__file__).parent / "static"
_MEDIA = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_STATUSES = {OverLimit: 413, BadInput: 400, Conflict: 400, NotFound: 404, Busy: 503}


def create_app(library: Library) -> ASGIApp:
    files = {
        f"/static/{p.relative_to(_STATIC)}": p for p in _STATIC.rglob("*") if p.suffix in _MEDIA
    }
    files |= dict.fromkeys(("/", "/index.html"), _STATIC / "index.html")
    routes = [
        *(Route(url, _api(library, h), methods=["GET"]) for url, h in GETS.items()),
        *(Route(url, _api(library, h), methods=["POST"]) for url, h in POSTS.items()),
        *(Route(url, _file(path)) for url, path in files.items()),
    ]
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys((404, 405), _not_found))
    app.router.redirect_slashes = False
    return Checked(app)


def _not_found(request: Request, error: Exception) -> Response:
    return failure(404, "not found")


def _file(path: Path) -> Callable[[Request], Response]:
    return lambda _: Response(path.read_bytes(), media_type=_MEDIA[path.suffix])


def _api(library: Library, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    def attempt(request: Request, body: bytes) -> Response:
        home = Home(library.home.env)  # with the settings as they are now, like a hook
        with open_memory(home, warn=library.warn) as memory:
            call = Call(request, body, memory, library.listing(memory), memory.clock())
            text = json.dumps(handler(call), default=str, separators=(",", ":"))
        return Response(text, media_type="application/json", headers=call.headers)

    def answer(request: Request, body: bytes) -> Response:
        try:
            return repairing(library.home, library.warn, lambda: attempt(request, body))
        except Refused as error:
            return failure(error.status, one_line(mask(str(error)), 600), **error.details)
        except Exception as error:  # noqa: BLE001 - the request's boundary
            return failure(_status_of(error), one_line(explain(library.home, "serve", error), 600))

    async def endpoint(request: Request) -> Response:
        if (body := await _read(request)) is None:
            return failure(413, "the request body is over the limit of 1 MiB")
        return await run_in_threadpool(answer, request, body)

    return endpoint


async def _read(request: Request) -> bytes | None:
    """The whole body, or None if it is too long or was cut short."""
    if int(request.headers.get("content-length", 0)) > MOST_BODY_BYTES:
        return None
    body = bytearray()
    with suppress(ClientDisconnect):
        async for chunk in request.stream():
            body += chunk
            if len(body) > MOST_BODY_BYTES:
                return None
        return bytes(body)
    return None


def _status_of(error: Exception) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)
