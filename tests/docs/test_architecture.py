import re
import tomllib

from printkit.core import resources
from printkit.faces.layers.registry import LAYER_TYPES
from tests import reading
from tests.docs.pages import examples, rows, text_of

PAGE = "contributing/architecture.md"
ROOT = resources.DESIGNS.parent


def test_the_packages_are_listed_in_the_order_that_is_enforced():
    contract = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"][
        "contracts"
    ][0]
    listed = rows(PAGE, "Architecture", "Package")
    assert [re.findall(r"\w+", row[0]) for row in listed] == [
        layer.split(" | ") for layer in contract["layers"][:0:-1]
    ]
    for packages, _, starts in listed:
        for package, start in zip(re.findall(r"\w+", packages), re.findall("`(.*?)`", starts), strict=False):
            assert (ROOT / "printkit" / package / start).is_file()


def test_the_functions_on_the_way_to_the_pdf_exist():
    calls = re.findall(r"`([\w/]+\.py):(\w+)`", text_of(PAGE))
    assert calls
    for file, name in calls:
        source = (ROOT / "printkit" / file).read_text("utf-8")
        assert re.search(rf"\b(def|class) {name}\b", source), f"{file} has no {name}"


def test_one_class_and_one_registration_make_a_layer_type(monkeypatch, run, write_design, tmp_path):
    names = {}
    exec(examples(PAGE)[0].text, names)
    monkeypatch.setitem(LAYER_TYPES, "dot", names["DotLayer"])
    cards = (
        '[components.cards]\nshape = "rect"\nsize = 40\nfront = [{ type = "dot", fill = "black", %s = 10 }]'
    )
    assert 'Did you mean "width"' in run("check", write_design(cards % "widht")).err
    assert "Across the dot" in run("schema").out
    assert run("build", write_design(cards % "width"), "--layout", "single", "--no-box").code == 0
    left, _, right, _ = reading.ink_box(reading.render(tmp_path / "output/game/cards.pdf"))
    assert abs(right - left - 10) < 0.4
