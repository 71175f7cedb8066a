"""A real table, run in a thread of the test's process, and a person who clicks."""

import contextlib
import queue
import threading
from functools import partial

from printkit.faces.loading import load
from printkit.preview.table.running import TableOptions, run_table
from tests.preview.serving import PATIENCE

# The next thing to click, as a person who always takes the first would find it.
NEXT = ["#uncover", "#actions .place", ".cell.next i", "#actions .option", ".piece.target"]
_FIND_NEXT = """(selectors) => {
  if (document.querySelector(".ending")) return "over";
  if (!document.querySelector(".choosing, #uncover")) return null;
  return selectors.find((selector) => document.querySelector(selector));
}"""


@contextlib.contextmanager
def table(design, overrides=(), **options):
    """Gives the host's address and the room. Bots move at once."""
    stop, started = threading.Event(), queue.Queue()

    def run():
        try:
            loader = partial(load, str(design), overrides=overrides)
            run_table(loader, TableOptions(port=0, **options), lambda *ready: started.put(ready), stop)
        except BaseException as error:
            started.put(error)

    thread = threading.Thread(target=run)
    thread.start()
    try:
        ready = started.get(timeout=PATIENCE)
        if isinstance(ready, BaseException):
            raise ready
        ready[1].set_pace(0)
        yield ready
    finally:
        stop.set()
        thread.join()


def click_next(page, how="click"):
    """One step of a move, by mouse or by touch. False once the game is over."""
    selector = page.wait_for_function(_FIND_NEXT, arg=NEXT, polling=10).json_value()
    if selector == "over":
        return False
    getattr(page.locator(selector).first, how)(force=True)
    if selector == "#uncover":
        page.wait_for_selector(".choosing")
    return True
