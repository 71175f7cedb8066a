import contextlib

import pytest

from tests.preview.serving import DESIGN, PATIENCE, previewing, table


@pytest.fixture
def orchard(write_design):
    return write_design(DESIGN, {"cards.csv": table()})


@pytest.fixture
def serve():
    with contextlib.ExitStack() as running:
        yield lambda folder, **options: running.enter_context(previewing(folder, **options))


@pytest.fixture
def visit(browser, serve):
    """Open a design's preview. A script error, a blocked resource or an outside request fails the test."""
    page, faults = browser.new_page(viewport={"width": 1200, "height": 800}, locale="en-GB"), []
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda note: "Content Security Policy" in note.text and faults.append(note.text))
    page.on("request", lambda asked: asked.url.startswith("http://127.0.0.1:") or faults.append(asked.url))

    def visit(folder, **options):
        page.goto(serve(folder, **options).url)
        return page

    visit.page = page
    yield visit
    page.close()
    assert faults == []
