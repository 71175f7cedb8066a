import pytest

from printkit.faces.loading import load
from printkit.sheets.options import PAPERS
from tests.booklet.reading import DESIGN, booklet_files

# With a back cover and a sample of its own, the text starts on the second page.
ENDING = '\n\n{{ back_cover() }}\n\n{% set _ = sample("cards") %}\nEnd\n'


@pytest.fixture
def attempt(write_design):
    """The files and findings for a text."""

    def attempt(text, lang="en", *, files=None, design=DESIGN, paper=PAPERS["a4"], ink="full"):
        folder = write_design(design, {f"rules/{lang}.md": text, **(files or {})})
        return booklet_files(load(folder), lang, paper, ink)

    return attempt


@pytest.fixture
def booklet(attempt):
    """The reading form of a text."""

    def booklet(text, lang="en", **options):
        files, findings = attempt(text + ENDING, lang, **options)
        assert findings == []
        return files[f"rules-{lang}.pdf"]

    return booklet
