"""Ctrl-C at the moments when Python would lose it, or when it would leave work half done."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from types import FrameType


@contextlib.contextmanager
def postponed() -> Iterator[None]:
    """Ctrl-C takes effect when the block ends.

    A C library cannot pass on an exception from a callback: HarfBuzz prints it and carries on.
    """
    handler = signal.getsignal(signal.SIGINT)
    # Python runs signal handlers on the main thread alone.
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    presses: list[FrameType | None] = []
    signal.signal(signal.SIGINT, lambda _, frame: presses.append(frame))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if presses:
            handler(signal.SIGINT, presses[0])


@contextlib.contextmanager
def never_lost() -> Iterator[None]:
    """Python drops a Ctrl-C that lands in a finalizer or a weak reference's callback. Raise it again."""
    usual_hook = sys.unraisablehook

    def on_dropped(dropped: "sys.UnraisableHookArgs") -> None:
        if issubclass(dropped.exc_type, KeyboardInterrupt):
            # Raised here, it would be dropped again. A profiler runs at the next call or return.
            sys.setprofile(interrupt)
        else:
            usual_hook(dropped)

    def interrupt(frame: FrameType, event: str, argument: object) -> None:
        if frame.f_code is not on_dropped.__code__:
            sys.setprofile(None)
            raise KeyboardInterrupt

    sys.unraisablehook = on_dropped
    try:
        yield
    finally:
        sys.unraisablehook = usual_hook
