import pytest

from printkit.art.loading import load_art


@pytest.fixture
def art(write_design):
    def art(content, name="art/a.svg", files=None, color=None):
        return load_art(write_design("", {name: content, **(files or {})}), name, color)

    return art
