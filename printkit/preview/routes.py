"""The routes that the preview's page calls. Each request names its game, so windows are independent."""

import re
from http import HTTPStatus

from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route

from printkit.core import resources
from printkit.preview.galleries import TABS
from printkit.preview.server import CACHE_FOREVER, Server, file_routes, found, json_response, post_route
from printkit.preview.session import Session
from printkit.preview.shelf import Shelf
from printkit.preview.snapshot import View
from printkit.preview.words import page_words

_PLACES = re.compile(r"[0-9]{1,9}(,[0-9]{1,9}){0,499}")
_SVG = "image/svg+xml"


class GameRequest(Struct, forbid_unknown_fields=True, kw_only=True):
    """The body of a POST. `game` is a name on the shelf, if there is a shelf."""

    game: str = ""


class ChoiceRequest(GameRequest):
    """One choice for a copy, such as its paper."""

    key: str
    value: str


class DownloadRequest(GameRequest):
    """The pack, or one `file` of the build. `only` lists a reprint's components and ids."""

    lang: str = ""
    only: tuple[tuple[str, str], ...] = ()
    file: str | None = None


class PreviewRoutes:
    """A GET changes nothing that a person could notice."""

    def __init__(self, server: Server, shelf: Shelf) -> None:
        self._server = server
        self._shelf = shelf

    def routes(self) -> list[BaseRoute]:
        return [
            *file_routes(resources.TEMPLATES / "preview"),
            Route("/events", self._events),
            Route("/words", self._words),
            Route("/shelf", self._games),
            Route("/covers/{game}.svg", self._cover),
            Route("/review", self._review),
            Route("/galleries", self._galleries),
            Route("/tiles", self._tiles),
            Route("/rows", self._rows),
            Route("/fault", self._fault),
            Route("/pictures/{name}", self._picture),
            Route("/downloads/{key}/{name}", self._download),
            post_route("/choose", ChoiceRequest, self._choose),
            post_route("/make", DownloadRequest, self._make),
            post_route("/forget", GameRequest, self._forget),
        ]

    def _session(self, request: Request) -> Session:
        return found(self._shelf.session(request.query_params.get("game", "")))

    def _events(self, request: Request) -> Response:
        game = request.query_params.get("game", "")
        # No other site can read this stream, so a request that bears the token is the page's.
        return self._server.changes.stream(lambda: {**self._shelf.state(game), "token": self._server.token})

    def _words(self, request: Request) -> Response:
        return json_response(page_words(request.query_params.get("words", "")))

    def _games(self, request: Request) -> Response:
        return json_response({"games": self._shelf.games(request.query_params.get("words", ""))})

    def _cover(self, request: Request) -> Response:
        return Response(found(self._shelf.cover(request.path_params["game"])), media_type=_SVG)

    def _review(self, request: Request) -> Response:
        return json_response(self._session(request).review())

    def _galleries(self, request: Request) -> Response:
        view = _view(request)
        search = request.query_params.get("find", "")
        session = self._session(request)
        return json_response(session.ask(lambda snapshot: snapshot.overview(view, search), {"galleries": []}))

    def _tiles(self, request: Request) -> Response:
        view = _view(request)
        places = _places(request)
        name = request.query_params.get("name", "")
        lines = request.query_params.get("lines", "").split(",")
        session = self._session(request)
        return json_response(session.ask(lambda snapshot: snapshot.tiles(view, name, places, lines), {}))

    def _rows(self, request: Request) -> Response:
        return json_response(self._session(request).ask(lambda snapshot: snapshot.rows(), {}))

    def _fault(self, request: Request) -> Response:
        lang = request.query_params.get("lang", "")
        name = request.query_params.get("name", "")
        place = _places(request)[0]
        session = self._session(request)
        answer = session.ask(lambda snapshot: {"lang": snapshot.language_of_fault(lang, name, place)}, {})
        return json_response(answer)

    def _picture(self, request: Request) -> Response:
        svg = found(self._shelf.picture(request.path_params["name"]))
        return Response(svg, headers=CACHE_FOREVER, media_type=_SVG)

    def _download(self, request: Request) -> Response:
        download = found(self._shelf.downloads.get(request.path_params["key"]))
        return FileResponse(download.path, filename=download.name)

    def _choose(self, body: ChoiceRequest) -> object:
        session = found(self._shelf.session(body.game))
        if not session.choose(body.key, body.value):
            raise HTTPException(HTTPStatus.NOT_FOUND)
        return {}

    def _make(self, body: DownloadRequest) -> object:
        return found(self._shelf.session(body.game)).make(body.lang, body.only, body.file)

    def _forget(self, body: GameRequest) -> object:
        self._shelf.forget(body.game)
        return {}


def _view(request: Request) -> View:
    query = request.query_params
    if query.get("tab") not in TABS:
        raise HTTPException(HTTPStatus.NOT_FOUND)
    return View(tab=query["tab"], lang=query.get("lang", ""), words=query.get("words", ""))


def _places(request: Request) -> list[int]:
    listed = found(_PLACES.fullmatch(request.query_params.get("places", "")))
    return [int(place) for place in listed[0].split(",")]
