import pytest

from printkit.building.starter import new_design


@pytest.fixture
def starter(tmp_path):
    new_design(tmp_path / "starter", None)
    return tmp_path / "starter"
