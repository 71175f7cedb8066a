"""The words that a `game.py` shows on the screen, and their translations. The file is read, and never run."""

import ast
import contextlib
from collections.abc import Iterator

from printkit.core.errors import InputError, Place
from printkit.core.files import find_file, read_text
from printkit.design.model import Design
from printkit.games.registry import script_name
from printkit.language.printed_values import texts_in

# The table of a design's catalogue that translates them, and their context in a PO file.
PLAY = "play"
# Calls whose texts name something in the design, and keywords of `table.zone` that do.
_NAMING_CALLS = ("deck", "pieces", "record", "split", "join", "startswith", "endswith", "print")
_NAMING_KEYWORDS = ("on", "grid", "seat")


def screen_words(design: Design) -> list[str]:
    """The texts in its `game.py` and under `[rules]` that may reach a zone, a question or an option."""
    name = script_name(design)
    if name is None:
        return []
    words: list[str] = []
    # A file that cannot be read is named when it is played.
    with contextlib.suppress(InputError, ValueError, SyntaxError, RecursionError):
        words += _texts(ast.parse(read_text(find_file(design.folder, name), name)))
    for key, value in design.rules.items():
        if key != "engine" and isinstance(value, list | tuple):
            words += map(str, texts_in(value))
    return [word for word in dict.fromkeys(words) if any(map(str.isalpha, word))]


def _texts(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "dict":
        yield from (keyword.arg for keyword in node.keywords if keyword.arg)
    for child in ast.iter_child_nodes(node):
        if not _is_never_shown(child, node):
            yield from _texts(child)


def _is_never_shown(node: ast.AST, parent: ast.AST) -> bool:
    if isinstance(node, ast.Compare):
        return not any(isinstance(inner, ast.Call) for inner in ast.walk(node))
    if isinstance(node, ast.Constant):
        if isinstance(parent, ast.Call):
            called = getattr(parent.func, "attr", getattr(parent.func, "id", ""))
            return called in (*_NAMING_CALLS, "roll")
        return isinstance(parent, ast.Expr | ast.Compare | ast.Subscript | ast.JoinedStr)
    if isinstance(node, ast.keyword):
        return node.arg in _NAMING_KEYWORDS
    return isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") == "BOTS"


def translated_words(design: Design, lang: str) -> dict[str, str]:
    """From the language's catalogue, or else its PO file, whose lookup so learns which words there are."""
    given = design.language(lang).phrases.get(PLAY, {})
    words = {word: text for word, text in given.items() if isinstance(text, str)}
    lookup = design.lookups.get(lang)
    if lookup and lang != design.languages[0]:
        for word in screen_words(design):
            text = words.get(word) or lookup.text(word, Place(script_name(design) or ""), context=PLAY)
            if text:
                words[word] = text
    return words
