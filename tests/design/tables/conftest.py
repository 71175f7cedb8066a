import pytest

from printkit.core.errors import InputError
from printkit.design.tables.grid import Source, TableOptions
from printkit.design.tables.reading import read_table
from printkit.language.catalogues import load_language


@pytest.fixture
def rows(tmp_path):
    def rows(content, name="cards.csv", languages=(), **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, Source(name, TableOptions(**options), "components.deck", [], languages))

    return rows


@pytest.fixture
def printed(rows):
    """Each row's cells as a card would print them."""

    def printed(content, lang="en", **options):
        show = load_language(lang).show
        return [{name: show(cell) for name, cell in row.cells.items()} for row in rows(content, **options)]

    return printed


@pytest.fixture
def refusal(rows):
    def refusal(content, **options):
        with pytest.raises(InputError) as caught:
            rows(content, **options)
        return str(caught.value)

    return refusal
