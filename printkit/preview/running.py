"""Serves a design, and reads it again after every edit."""

import threading
from collections.abc import Callable, Sequence

from printkit.errors import Finding, InputError
from printkit.loading.loader import locate
from printkit.preview.server import open_server
from printkit.preview.session import Session
from printkit.preview.subject import Subject
from printkit.preview.watching import changes


def run_preview(
    subject: Subject,
    port: int | None,
    ready: Callable[[str], None],
    report: Callable[[Sequence[Finding]], None],
    stop: threading.Event | None = None,
) -> None:
    """Until Ctrl-C or `stop`. `ready` is given the page's address; `report`, each new set of errors."""
    folder = None if subject.source is None else locate(subject.source)[0].parent
    session, stop = Session(subject), stop or threading.Event()
    with open_server(session, port) as server:
        serving = threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True)
        serving.start()
        try:
            if folder is None:
                ready(server.url)
                # Windows sees Ctrl-C only between waits.
                while not stop.wait(0.2):
                    pass
                return
            for count, changed in enumerate(changes(folder, stop)):
                earlier = session.errors
                session.reload(changed)
                if not count:
                    _refuse_wrong_flags(session.errors)
                    ready(server.url)
                if session.errors != earlier:
                    report(session.errors)
        finally:
            session.close()
            server.shutdown()


def _refuse_wrong_flags(errors: Sequence[Finding]) -> None:
    """A broken design can be mended while the preview waits; a wrong flag cannot."""
    for error in errors:
        if error.where.startswith("--"):
            raise InputError(error.where, error.message)
