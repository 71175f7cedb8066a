import pytest

from printkit.building import build, check


@pytest.fixture(autouse=True)
def _no_guides(monkeypatch):
    """No test here reads the guide, which takes longer to set than their few pieces take to draw."""
    for command in (build, check):
        monkeypatch.setattr(command, "make_guides", lambda plan, runner: None)
