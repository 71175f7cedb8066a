"""The table's routes: the host's, which only this computer reaches, and those of a guest's secret link."""

import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import Annotated, Any

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from printkit.core import limits, resources
from printkit.core.errors import PrintkitError
from printkit.design.model import Design
from printkit.games.live.record import Seat
from printkit.games.view import Viewer
from printkit.preview.server import CACHE_FOREVER, Server, file_routes, found, json_response, request_route
from printkit.preview.table.room import Room, messages_of

_SVG = "image/svg+xml"
# The booklet's page runs no script, and has its styles and pictures within it.
_RULES_POLICY = {
    "Content-Security-Policy": "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    "frame-ancestors 'none'"
}


class Move(Struct, forbid_unknown_fields=True):
    """`serial` and `own_choices` are those of the state in which the person chose."""

    serial: int
    own_choices: int
    index: int


class Undoing(Struct, forbid_unknown_fields=True):
    serial: int


class Naming(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(max_length=limits.PLAYER_NAME)]


class NewGame(Struct, forbid_unknown_fields=True):
    variant: str
    seats: Annotated[list[Seat], Meta(min_length=1, max_length=limits.PLAYERS)]


class Pace(Struct, forbid_unknown_fields=True):
    seconds: Annotated[float, Meta(ge=0, le=10)]


class _TableRoutes:
    """What every screen at the table may ask for."""

    def __init__(self, server: Server) -> None:
        self._server = server

    def _room(self, request: Request) -> Room:
        raise NotImplementedError

    def _seat(self, request: Request) -> Viewer:
        raise NotImplementedError

    def _undoer(self, request: Request) -> Viewer:
        return self._seat(request)

    def _state(self, request: Request) -> dict[str, Any]:
        raise NotImplementedError

    def _routes(self) -> list[BaseRoute]:
        return [
            *file_routes(resources.TEMPLATES / "table"),
            Route("/events", self._events),
            Route("/words", self._words),
            Route("/face", self._face),
            Route("/icon", self._icon),
            Route("/rules", self._rules),
            request_route("/choose", Move, self._choose),
            request_route("/undo", Undoing, self._undo),
            request_route("/name", Naming, self._rename),
        ]

    def _events(self, request: Request) -> Response:
        self._room(request)
        return self._server.changes.stream(partial(self._state, request))

    def _words(self, request: Request) -> Response:
        return json_response(self._room(request).pictures.words(request.query_params.get("lang", "")))

    def _face(self, request: Request) -> Response:
        query = request.query_params
        wanted = (query.get("component", ""), query.get("item"), query.get("value"), query.get("lang", ""))
        return self._picture(partial(self._room(request).pictures.face, *wanted))

    def _icon(self, request: Request) -> Response:
        return self._picture(partial(self._room(request).pictures.icon, request.query_params.get("word", "")))

    def _picture(self, draw: Callable[[], str | None]) -> Response:
        try:
            return Response(found(draw()), headers=CACHE_FOREVER, media_type=_SVG)
        except (PrintkitError, ValueError):
            # The page then shows the piece's name.
            raise HTTPException(
                HTTPStatus.CONFLICT, "This cannot be drawn. printkit check says why."
            ) from None

    def _rules(self, request: Request) -> Response:
        try:
            page = found(self._room(request).pictures.rules(request.query_params.get("lang", "")))
        except PrintkitError:
            raise HTTPException(
                HTTPStatus.CONFLICT, "The rules have a fault. printkit check names it."
            ) from None
        return HTMLResponse(page, headers=_RULES_POLICY)

    def _choose(self, request: Request, move: Move) -> bool:
        return self._room(request).choose(self._seat(request), move.serial, move.own_choices, move.index)

    def _undo(self, request: Request, body: Undoing) -> bool:
        return self._room(request).undo(self._undoer(request), body.serial)

    def _rename(self, request: Request, body: Naming) -> bool:
        return self._room(request).rename(self._seat(request), body.name)


class HostRoutes(_TableRoutes):
    """Under `/table/{game}/`. `room_of` gives a game's room, or None if there is no such game."""

    def __init__(self, server: Server, room_of: Callable[[str], Room | None]) -> None:
        super().__init__(server)
        self._room_of = room_of

    def routes(self) -> list[BaseRoute]:
        own = [
            Route("/offer", self._offer),
            request_route("/start", NewGame, self._start),
            request_route("/continue", dict, self._continue),
            request_route("/uncover", dict, lambda request, _: self._room(request).uncover()),
            request_route("/pace", Pace, lambda request, body: self._room(request).set_pace(body.seconds)),
        ]
        return [Mount("/table/{game}", routes=[*self._routes(), *own])]

    def _room(self, request: Request) -> Room:
        return found(self._room_of(request.path_params["game"]))

    def _seat(self, request: Request) -> Viewer:
        return self._room(request).host_seat()

    def _undoer(self, request: Request) -> Viewer:
        return self._room(request).host_undoer()

    def _state(self, request: Request) -> dict[str, Any]:
        # No other site can read this stream, so a request that bears the token is the page's.
        return {**self._room(request).host_state(), "token": self._server.token}

    def _offer(self, request: Request) -> Response:
        return json_response(_or_errors(self._room(request).offer))

    def _start(self, request: Request, body: NewGame) -> object:
        return _or_errors(partial(self._room(request).start, body.variant, body.seats))

    def _continue(self, request: Request, _: object) -> object:
        room = self._room(request)
        path = found(room.unfinished_game())
        return _or_errors(partial(room.resume, path, path))


