"""A real preview, run in a thread of the test's process."""

import contextlib
import http.client
import json
import queue
import threading
from urllib.parse import urlencode, urlsplit

from printkit.preview.running import run_preview
from printkit.preview.subject import Subject

PATIENCE = 60

DESIGN = """
[game]
name = { en = "Orchard", fa = "باغ" }
languages = ["en", "fa"]

[components.cards]
shape = "rect"
size = [60, 80]
table = "cards.csv"
front = [
  { type = "fill", fill = "{{ colour }}" },
  { type = "text", text = "{{ title }}", box = [5, 5, 50, 12] },
]
back = [{ type = "fill", fill = "#0000FF" }]
"""


def table(rows=3, **changed):
    """Red cards; `row2="…"` replaces the second."""
    lines = [changed.get(f"row{row}", f"Apple {row},سیب {row},#FF0000") for row in range(1, rows + 1)]
    return "\n".join(["title,title_fa,colour", *lines]) + "\n"


def save(path, text):
    """As many editors do: write beside the file, then rename."""
    draft = path.with_name("draft0001")
    draft.write_text(text, "utf-8")
    draft.replace(path)


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value


class Client:
    def __init__(self, url):
        self.url = url
        self.port = urlsplit(url).port

    def _connect(self):
        return contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE))

    def get(self, path, headers=None):
        with self._connect() as connection:
            connection.request("GET", path, headers=headers or {})
            response = connection.getresponse()
            return response.status, response.headers, response.read().decode()

    def post(self, path, body, headers=None):
        """As the page does, unless the `headers` say otherwise."""
        own = {"X-Printkit-Token": self.state()["token"], "Origin": self.url.rstrip("/")}
        with self._connect() as connection:
            connection.request(
                "POST", path, body if isinstance(body, bytes) else json.dumps(body), own | (headers or {})
            )
            response = connection.getresponse()
            return response.status, response.read().decode()

    def download(self, **order):
        """The file's name and its bytes."""
        made = json.loads(self.post("/make", order)[1])
        with self._connect() as connection:
            connection.request("GET", made["url"])
            return made["name"], connection.getresponse().read()

    def json(self, path, **query):
        return json.loads(self.get(f"{path}?{urlencode(query)}")[2])

    def tiles(self, *places, tab="pieces", name="cards", **query):
        return self.json("/tiles", tab=tab, name=name, places=",".join(map(str, places)), **query)

    def picture(self, place=0, side=0, **query):
        return self.get(self.tiles(place, **query)["tiles"][str(place)]["pictures"][side]["src"])[2]

    def state(self):
        return self.until(lambda state: True)

    def chosen(self, *keys):
        values = {choice["key"]: choice["value"] for choice in self.state()["choices"]}
        return [values.get(key) for key in keys]

    def until(self, holds):
        """The first state, from now on, of which `holds` is true."""
        with self._connect() as connection:
            connection.request("GET", "/events")
            with connection.getresponse() as events:
                silences = 0
                for line in events:
                    if line.startswith(b"data:") and holds(state := json.loads(line[5:])):
                        return state
                    silences += line.startswith(b":")
                    if silences > 3:
                        break
        raise AssertionError("the preview never reached that state")


@contextlib.contextmanager
def previewing(folder, port=0, **options):
    stop, urls = threading.Event(), queue.Queue()
    arguments = Subject(folder and str(folder), **options), port, urls.put, lambda errors: None, stop
    thread = threading.Thread(target=run_preview, args=arguments)
    thread.start()
    try:
        yield Client(urls.get(timeout=PATIENCE))
    finally:
        stop.set()
        thread.join()
