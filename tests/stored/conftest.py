from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _third_party_engine(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent / "third_party")
