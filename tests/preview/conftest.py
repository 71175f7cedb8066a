import contextlib

import pytest

from printkit.preview.review import Reviewer
from tests.preview.serving import DESIGN, PATIENCE, previewing, table


@pytest.fixture
def orchard(write_design):
    return write_design(DESIGN, {"cards.csv": table()})


@pytest.fixture(autouse=True)
def checks_only_if_marked(request, monkeypatch):
    """The check after each edit takes a process and seconds, so it runs only for tests that read it."""
    if "reviewed" not in request.keywords:
        monkeypatch.setattr(Reviewer, "start", lambda *_: None)


@pytest.fixture
def serve():
    with contextlib.ExitStack() as running:
        yield lambda folder, **options: running.enter_context(previewing(folder, **options))


@pytest.fixture
def visit(browser, serve):
    """Open a design's preview. A script error, a blocked resource or an outside request fails the test."""
    context = browser.new_context(viewport={"width": 1200, "height": 800}, locale="en-GB")
    page, faults = context.new_page(), []
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda note: "Content Security Policy" in note.text and faults.append(note.text))
    page.on("request", lambda asked: asked.url.startswith("http://127.0.0.1:") or faults.append(asked.url))

    def visit(folder, **options):
        page.goto(serve(folder, **options).url)
        return page

    visit.page = page
    yield visit
    context.close()
    assert faults == []
