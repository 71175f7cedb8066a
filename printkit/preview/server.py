"""The HTTP server that printkit's pages share, and its guards.

A page hands its Starlette routes to a `Server`. Local routes answer only that page on this computer. Shared
routes bring a guard of their own, and are the only ones that exist at the address given to `Server.share`.
"""

import asyncio
import contextlib
import errno
import json
import re
import secrets
import socket
import threading
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Self, TypeVar

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from printkit.core import limits
from printkit.core.errors import InputError

T = TypeVar("T")

LOOPBACK = "127.0.0.1"
_USUAL_PORT = 8765
# Any port, since a tunnel may forward another. A hostile site's name never matches.
_LOCAL_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]{1,5})?", re.I)
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
# The headers for a response whose address changes whenever its content does.
CACHE_FOREVER = {"Cache-Control": "private, max-age=3600, immutable"}
_HEARTBEAT_SECONDS = 15.0


class Server:
    """Serves on this computer from `start` until the `with` block ends. Add routes before starting.

    A local page must send `token` with every POST, in the header `X-Printkit-Token`.
    """

    def __init__(self, port: int | None) -> None:
        """With no `port`: the usual one, or else any that is free."""
        self._listener = _listen_locally(port)
        self.port: int = self._listener.getsockname()[1]
        self.url = f"http://{LOOPBACK}:{self.port}/"
        self.token = secrets.token_urlsafe(24)
        self.changes = Changes()
        self._local_routes: list[BaseRoute] = []
        self._shared_routes: list[BaseRoute] = []
        self._running = contextlib.ExitStack()
        self._running.enter_context(self._listener)

    def add_local(self, routes: Sequence[BaseRoute]) -> None:
        """Add routes that only printkit's own page on this computer may call."""
        self._local_routes += routes

    def add_shared(self, prefix: str, routes: Sequence[BaseRoute], guard: Middleware) -> None:
        """Add routes under a prefix such as `/seat/{key}`, for whomever `guard` lets through."""
        self._shared_routes.append(Mount(prefix, routes=routes, middleware=[guard]))

    def start(self) -> None:
        guard = Middleware(LocalPageGuard, token=self.token, url=self.url)
        local = Mount("", routes=self._local_routes, middleware=[guard])
        self._running.enter_context(_serving(self._listener, [*self._shared_routes, local]))

    def share(self, address: str, port: int = 0) -> int:
        """Serve the shared routes, and no others, at another address too. Returns its port.

        Raises `OSError` if it cannot listen there.
        """
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        listener = self._running.enter_context(socket.create_server((address, port), family=family))
        self._running.enter_context(_serving(listener, self._shared_routes))
        return int(listener.getsockname()[1])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.changes.close()
        self._running.close()


