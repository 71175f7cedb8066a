"""Turns scene nodes into PDF drawing commands.

A node's commands set all the state that they use and leave no more than colours and line width
behind, so they can be cached and reused anywhere.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

from printkit.graphics.formats.color_glyphs import color_glyphs
from printkit.graphics.formats.numbers import number, numbers
from printkit.graphics.formats.pdf.fonts import TextWriter
from printkit.graphics.formats.pdf.images import add_bitmap
from printkit.graphics.formats.pdf.objects import PdfObjects, Recording
from printkit.graphics.formats.pdf.resources import Resources, extent_of
from printkit.graphics.formats.pdf.shadings import fade, rgb, shaded, shading
from printkit.graphics.geometry import IDENTITY, Matrix, Path, coordinates, is_flat
from printkit.graphics.scene import Gradient, Group, Image, Node, Packed, Paint, Shape, Streams, Stroke, Text

DEFAULT_STATE = "4 M\n"
_STEPS = {"M": "%s %s m ", "L": "%s %s l ", "C": "%s %s %s %s %s %s c ", "Z": "h "}
_CAPS = {"butt": "", "round": "1 J ", "square": "2 J "}
_JOINS = {"miter": "", "round": "1 j ", "bevel": "2 j "}
# Cached commands are dropped past this many characters, so memory stays flat on any deck.
_MOST_CACHED_CHARACTERS = 4_000_000
_ENTRY_COST = 400


class Painter:
    """Writes the commands of one file. `on_bitmap` is told the bytes of each bitmap that is stored."""

    def __init__(self, document: PdfObjects, on_bitmap: Callable[[int], None] = lambda size: None) -> None:
        self._on_bitmap = on_bitmap
        self.resources = Resources(document)
        self.lettering = TextWriter(self.resources)
        self._shapes: dict[Node, str] = {}
        # Weak, as a group may hold a photograph.
        self._groups: WeakKeyDictionary[Group, str] = WeakKeyDictionary()
        # Holding the path keeps its id from being given to another.
        self._paths: dict[int, tuple[Path, str]] = {}
        self._cached_characters = 0
        # The names of bitmaps and of packed drawings, by their digests.
        self._stored: dict[str, str] = {}

    def draw(self, nodes: Iterable[Node]) -> str:
        """The commands that draw these nodes, bottom first."""
        if type(nodes) is Packed:
            return self._packed(nodes)
        known = self._shapes.get
        return "".join([known(node) or self._node(node) for node in nodes])

    def _node(self, node: Node) -> str:
        if isinstance(node, Text):
            letters = self.lettering.draw(node.runs)
            pictures = color_glyphs(node.runs)
            if pictures:
                letters += self.draw(pictures)
            return letters
        if isinstance(node, Image):
            return self._image(node)
        if isinstance(node, Group):
            if not node.shared and node.opacity >= 1:
                return self._group(node)
            if node not in self._groups:
                self._groups[node] = self._group(node)
            return self._groups[node]
        source = self._shape(node)
        self._make_room(source)
        self._shapes[node] = source
        return source

    def _make_room(self, source: str) -> None:
        self._cached_characters += len(source) + _ENTRY_COST
        if self._cached_characters > _MOST_CACHED_CHARACTERS:
            self._shapes.clear()
            self._paths.clear()
            self._cached_characters = 0

    def _path(self, path: Path) -> str:
        if known := self._paths.get(id(path)):
            return known[1]
        source = _path_source(path)
        self._make_room(source)
        self._paths[id(path)] = path, source
        return source

    def _group(self, group: Group) -> str:
        matrix, clip = group.matrix, group.clip
        before = _moving(matrix) if matrix else ""
        if clip == () or group.opacity <= 0 or before is None:
            return ""
        source = self.draw(group.children)
        if clip and not (type(group.children) is Packed and group.children.clip == clip):
            before += self._path(clip) + ("W* n\n" if group.clip_even_odd else "W n\n")
        if source and (group.opacity < 1 or (group.shared and not _is_a_form(group))):
            space = "/DeviceRGB" if group.opacity < 1 else ""
            form = self.resources.form(DEFAULT_STATE + source, extent_of(group.children), space)
            source = f"{self.resources.name('XObject', form)} Do\n"
            before += self.resources.opacity(group.opacity)
        if not source:
            return ""
        return _within(before, source)

    def _packed(self, nodes: Packed) -> str:
        if nodes.digest not in self._stored:
            reference = self.resources.document.add_recorded(nodes.form)
            self._stored[nodes.digest] = self.resources.name("XObject", reference)
            self.resources.translucent |= any("ExtGState" in str(entries) for entries, _ in nodes.form)
        return f"{self._stored[nodes.digest]} Do\n"

    def _image(self, image: Image) -> str:
        bitmap = image.bitmap
        if is_flat(image.matrix):
            return ""
        if bitmap.digest not in self._stored:
            self._on_bitmap(len(bitmap.data))
            reference = add_bitmap(self.resources.document, bitmap)
            self._stored[bitmap.digest] = self.resources.name("XObject", reference)
            self.resources.translucent |= bitmap.mode.endswith("A")
        # A PDF image has its first row at y = 1.
        a, b, c, d, e, f = image.matrix
        return f"q {numbers((a, b, -c, -d, c + e, d + f))} cm {self._stored[bitmap.digest]} Do Q\n"

    def _shape(self, shape: Shape) -> str:
        if not shape.path:
            return ""
        path = self._path(shape.path)
        source = ""
        # Viewers fill a straight line with a hairline, which shows between its dashes.
        if shape.fill is not None and not (len(shape.path) == 2 and shape.path[1][0] == "L"):
            source += self._fill(shape, _paint(shape.fill), path)
        if shape.stroke and shape.stroke.width > 0:
            source += self._stroke(shape, shape.stroke, path)
        return source

    def _fill(self, shape: Shape, paint: Paint, path: str) -> str:
        state = self.resources.opacity(shape.fill_opacity)
        rule = "*" if shape.even_odd else ""
        if isinstance(paint, Gradient):
            extent = extent_of([shape])
            state += fade(paint, extent, self.resources)
            return f"q {path}W{rule} n {state}{shaded(paint, extent, self.resources)} Q\n"
        return _within(state, f"{rgb(paint)} rg {path}f{rule}\n")

    def _stroke(self, shape: Shape, stroke: Stroke, path: str) -> str:
        pen = _CAPS[stroke.cap] + _JOINS[stroke.join]
        if stroke.miter_limit != 4:
            pen += f"{number(max(stroke.miter_limit, 1))} M "
        if any(stroke.dash):
            # PDF allows no negative phase.
            pen += f"[{numbers(stroke.dash)}]{number(stroke.dash_offset % (2 * sum(stroke.dash)))} d "
        line = f"{number(stroke.width)} w {path}S\n"
        state = self.resources.opacity(stroke.opacity)
        paint = _paint(stroke.paint)
        if not isinstance(paint, Gradient):
            return _within(state + pen, f"{rgb(paint)} RG {line}")
        # A pattern is fixed to its page or form, so it needs a form of its own to move with the shape.
        pattern = f"<</PatternType 2/Matrix[{numbers(paint.matrix)}]/Shading{shading(paint)}>>"
        content = f"{DEFAULT_STATE}{pen}/Pattern CS {self.resources.name('Pattern', pattern)} SCN {line}"
        extent = extent_of([shape])
        state += fade(paint, extent, self.resources)
        form = self.resources.form(content, extent, "/DeviceRGB" if state else "")
        return _within(state, f"{self.resources.name('XObject', form)} Do\n")


def recorded_form(nodes: Sequence[Node], clip: Path) -> Streams:
    """Shapes and groups as a form that any file can take, cut to `clip`."""
    recording = Recording()
    painter = Painter(recording)
    clipped = [Group(nodes, clip=clip)]
    painter.resources.form(DEFAULT_STATE + painter.draw(clipped), extent_of(clipped))
    return recording.streams


@lru_cache(maxsize=1024)
def _moving(matrix: Matrix) -> str | None:
    """The command for a transform, or None if it leaves nothing to see."""
    if is_flat(matrix):
        return None
    if matrix == IDENTITY:
        return ""
    return f"{numbers(matrix)} cm "


def _path_source(path: Path) -> str:
    """Art has so many numbers, and so few twice, that it pays to format a path's all at once."""
    values = coordinates(path)
    pattern = "".join([_STEPS[step[0]] for step in path])
    if min(map(abs, values), default=0) < 10:
        # Small numbers get more places.
        return pattern % tuple(map(number, values))
    return (pattern.replace("s", ".3f") % tuple(values)).replace(".000 ", " ")


def _is_a_form(group: Group) -> bool:
    first = group.children[0]
    return len(group.children) == 1 and isinstance(first, Group) and isinstance(first.children, Packed)


def _within(state: str, source: str) -> str:
    return f"q {state}{source}Q\n" if state else source


def _paint(paint: Paint) -> Paint:
    """As in SVG, a gradient with no length is its last stop all over."""
    if not isinstance(paint, Gradient):
        return paint
    if paint.radius == 0 or (paint.radius is None and paint.start == paint.end):
        _, color, opacity = paint.stops[-1]
        return Gradient(((0, color, opacity), (1, color, opacity)), (0, 0), (1, 0))
    return paint
