"""Finds the pieces that match what a person types into the search box."""

import contextlib
import unicodedata
from collections.abc import Iterable, Iterator

from printkit.core.errors import Place, PrintkitError
from printkit.design.items import Item
from printkit.faces.drawing import Faces, RenderContext
from printkit.graphics.scene import Group, Node, Text
from printkit.preview.galleries import shown_pieces

# Arabic keyboards type these for the Persian letters; a half-space is often typed as a whole one.
_ALIKE = str.maketrans({"ي": "ی", "ى": "ی", "ك": "ک", "\u200c": " ", "’": "'", "\xad": None})


class PieceFinder:
    """Finds pieces by their id, their component's name, their fields, or the words printed on them."""

    def __init__(self, context: RenderContext) -> None:
        self._entries: dict[str, list[tuple[str, str]]] = {}
        self._ids: set[str] = set()
        for name in context.design.components:
            faces = context.faces(name)
            self._entries[name] = []
            for item, copy in shown_pieces(faces):
                text = " ".join(_words(context, faces, item, copy))
                self._entries[name].append((_folded(item.id), _folded(text)))
                self._ids.add(_folded(item.id))

    def find(self, query: str) -> dict[str, list[int]]:
        """The places, by component, that have every word. `#7` is the piece with just that id."""
        query = _folded(query).strip()

        def matches(piece_id: str, text: str) -> bool:
            if query.startswith("#") and query[1:] in self._ids:
                return piece_id == query[1:]
            return all(word in text for word in query.split())

        found = {}
        for component, entries in self._entries.items():
            found[component] = [place for place, entry in enumerate(entries) if matches(*entry)]
        return found


def _words(context: RenderContext, faces: Faces, item: Item, copy: int) -> Iterator[str]:
    name = faces.component.name
    yield f"#{item.id}"
    yield name
    for lang in (context.design.languages[0], context.lang):
        yield context.design.name_of(name, lang)
    for fields in (item.fields, item.fields_in(context.lang)):
        yield from map(context.language.show, fields.values())
    # A piece that cannot be drawn is the very one that a designer looks for.
    with contextlib.suppress(PrintkitError):
        for face in faces.draw_all(item, copy):
            yield from _printed(face)


def _printed(face: Iterable[Node]) -> Iterator[str]:
    """Each run of letters, and all of each layer's together, since a curve sets its letters one by one."""
    by_layer: dict[Place | None, list[str]] = {}
    for text in _texts(face):
        for run in text.runs:
            letters = [glyph.text for glyph in run.font.decode(run.glyphs)]
            by_layer.setdefault(text.source, []).extend(letters)
            yield from _readings(letters)
    for letters in by_layer.values():
        yield from _readings(letters)


def _texts(nodes: Iterable[Node]) -> Iterator[Text]:
    for node in nodes:
        if isinstance(node, Group):
            yield from _texts(node.children)
        elif isinstance(node, Text):
            yield node


def _readings(letters: list[str]) -> Iterator[str]:
    """Glyphs lie from left to right, whichever way they are read."""
    seen = "".join(letters)
    yield seen
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in seen):
        yield "".join(reversed(letters))


def _folded(text: str) -> str:
    """Without case or accents, and with Western digits."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_ALIKE)
    return "".join(str(unicodedata.digit(each, each)) for each in letters if not unicodedata.combining(each))
