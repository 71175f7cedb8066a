"""The forms and other named things that a PDF's drawing commands refer to, and the boxes of forms."""

import hashlib
import math
import re
from collections.abc import Iterable

from printkit.graphics.formats.numbers import number, numbers
from printkit.graphics.formats.pdf.objects import PdfObjects
from printkit.graphics.geometry import Extent, Path, Point, box_corners, moved, rough_extent
from printkit.graphics.scene import Image, Node, Shape, Text


def extent_of(nodes: Iterable[Node], clip: Path | None = None) -> Extent:
    """A box sure to hold a drawing. Viewers clip a form to its box, and blend the whole of it."""
    if clip:
        left, top, right, bottom = rough_extent(clip)
    else:
        points = []
        for node in nodes:
            points += _corners(node)
        xs, ys = zip(*(points or [(0, 0)]), strict=True)
        left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
    # The margin keeps soft edges and hairlines whole.
    return math.floor(left) - 1, math.floor(top) - 1, math.ceil(right) + 1, math.ceil(bottom) + 1


def _box(extent: Extent, margin: float = 0) -> list[Point]:
    left, top, right, bottom = extent
    return box_corners((left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin))


def _corners(node: Node) -> list[Point]:
    """Points that surround all that a node paints."""
    if isinstance(node, Shape):
        margin = 0.0
        if node.stroke:
            margin = node.stroke.width * max(node.stroke.miter_limit, 2) / 2
        return _box(rough_extent(node.path), margin)
    if isinstance(node, Image):
        return moved(_box((0, 0, 1, 1)), node.matrix)
    if isinstance(node, Text):
        points = []
        for run in node.runs:
            points += _box((run.x, run.y, run.x + run.width, run.y), 3 * run.size)
        return points
    corners = _box(extent_of(node.children, node.clip))
    if node.matrix:
        return moved(corners, node.matrix)
    return corners


_PREFIXES = {"Font": "F", "XObject": "X", "ExtGState": "G", "Shading": "S", "Pattern": "P"}
_NAME = re.compile(r"/[FXGSP]\d+(?= )")


class Resources:
    """The named things of one file. Equal things are stored once."""

    def __init__(self, document: PdfObjects) -> None:
        self.document = document
        self.translucent = False
        self._names: dict[tuple[str, str], str] = {}
        self._named: dict[str, tuple[str, str]] = {}
        self._forms: dict[bytes, str] = {}

    def name(self, kind: str, source: str) -> str:
        """The name for a resource, given as PDF source or as a reference."""
        if (kind, source) not in self._names:
            name = self._names[kind, source] = f"/{_PREFIXES[kind]}{len(self._names)}"
            self._named[name] = kind, source
        return self._names[kind, source]

    def state(self, source: str) -> str:
        """The command that sets some kind of transparency."""
        self.translucent = True
        return f"{self.name('ExtGState', f'<<{source}>>')} gs "

    def opacity(self, value: float) -> str:
        """The command that sets an opacity, or none for what is solid."""
        if value >= 1:
            return ""
        share = number(max(value, 0))
        return self.state(f"/ca {share}/CA {share}")

    def form(self, content: str, extent: Extent, group: str = "") -> str:
        """A reference to a drawing of its own. With a colour space as `group`, it is blended as a whole."""
        data, box = content.encode("latin-1"), numbers(extent)
        key = hashlib.sha256(f"{box}{group}\n".encode() + data).digest()
        if key not in self._forms:
            mentioned = dict.fromkeys(_NAME.findall(content))
            used = self.entries(name for name in mentioned if name in self._named)
            listed = "".join(f"/{kind}{names}" for kind, names in used.items())
            entries = {
                "Type": "/XObject",
                "Subtype": "/Form",
                "BBox": f"[{box}]",
                "Resources": f"<<{listed}>>",
            }
            if group:
                entries["Group"] = f"<</S/Transparency/I true/CS{group}>>"
            self._forms[key] = self.document.add_stream(entries, data)
        return self._forms[key]

    def entries(self, names: Iterable[str] | None = None) -> dict[str, str]:
        """A resource dictionary for some names, or for all."""
        kinds: dict[str, list[str]] = {}
        for name in self._named if names is None else names:
            kind, source = self._named[name]
            kinds.setdefault(kind, []).append(f"{name} {source}")
        return {kind: "<<{}>>".format("\n".join(listed)) for kind, listed in kinds.items()}
