import ast
import re

from printkit.core import resources
from printkit.faces.proofing.codes import CODES
from tests.docs.pages import text_of

SOURCES = [path for path in (resources.DESIGNS.parent / "printkit").rglob("*.py") if path.name != "codes.py"]
NODES = [node for path in SOURCES for node in ast.walk(ast.parse(path.read_bytes()))]
MAKERS = re.compile(r"(?:.*\.)?(?:Finding|Flaw|Doubt|warn|fail_check|_?note)")


def test_the_page_lists_every_code():
    assert sorted(re.findall(r"^- `([a-z-]+)`: ", text_of("reference/findings.md"), re.M)) == CODES


def test_the_codes_are_those_in_use():
    makers = [
        node for node in NODES if isinstance(node, ast.Call) and MAKERS.fullmatch(ast.unparse(node.func))
    ]
    given = {each.value for call in makers for each in call.args if isinstance(each, ast.Constant)}
    assert {text for text in given if re.fullmatch(r"[a-z]+(-[a-z]+)+", str(text))} - set(CODES) == set()
    assert set(CODES) - {node.value for node in NODES if isinstance(node, ast.Constant)} == set()
