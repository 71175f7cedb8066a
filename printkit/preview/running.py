"""Runs the preview: puts the shelf, the routes and the server together, until Ctrl-C."""

import contextlib
import threading
from collections.abc import Callable, Sequence

from printkit.core.errors import Finding
from printkit.preview.calibrating import CalibrationRoutes
from printkit.preview.importer import ImportRoutes
from printkit.preview.preferences import Preferences
from printkit.preview.routes import PreviewRoutes
from printkit.preview.server import Server
from printkit.preview.shelf import Shelf
from printkit.preview.subject import Subject
from printkit.preview.table.routes import HostRoutes, Rooms


def run_preview(
    subject: Subject,
    port: int | None,
    ready: Callable[[str], None],
    report: Callable[[Sequence[Finding]], None],
    stop: threading.Event | None = None,
) -> None:
    """Serve until Ctrl-C or `stop`. `ready` is given the page's address; `report`, each new set of errors."""
    stop = stop or threading.Event()
    preferences = Preferences(subject, report)
    with contextlib.ExitStack() as running:
        server = running.enter_context(Server(port))
        shelf = Shelf(subject, preferences, server.changes.announce, report)
        running.callback(shelf.close)
        shelf.open()
        server.add_local(PreviewRoutes(server, shelf).routes())
        server.add_local(CalibrationRoutes(shelf).routes())
        rooms = Rooms(shelf.loader, server.changes.announce)
        running.callback(rooms.close)
        server.add_local(HostRoutes(server, rooms.get).routes())
        if subject.source is None:
            importer = ImportRoutes(shelf)
            running.callback(importer.close)
            server.add_local(importer.routes())
        server.start()
        ready(server.url)
        # Windows sees Ctrl-C only between waits.
        while not stop.wait(0.2):
            pass
