import pytest

from tests.importing.sheets import Sheets


@pytest.fixture
def sheets(tmp_path):
    """Makes a PDF to add sheets to."""
    return lambda name="Old Town.pdf", **options: Sheets(tmp_path / name, **options)
