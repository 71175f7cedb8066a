"""The import rules that `lint-imports` cannot hold."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from pathlib import Path

import printkit

ROOT = Path(printkit.__file__).parent
TREES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_bytes()
    )
    for path in ROOT.rglob("*.py")
    if "bundled" not in path.parts
}


ONE_CARD = """
[game]
name = "One card"
players = 2
[components.cards]
shape = "rect"
size = "poker"
table = "cards.csv"
front = [{ type = "text", text = "{{ title }}" }]
"""
# reportlab itself imports Pillow.
ONE_CARD_LIBRARIES = set(
    "PIL click deflate filelock jinja2 markupsafe msgspec platformdirs printkit pymupdf_fonts reportlab "
    "typing_extensions uharfbuzz".split()
)
NOT_FOR_ONE_CARD = {
    "PIL.ImageCms",
    "PIL.ImageDraw",
    "printkit.graphics.art.bitmaps",
    "printkit.graphics.art.effects",
    "printkit.graphics.art.svg.reading",
}


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in TREES else node.module for name in names)


def test_no_module_imports_itself_through_others():
    """Imports inside functions and for types count, and so does a package's own `__init__`."""
    graph = {name: set(imported(tree)) & TREES.keys() for name, tree in TREES.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(TREES)


def loaded_by(*arguments):
    """The words that a command prints, and the modules that it loads beyond Python's own start."""
    script = (
        "import atexit, sys; before = set(sys.modules); import printkit.cli; "
        "atexit.register(lambda: print('modules:', *sys.modules.keys() - before)); printkit.cli.main()"
    )
    output = subprocess.check_output([sys.executable, "-c", script, *arguments], text=True)
    printed, _, modules = output.rpartition("modules:")
    return printed.split(), set(modules.split())


def test_help_loads_no_library_for_drawing():
    printed, modules = loaded_by("--help")
    assert "build" in printed
    assert not {"reportlab", "jinja2", "PIL", "uharfbuzz"} & modules


def test_one_card_loads_only_what_it_needs(write_design, tmp_path):
    design = write_design(ONE_CARD, {"cards.csv": "title\nCafé"})
    printed, modules = loaded_by("build", design, "--no-box", "-o", tmp_path / "out")
    assert "cards.pdf" in printed
    top_level = {name.partition(".")[0] for name in modules}
    # Compiled libraries register a few modules of their own making, which no distribution provides.
    libraries = top_level & packages_distributions().keys()
    assert libraries <= ONE_CARD_LIBRARIES
    assert not modules & NOT_FOR_ONE_CARD
