"""The local HTTP server, and the routes that the page calls."""

import errno
import json
import os
import re
import secrets
import shutil
import socketserver
import sys
from collections.abc import Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import parse_qsl, quote

import msgspec

from printkit.core import resources
from printkit.core.errors import InputError
from printkit.preview.background import Download
from printkit.preview.galleries import TABS
from printkit.preview.session import Session
from printkit.preview.words import page_words

# The page's questions and orders → the session's answers. None means that there is no such thing.


_PLACES = re.compile(r"[0-9]{1,9}(,[0-9]{1,9}){0,499}")


class _Order(msgspec.Struct, forbid_unknown_fields=True):
    game: str = ""
    key: str = ""
    value: str = ""
    lang: str = ""
    only: tuple[tuple[str, str], ...] = ()
    file: str | None = None


def answer(session: Session, path: str, asked: Mapping[str, str]) -> object:
    """For a GET, which changes nothing."""
    tab, lang, words, name, find = (asked.get(key, "") for key in ("tab", "lang", "words", "name", "find"))
    if path == "/review":
        return session.review()
    if path == "/words":
        return page_words(words)
    if path == "/shelf" and session.shelf:
        return {"games": session.shelf.games(words)}
    if path == "/galleries" and tab in TABS:
        return session.ask(lambda snapshot: snapshot.overview(tab, lang, words, find), {"galleries": []})
    if path == "/rows":
        return session.ask(lambda snapshot: snapshot.rows(), {})
    if not _PLACES.fullmatch(asked.get("places", "")):
        return None
    places, lines = list(map(int, asked["places"].split(","))), asked.get("lines", "").split(",")
    if path == "/tiles" and tab in TABS:
        return session.ask(lambda snapshot: snapshot.tiles(tab, lang, words, name, places, lines), {})
    if path == "/fault":
        return session.ask(lambda snapshot: {"lang": snapshot.language_of_fault(lang, name, places[0])}, {})
    return None


def obey(session: Session, path: str, body: bytes) -> object:
    """For a POST. Raises `ValueError` for an order that is not well formed."""
    order = msgspec.json.decode(body, type=_Order)
    if path == "/open":
        return {} if session.open_game(order.game) else None
    if path == "/choose":
        return {} if session.choose(order.key, order.value) else None
    if path == "/make":
        return session.make(order.lang, order.only, order.file)
    return None


# The HTTP side: this computer only, orders from its own page only, and no path ever names a file.


ADDRESS = "127.0.0.1"
_USUAL_PORT = 8765
# Any port, since a tunnel may forward another. A hostile site's name never matches.
_LOCAL_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]{1,5})?", re.I)
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_HEARTBEAT = 15.0
# Under ten megabytes, which is room for every piece that a design may have.
_ORDER_LENGTH = re.compile("[0-9]{1,7}")


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64
    # On Windows this option would let two programs share a port.
    allow_reuse_address = os.name != "nt"

    def __init__(self, session: Session, port: int) -> None:
        super().__init__((ADDRESS, port), _Handler)
        self.session = session
        self.url = f"http://{ADDRESS}:{self.server_address[1]}/"
        folder = resources.TEMPLATES / "preview"
        self.files = {f"/{path.name}": path for path in folder.iterdir() if path.suffix in _TYPES}
        self.files["/"] = self.files.pop("/index.html")

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser drops connections whenever it likes."""
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


def open_server(session: Session, port: int | None) -> Server:
    """With no port asked for: the usual one, or else any that is free."""
    try:
        return Server(session, _USUAL_PORT if port is None else port)
    except OSError as error:
        if port is None:
            return open_server(session, 0)
        busy = error.errno == errno.EADDRINUSE
        cause = "another program is using this port" if busy else f"cannot listen here ({error.strerror})"
        raise InputError(f"--port {port}", f"{cause}. Choose another, or leave --port out.") from None


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def version_string(self) -> str:
        return "printkit"

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are of no interest in the terminal."""

    def end_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.send_header(name, value)
        super().end_headers()

    def _is_local(self, path: str) -> bool:
        """Another site may link to the page, and do nothing more."""
        hosts, site = self.headers.get_all("Host", []), self.headers.get("Sec-Fetch-Site")
        if len(hosts) != 1 or not _LOCAL_HOST.fullmatch(host := hosts[0].strip()):
            return False
        own = f"http://{host}".lower()
        is_own = all(origin.lower() == own for origin in self.headers.get_all("Origin", []))
        return is_own and (path == "/" or site not in ("cross-site", "same-site"))

    def _forbid(self) -> None:
        self.close_connection = True
        self._send(f"The preview answers only its own page, {self.server.url}", HTTPStatus.FORBIDDEN)

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        session = self.server.session
        if not self._is_local(path):
            self._forbid()
        elif file := self.server.files.get(path):
            self._send(file.read_text("utf-8"), kind=_TYPES[file.suffix])
        elif path == "/events":
            self._stream()
        elif path.startswith("/pictures/") and (svg := session.picture(path.removeprefix("/pictures/"))):
            self._send(svg, kind=_TYPES[".svg"], cache="private, max-age=3600, immutable")
        elif session.shelf and (cover := session.shelf.covers.get(path)):
            self._send(cover, kind=_TYPES[".svg"])
        elif download := session.downloads.ready.get(path):
            self._send_file(download)
        else:
            self._send_json(answer(session, path, dict(parse_qsl(query))))

    def do_POST(self) -> None:
        session, length = self.server.session, self.headers.get("Content-Length", "")
        token = self.headers.get("X-Printkit-Token", "").encode()
        if not self._is_local(self.path) or not secrets.compare_digest(token, session.token.encode()):
            self._forbid()
            return
        try:
            if not _ORDER_LENGTH.fullmatch(length):
                raise ValueError("its length is missing, or too great")
            self._send_json(obey(session, self.path, self.rfile.read(int(length))))
        except ValueError as error:
            self.close_connection = True
            self._send(f"The preview cannot read this request: {error}.", HTTPStatus.BAD_REQUEST)

    def _send_json(self, document: object) -> None:
        if document is None:
            self._send("The preview has no such page.", HTTPStatus.NOT_FOUND)
        else:
            self._send(json.dumps(document), kind="application/json")

    def _send_file(self, download: Download) -> None:
        with download.path.open("rb") as file:
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", f"application/{download.path.suffix[1:]}")
            self.send_header("Content-Length", str(os.fstat(file.fileno()).st_size))
            name = quote(download.name, errors="replace")
            self.send_header("Content-Disposition", f"attachment; filename*=UTF-8''{name}")
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            shutil.copyfileobj(file, self.wfile)

    def _send(
        self, text: str, status: int = HTTPStatus.OK, kind: str = "text/plain", cache: str = "no-store"
    ) -> None:
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", cache)
        self.end_headers()
        self.wfile.write(body)

    def _stream(self) -> None:
        """Server-sent events: the state now, and again whenever it changes."""
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Cache-Control", "no-store")
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(b"retry: 500\n\n")
        session, seen = self.server.session, -1
        while not session.closed:
            revision = session.wait(seen, _HEARTBEAT)
            # Writing is the only way to learn that the page has gone.
            event = ":" if revision == seen else f"data: {json.dumps(session.state())}"
            self.wfile.write(f"{event}\n\n".encode())
            seen = revision
