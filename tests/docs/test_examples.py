"""Each design in the reference pages runs, in a folder made by `printkit new`."""

import shutil
import tomllib

import jsonschema
import pytest

import printkit
from printkit.building.json_schema import json_schema
from tests.docs.pages import examples

DESIGNS = [
    pytest.param(example, id=f"{page}, line {example.line}")
    for page in ("findings.md", "format.md", "layers.md", "pieces.md", "text.md")
    for example in examples(page)
    if example.kind == "toml" and "[components." in example.text
]


@pytest.mark.parametrize("example", DESIGNS)
def test_an_example_is_valid_and_builds_with_no_warning(run, tmp_path, example):
    jsonschema.Draft202012Validator(json_schema()).validate(tomllib.loads(example.text))
    run("new", "game")
    shutil.rmtree(tmp_path / "game/rules")
    (tmp_path / "game/design.toml").write_text(example.text, "utf-8")
    assert printkit.check("game")["findings"] == []
    built = printkit.build("game", box=False)
    assert built.findings == ()
    assert {f"{name}.pdf" for name in tomllib.loads(example.text)["components"]} <= set(built.files)