def _listen_locally(port: int | None) -> socket.socket:
    if port is None:
        with contextlib.suppress(OSError):
            return socket.create_server((LOOPBACK, _USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        cause = f"cannot listen here ({error.strerror})"
        if error.errno == errno.EADDRINUSE:
            cause = "another program is using this port"
        raise InputError(f"--port {port}", f"{cause}. Choose another, or leave --port out.") from None


@contextlib.contextmanager
def _serving(listener: socket.socket, routes: Sequence[BaseRoute]) -> Iterator[None]:
    """Run uvicorn on a thread, which leaves Ctrl-C to the caller."""
    # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    app = Starlette(
        routes=routes,
        exception_handlers={ClientDisconnect: lambda *_: Response(status_code=HTTPStatus.BAD_REQUEST)},
        max_body_size=limits.REQUEST_BYTES,
    )
    config = uvicorn.Config(
        SecurityHeaders(app),
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        log_config=None,
        log_level="error",
        timeout_graceful_shutdown=5,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()


class SecurityHeaders:
    """Middleware that forbids framing, outside resources and caching, unless a response says otherwise."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app(scope, receive, send_with_headers)


class LocalPageGuard:
    """Middleware that lets through only our own page. Another site may link to it, and do nothing more."""

    def __init__(self, app: ASGIApp, token: str, url: str) -> None:
        self._app = app
        self._token = token
        self._url = url

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._allows(Request(scope)):
            await self._app(scope, receive, send)
        else:
            message = f"printkit answers only its own page, {self._url}"
            await PlainTextResponse(message, HTTPStatus.FORBIDDEN)(scope, receive, send)

    def _allows(self, request: Request) -> bool:
        headers = request.headers
        hosts = headers.getlist("Host")
        if len(hosts) != 1 or not _LOCAL_HOST.fullmatch(hosts[0]):
            return False
        own_origin = f"http://{hosts[0]}".lower()
        if any(origin.lower() != own_origin for origin in headers.getlist("Origin")):
            return False
        if headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and request.scope["path"] != "/":
            return False
        if request.method in ("GET", "HEAD"):
            return True
        return secrets.compare_digest(headers.get("X-Printkit-Token", "").encode(), self._token.encode())


class Changes:
    """Wakes the pages' event streams. Any thread may announce that something has changed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._listeners: dict[asyncio.Event, asyncio.AbstractEventLoop] = {}
        self._closed = False

    def announce(self) -> None:
        with self._lock:
            for changed, loop in self._listeners.items():
                loop.call_soon_threadsafe(changed.set)

    def close(self) -> None:
        """End every stream."""
        self._closed = True
        self.announce()

    def stream(self, state: Callable[[], object]) -> Response:
        """Server-sent events: what `state` returns now, and again whenever that differs."""
        return StreamingResponse(self._events(state), media_type="text/event-stream")

    async def _events(self, state: Callable[[], object]) -> AsyncIterator[str]:
        changed = asyncio.Event()
        with self._lock:
            self._listeners[changed] = asyncio.get_running_loop()
        try:
            yield "retry: 500\n\n"
            last_sent = None
            while not self._closed:
                changed.clear()
                data = json.dumps(await run_in_threadpool(state))
                if data != last_sent:
                    yield f"data: {data}\n\n"
                    last_sent = data
                try:
                    await asyncio.wait_for(changed.wait(), _HEARTBEAT_SECONDS)
                except TimeoutError:
                    # Writing is how we learn that a connection has broken.
                    yield ":\n\n"
        finally:
            with self._lock:
                del self._listeners[changed]


def file_routes(folder: Path) -> list[BaseRoute]:
    """A route for each HTML, CSS, JavaScript and SVG file in a folder, so that no request names a path."""
    routes: list[BaseRoute] = []
    for path in sorted(folder.iterdir()):
        if path.suffix in _MEDIA_TYPES:
            address = "/" if path.name == "index.html" else f"/{path.name}"
            routes.append(Route(address, partial(_send_file, path)))
    return routes


def _send_file(path: Path, _: Request) -> Response:
    return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix])


def json_response(document: object) -> Response:
    """In ASCII, which also carries a file name that is not valid Unicode."""
    return Response(json.dumps(document), media_type="application/json")


def post_route(path: str, body_type: type[T], act: Callable[[T], object]) -> Route:
    """As `request_route`, for an `act` that needs only the body."""
    return request_route(path, body_type, lambda _, body: act(body))


def request_route(path: str, body_type: type[T], act: Callable[[Request, T], object]) -> Route:
    """A route that reads its JSON body as `body_type`, and answers with what `act` returns, as JSON.

    `act` runs on a thread of its own, so it may take long.
    """

    async def endpoint(request: Request) -> Response:
        try:
            body = msgspec.json.decode(await request.body(), type=body_type)
        except (ValueError, RecursionError) as error:
            raise HTTPException(HTTPStatus.BAD_REQUEST, f"This request cannot be read: {error}.") from None
        return json_response(await run_in_threadpool(act, request, body))

    return Route(path, endpoint, methods=["POST"])


def found(thing: T | None) -> T:
    """Answers 404 if a request has named something that is not there."""
    if thing is None:
        raise HTTPException(HTTPStatus.NOT_FOUND)
    return thing
