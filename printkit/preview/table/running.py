"""`play --web`: serves one design's table until Ctrl-C."""

import contextlib
import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.responses import RedirectResponse
from starlette.routing import Route

from printkit.core.errors import InputError
from printkit.design.model import Design
from printkit.games.live.record import PERSON, planned_seats, save_path
from printkit.preview.server import Server
from printkit.preview.table.room import Room
from printkit.preview.table.routes import GuestRoutes, HostRoutes


class TableOptions(NamedTuple):
    """The options of `play --web`. With none that sets a game up, the page asks."""

    seat: int | None = None
    variant: str | None = None
    players: int | None = None
    bots: str | None = None
    seed: int | None = None
    save: Path | None = None
    resume: Path | None = None
    share: str | None = None
    port: int | None = None
    trust: bool = False


def run_table(
    load: Callable[[], Design],
    options: TableOptions,
    ready: Callable[[str, Room], None],
    stop: threading.Event | None = None,
) -> None:
    """Serve until Ctrl-C or `stop`. `ready` is given the page's address, and the room."""
    stop = stop or threading.Event()
    path = save_path(options.save, options.resume)
    with contextlib.ExitStack() as running:
        server = running.enter_context(Server(options.port))
        room = Room(load, server.changes.announce, trust=options.trust, save=path)
        running.callback(room.close)
        # Rules that may not be run are refused here, and not on the page.
        room.offer()
        server.add_local([Route("/", lambda _: RedirectResponse("/table/game/"))])
        server.add_local(HostRoutes(server, lambda _: room).routes())
        if options.share:
            guests = GuestRoutes(server, room)
            guests.add_to_server()
            origin = _share(server, options.share)
            room.links = {viewer: f"{origin}/seat/{key}/" for viewer, key in guests.keys.items()}
        _first_game(room, options, path)
        server.start()
        ready(server.url, room)
        # Windows sees Ctrl-C only between waits.
        while not stop.wait(0.2):
            pass


def _first_game(room: Room, options: TableOptions, path: Path | None) -> None:
    seat = 1 if options.seat is None else options.seat
    asked_for = (options.seat, options.variant, options.players, options.bots, options.seed, options.share)
    if options.resume:
        room.resume(options.resume, path or options.resume, own_seat=seat - 1)
    elif any(value is not None for value in asked_for):
        bots = options.bots or (PERSON if options.share else None)
        seats = planned_seats(room.design, options.variant, options.players, bots, seat)
        room.start(options.variant, seats, options.seed, own_seat=seat - 1)
    fault = room.game and (room.game.fault or room.game.save_fault)
    if fault:
        raise fault


def _share(server: Server, address: str) -> str:
    """Listen at `HOST` or `HOST:PORT` too. Returns how the links begin."""
    is_bare_ipv6 = address.count(":") > 1 and not address.startswith("[")
    try:
        parts = urlsplit(f"//[{address}]" if is_bare_ipv6 else f"//{address}")
        if not parts.hostname or parts.path:
            raise ValueError("it is no address")
        port = server.share(parts.hostname, parts.port or 0)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"--share {address}",
            f"cannot listen here ({cause}). Give this computer's network address, such as 192.168.1.20.",
        ) from None
    # Nobody can connect to "all addresses".
    host = socket.gethostname() if parts.hostname in ("0.0.0.0", "::") else parts.hostname
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
