"""How soon a person's move shows at the table, early and late in a game, with twenty screens connected.

Run `python benchmarks/table.py` from the project's folder. It needs Playwright, and Chromium on PATH.
Times are by the clock, from a click until the page has laid out the answer, so use an idle machine.
"""

import http.client
import os
import queue
import shutil
import statistics
import tempfile
import threading
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

import printkit
from printkit.preview.table.running import TableOptions, run_table

MOVES = 305
OTHER_SCREENS = 19
DESIGN = """
[game]
players = [4, 4]
[rules]
engine = "game.py"
[components.cards]
shape = "rect"
size = "poker"
range = [1, 40]
front = [{ type = "text", text = "{{ number }}" }]
"""
RULES = f"""
def play(table):
    deck = table.deck("cards")
    hands = [[table.show(deck.pop(), to=seat) for _ in range(5)] for seat in range(4)]
    market = table.show([deck.pop() for _ in range(8)])
    table.zone("Market", market)
    table.zone("Hand", hands, seat="each")
    for _ in range({MOVES + 1}):
        card = table.show(table.choose(0, hands[0]))
        hands[0].remove(card)
        hands[0].append(market.pop(0))
        market.append(card)
    return [0] * 4
"""
TIMED_MOVE = """() => new Promise((resolve) => {
  const started = performance.now();
  const answered = new MutationObserver(() => {
    answered.disconnect();
    document.body.getBoundingClientRect();
    resolve(performance.now() - started);
  });
  answered.observe(document.querySelector("#log"), { childList: true });
  document.querySelector(".piece.target").click();
})"""


def follow(link: str, last_states: list[bytes], index: int) -> None:
    """Read a link's events until the server stops."""
    parts = urlsplit(link)
    connection = http.client.HTTPConnection(parts.netloc)
    connection.request("GET", parts.path + "events")
    for line in connection.getresponse():
        if line.startswith(b"data:"):
            last_states[index] = line


def time_moves(url: str) -> list[float]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(url)
        page.wait_for_selector(".choosing")
        times = []
        for _ in range(MOVES):
            page.wait_for_timeout(60)
            times.append(page.evaluate(TIMED_MOVE))
        page.wait_for_timeout(500)
        return times


def main(folder: Path) -> None:
    os.environ["PRINTKIT_CONFIG_DIR"] = str(folder / ".config")
    (folder / "design.toml").write_text(DESIGN)
    (folder / "game.py").write_text(RULES)
    stop, started = threading.Event(), queue.Queue()
    options = TableOptions(port=0, share="127.0.0.1", trust=True)
    arguments = (partial(printkit.load, folder), options, lambda *ready: started.put(ready), stop)
    server = threading.Thread(target=run_table, args=arguments, daemon=True)
    server.start()
    url, room = started.get(timeout=60)
    links = [link for _, link in room.guest_links()]
    last_states = [b""] * OTHER_SCREENS
    for index in range(OTHER_SCREENS):
        threading.Thread(
            target=follow, args=(links[index % len(links)], last_states, index), daemon=True
        ).start()
    times = time_moves(url)
    stop.set()
    server.join()

    early, late = statistics.median(times[:5]), statistics.median(times[297:302])
    print(f"Median move: {statistics.median(times):.0f} ms")
    print(f"About move 3: {early:.0f} ms. About move 300: {late:.0f} ms, or {late / early:.1f} times as long")
    logged = b'"log_length": %d,' % room.game.moments[None].log_length
    seat_logged = b'"log_length": %d,' % room.game.moments[1].log_length
    current = sum(logged in state or seat_logged in state for state in last_states)
    print(f"Other screens that had the last move: {current} of {OTHER_SCREENS}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
