"""The import rules that `lint-imports` cannot hold."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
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


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in TREES else node.module for name in names)


def test_no_module_imports_itself_through_others():
    """Imports inside functions and for types count, and so does a package's own `__init__`."""
    graph = {name: set(imported(tree)) & TREES.keys() for name, tree in TREES.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(TREES)


def test_help_loads_no_library_for_drawing():
    script = "import atexit, sys, printkit.cli as c; atexit.register(lambda: print(*sys.modules)); c.main()"
    shown = subprocess.check_output([sys.executable, "-c", script, "--help"], text=True).split()
    assert "build" in shown and not {"reportlab", "jinja2", "PIL", "uharfbuzz"} & set(shown)