def _or_errors(act: Callable[[], object]) -> object:
    try:
        return act() or {}
    except PrintkitError as error:
        return {"errors": messages_of(error)}


class Rooms:
    """The preview's tables. Each is opened when its page first asks for it."""

    def __init__(
        self, loader_of: Callable[[str], Callable[[], Design] | None], announce: Callable[[], None]
    ) -> None:
        self._loader_of = loader_of
        self._announce = announce
        self._rooms: dict[str, Room] = {}
        self._lock = threading.Lock()

    def get(self, game: str) -> Room | None:
        """None if there is no such game, or it cannot be read."""
        with self._lock:
            load = None if game in self._rooms else self._loader_of(game)
            if load:
                try:
                    self._rooms[game] = Room(load, self._announce)
                except PrintkitError:
                    return None
            return self._rooms.get(game)

    def close(self) -> None:
        for room in self._rooms.values():
            room.close()


class GuestRoutes(_TableRoutes):
    """Under `/seat/{key}/`. The key alone says who asks, so no request can name another seat."""

    def __init__(self, server: Server, room: Room) -> None:
        super().__init__(server)
        self._shared_room = room
        self.keys: dict[Viewer, str] = {
            viewer: secrets.token_urlsafe(16) for viewer in (*range(limits.PLAYERS), None)
        }

    def add_to_server(self) -> None:
        self._server.add_shared(
            "/seat/{key}", self._routes(), Middleware(SeatGuard, keys=self.keys, usage=Usage())
        )

    def _room(self, request: Request) -> Room:
        return self._shared_room

    def _seat(self, request: Request) -> Viewer:
        viewer: Viewer = request.scope["viewer"]
        return viewer

    def _state(self, request: Request) -> dict[str, Any]:
        return self._shared_room.guest_state(self._seat(request))


class Usage:
    """Each link's open streams, and its requests in the present second. Only the servers' loops change it."""

    def __init__(self) -> None:
        self.streams: Counter[Viewer] = Counter()
        self._requests: Counter[tuple[Viewer, str]] = Counter()
        self._second = 0

    def allows(self, viewer: Viewer, method: str) -> bool:
        """Counts a request."""
        now = int(time.monotonic())
        if now != self._second:
            self._second = now
            self._requests.clear()
        self._requests[viewer, method] += 1
        most = limits.SEAT_MOVES_A_SECOND if method == "POST" else limits.SEAT_REQUESTS_A_SECOND
        return self._requests[viewer, method] <= most


class SeatGuard:
    """Middleware that lets through a link's holder, within the limits on sizes and rates."""

    def __init__(self, app: ASGIApp, keys: dict[Viewer, str], usage: Usage) -> None:
        self._app = app
        self._keys = keys
        self._usage = usage

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        given = request.path_params["key"].encode(errors="replace")
        viewers = [
            viewer for viewer, key in self._keys.items() if secrets.compare_digest(key.encode(), given)
        ]
        is_stream = scope["path"].endswith("/events")
        refusal = self._refusal(request, viewers[0], is_stream) if viewers else HTTPStatus.NOT_FOUND
        if refusal:
            await PlainTextResponse(refusal.phrase, refusal)(scope, receive, send)
            return
        viewer = scope["viewer"] = viewers[0]
        self._usage.streams[viewer] += is_stream
        try:
            await self._app(scope, receive, send)
        finally:
            self._usage.streams[viewer] -= is_stream

    def _refusal(self, request: Request, viewer: Viewer, is_stream: bool) -> HTTPStatus | None:
        if request.method == "POST":
            length = request.headers.get("Content-Length", "")
            is_sized = length.isdecimal() and "Transfer-Encoding" not in request.headers
            if not is_sized or int(length) > limits.SEAT_REQUEST_BYTES:
                return HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        is_crowded = is_stream and self._usage.streams[viewer] >= limits.SEAT_SCREENS
        if is_crowded or not self._usage.allows(viewer, request.method):
            return HTTPStatus.TOO_MANY_REQUESTS
        return None
