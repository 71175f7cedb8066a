import pytest

from printkit.core import workers
from printkit.graphics.art.library import ArtLibrary
from printkit.graphics.art.loading import load_art


@pytest.fixture
def art(write_design):
    def art(content, name="art/a.svg", files=None, color=None):
        return load_art(write_design("", {name: content, **(files or {})}), name, color)

    return art


@pytest.fixture(scope="module")
def pool():
    """So that one process serves all of a module's calls to resvg."""
    with workers.pool(cache=False):
        yield


@pytest.fixture
def placed(write_design, pool):
    """Art as a layer draws it, `width` millimetres across."""

    def placed(content, files=None, width=25.4, **options):
        library = ArtLibrary(write_design("", {"art/a.svg": content, **(files or {})}))
        found = library.load("art/a.svg", **options)
        return found._replace(node=library.placed(found, width / found.width))

    return placed
