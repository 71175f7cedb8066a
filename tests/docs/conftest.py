import shutil
import tomllib

import jsonschema
import pytest

import printkit
from printkit.building.json_schema import json_schema


@pytest.fixture
def assert_builds_cleanly(run, tmp_path):
    """Of a design's text, in a folder made by `printkit new`."""

    def check(text):
        design = tomllib.loads(text)
        jsonschema.Draft202012Validator(json_schema()).validate(design)
        run("new", "game")
        shutil.rmtree(tmp_path / "game/rules")
        (tmp_path / "game/design.toml").write_text(text, "utf-8")
        assert printkit.check("game")["findings"] == []
        built = printkit.build("game", box=False)
        assert built.findings == ()
        assert {f"{name}.pdf" for name in design["components"]} <= set(built.files)

    return check
