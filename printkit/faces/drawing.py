"""Draws the faces of a design's pieces, in one language and one ink."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from msgspec.structs import replace

from printkit.core import limits
from printkit.core.colors import Color, parse_color
from printkit.core.errors import Finding, InputError, Place, did_you_mean
from printkit.core.fields import split_edges
from printkit.core.files import MissingFile, composed
from printkit.core.templating.templates import Scope
from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.model import Design
from printkit.design.shapes.outline import Outline
from printkit.faces.layers.frames import Frame
from printkit.faces.layers.painter import ComponentContext, LayerPainter
from printkit.faces.layers.reader import ItemError
from printkit.faces.layers.results import Drawing, LayerCounter, LayerResult
from printkit.faces.layers.styles import Styles
from printkit.faces.layers.types.image import art_matrix
from printkit.faces.low_ink import lightened
from printkit.graphics.art.library import ArtLibrary
from printkit.graphics.art.loading import read_silhouette
from printkit.graphics.art.model import Art
from printkit.graphics.geometry import Box, Path, Point, rect_path
from printkit.graphics.scene import Group, Image, Node
from printkit.graphics.text.fonts import FontLibrary
from printkit.graphics.text.typesetter import Typesetter

if TYPE_CHECKING:
    from printkit.faces.proofing.proofreader import Proofreader

# Nodes, bottom first, from the top left of the trim's bounding box. They are not yet clipped.
Face = tuple[Node, ...]
# An item, and which of its copies.
Copy = tuple[Item, int]

_LEAST_DPI = 150
# An icon with files of several kinds takes the first.
_ICON_SUFFIXES = (".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif", ".tif", ".tiff")


class RenderContext:
    """A design in one language and one ink, with the fonts, colours and art that it is drawn with.

    Methods raise `ValueError` for the caller to place. What does not stop the work is in `findings`.
    """

    # Is each layer that has a `name` drawn as a `NamedLayer`?
    marks_named_layers = False
    # And each grid and track as `MarkedCells`?
    marks_cells = False

    def __init__(
        self, design: Design, lang: str, ink: str = "full", *, beside: "RenderContext | None" = None
    ) -> None:
        """A context `beside` another, for the same design, shares its fonts and art."""
        self.design = design
        self.lang = lang
        self.ink = ink
        self.language = design.language(lang)
        self.scope = design.scope(lang) | {"ink": ink}
        self.styles = Styles(design.written.styles, design.file)
        self.counter = LayerCounter()
        # If there is one, it inspects each face the first time that it is drawn.
        self.proofreader: Proofreader | None = None
        # Each component and language whose faces were asked for, here or beside. The build's cache needs it.
        self.components_drawn: set[tuple[str, str]] = beside.components_drawn if beside else set()
        # Pieces as they lie on a table, kept so that a file stores each once.
        self.cut_out: dict[object, tuple[Node, Outline]] = {}

        self.fonts: FontLibrary
        self.library: ArtLibrary
        self.typesetter: Typesetter
        if beside:
            self.fonts = beside.fonts
            self.library = beside.library
        else:
            self.fonts = FontLibrary(design.folder, design.wording)
            self.library = ArtLibrary(design.folder)
        if beside and beside.lang == lang:
            self.typesetter = beside.typesetter
        else:
            self.typesetter = Typesetter(self.fonts, self.language)

        self._faces: dict[tuple[str, int], Faces] = {}
        # The faces that `piece` layers are drawing just now, each within the one before.
        self._showing: list[tuple[str, str, str, Any]] = []
        self._findings: dict[Finding, None] = {}
        self._colors: dict[str, Color] = {}
        self._silhouettes: dict[str, Path] = {}

    def faces(self, component: str) -> "Faces":
        """What draws a component's pieces."""
        # A piece may show another of its own component, whose painters are then in the middle of their work.
        depth = len(self._showing)
        if (component, depth) not in self._faces:
            self._faces[component, depth] = Faces(self, self.design.component(component), is_shown=depth > 0)
        self.components_drawn.add((component, self.lang))
        return self._faces[component, depth]

    def shown_face(self, component: str, item: Item, side: str, die_value: Any) -> LayerResult[Node]:
        """A face cut to its outline, for a `piece` layer to show within another."""
        shown = (component, item.id, side, die_value)
        if shown in self._showing:
            circle = [*self._showing[self._showing.index(shown) :], shown]
            names = " → ".join(f"{name} {item_id}" for name, item_id, _, _ in circle)
            raise ValueError(f'a piece cannot show itself ({names}). Show another, or add a "when".')
        if len(self._showing) >= limits.PIECE_DEPTH:
            raise ValueError(f"pieces show pieces past the limit of {limits.PIECE_DEPTH} deep. Show fewer.")
        self._showing.append(shown)
        try:
            return self.faces(component).cut_to_outline(item, side, die_value)
        finally:
            self._showing.pop()

    @property
    def findings(self) -> list[Finding]:
        """What was found in all that has been drawn so far. `summarised` prepares them for people."""
        return list(self._findings)

    def note(self, finding: Finding) -> None:
        self._findings[finding] = None

    def color(self, value: object) -> Color:
        """A name from the palette, or a CSS colour."""
        name = str(value)
        if name not in self._colors:
            self._colors[name] = parse_color(name, self.design.palette)
        return self._colors[name]

    def art(self, file: str, color: Color | None = None) -> Art:
        """A picture in the design's folder. `color` is an SVG's `currentColor`."""
        art = self.library.load(file, color, self.lang)
        for warning in art.warnings:
            self.note(Finding("warning", file, warning, "art-left-out"))
        return art

    def silhouette(self, file: str) -> Path:
        """The outline of all that an SVG file paints."""
        if file not in self._silhouettes:
            self._silhouettes[file] = read_silhouette(self.design.folder, file)
        return self._silhouettes[file]

    def picture(self, file: str, box: Box, fit: str = "contain", color: Color | None = None) -> Node:
        """Art in a box: whole (`contain`), filling it (`cover`) or distorted to it (`stretch`)."""
        return self.fitted_art(file, box, fit=fit, color=color).node

    def fitted_art(
        self,
        file: str,
        box: Box,
        *,
        fit: str,
        color: Color | None,
        focus: Point | None = None,
        scale: float = 1.0,
    ) -> Art:
        """Art whose node lies in a box, which prints `scale` times as large.

        `cover` keeps the point `focus` as near the middle as it can.
        """
        art = self.art(file, color)
        matrix = art_matrix(art, box, fit, focus)
        if art.pixels:
            size = (art.width * matrix[0] * scale, art.height * matrix[3] * scale)
            self._check_resolution(file, art.pixels, size)
        drawn = self.library.placed(art, max(matrix[0], matrix[3]) * scale)
        weight = art.weight
        if art.effects and isinstance(drawn, Image):
            weight += drawn.bitmap.weight
        node = Group((drawn,), matrix)
        if fit == "cover":
            node = Group((node,), clip=rect_path(box))
        return art._replace(node=node, weight=weight)

    def _check_resolution(self, file: str, pixels: tuple[int, int], size: Point) -> None:
        width, height = size
        dpi = 25.4 * min(pixels[0] / width, pixels[1] / height)
        if round(dpi) < _LEAST_DPI:
            message = (
                f"at {width:.0f} × {height:.0f} mm this prints at {dpi:.0f} dpi, below {_LEAST_DPI}. "
                "Use a larger image."
            )
            self.note(Finding("warning", file, message, "low-resolution"))

    def icon(self, name: str, box: Box, color: Color | None = None) -> Node:
        """The art that `:name:` stands for, in a box."""
        return self.picture(self.icon_file(name), box, color=color)

    def icon_aspect(self, name: str) -> float | None:
        """Width over height of the art that `:name:` stands for."""
        art = self.art(self.icon_file(name))
        return art.width / art.height

    def icon_file(self, name: str) -> str:
        """The file that `:name:` stands for."""
        if name.lower() in self._icon_files:
            return self._icon_files[name.lower()]
        remedy = f"Add it, or write \\:{name}: to print the colons."
        remedy = did_you_mean(name, self._icon_files, otherwise=remedy)
        raise MissingFile(f"the icon :{name}: needs the file art/{name}.svg. {remedy}")

    @cached_property
    def _icon_files(self) -> dict[str, str]:
        paths = sorted(self.design.folder.glob("art/*"))
        files = {}
        for suffix in reversed(_ICON_SUFFIXES):
            for path in paths:
                if path.suffix.lower() == suffix:
                    files[composed(path.stem).lower()] = f"art/{path.name}"
        return files


class Faces:
    """Draws one component's layers for any of its items. What they find goes to the context."""

    def __init__(self, context: RenderContext, component: Component, *, is_shown: bool = False) -> None:
        """Faces that are `is_shown` within another piece are not proofread, and count as that one's work."""
        self.component = component
        self._context = context
        self._is_shown = is_shown
        self._sides = component.shape.sides(bool(component.back))
        self._frames = {"front": Frame.of(component.shape), "back": Frame.of(component.shape.turned_over())}
        self.outline = component.shape.outline
        self.back_outline = self._frames["back"].shape.outline
        # By an item's position: how many pieces come before its first copy.
        self._pieces_before = [0, *accumulate(item.copies for item in component.items)]
        self._proofread: dict[object, set[object]] = defaultdict(set)
        self._cut_faces: dict[Any, LayerResult[Any]] = {}

        fields = component.items[0].fields_in(context.lang) if component.items else {}
        varying = {"id", "position", "row", "copy", "serial", "face", *fields}
        self._shared = ComponentContext(context, component)
        self._painters: dict[str, list[LayerPainter]] = {"front": [], "back": []}
        names_read: set[str] = set()
        for side, tables in (("front", component.front), ("back", component.back)):
            key = component.front_key if side == "front" else side
            for layer in self._shared.book.read_all(tables, component.place.at(key)):
                painter = LayerPainter(self._shared, layer, varying)
                self._painters[side].append(painter)
                names_read |= painter.names
        self.differ_by_copy = any(name in names_read and name not in fields for name in ("copy", "serial"))

        # A design that never asks about ink gets a general treatment.
        if context.ink == "low" and "ink" not in names_read:
            self._shared.readable_groups = WeakSet()
            self._frames = {side: replace(frame, paled=True) for side, frame in self._frames.items()}

    def distinct_copies(self, item: Item) -> range:
        """The copies that may look different: all of them, or just the first."""
        return range(1, item.copies + 1 if self.differ_by_copy else 2)

    def draw(self, item: Item, side: str = "front", copy: int = 1, die_value: Any = None) -> Face:
        """One face of one piece."""
        return self._draw_side(side, [(item, copy)], die_value)[0]

    def draw_all(self, item: Item, copy: int = 1) -> Sequence[Face]:
        """The sides of a die; or the front, and the back if there is one."""
        return self.draw_each([(item, copy)])[0]

    def draw_each(self, copies: Sequence[Copy]) -> list[Sequence[Face]]:
        """As `draw_all` for each of some pieces, but quicker."""
        sides = [self._draw_side(side.layers, copies, side.die_value) for side in self._sides]
        return list(zip(*sides, strict=True))

    def cut_to_outline(self, item: Item, side: str, die_value: Any) -> LayerResult[Node]:
        """A face without its bleed, as one node that a file stores once however often it is shown."""
        counter = self._context.counter
        key = (item, side, die_value)
        if key in self._cut_faces:
            counter.add(self._cut_faces[key].count)
            return self._cut_faces[key]
        count_before = counter.count
        (layers,) = self._draw_layers(side, [(item, 1)], die_value)
        clip = self._frames[side].shape.shown_outline.path
        node: Node = Group((Group(self._finish(item, layers), clip=clip),), shared=True)
        weight = sum(layer.weight for layer in layers)
        result = LayerResult(node, count=counter.count - count_before, weight=weight)
        self._shared.cache.keep(self._cut_faces, key, result)
        return result

    def _draw_side(self, side: str, copies: Sequence[Copy], die_value: Any) -> list[Face]:
        proofreader = self._context.proofreader
        outline = self._frames[side].shape.outline
        proofread = self._proofread[side, die_value]
        faces = []
        for (item, copy), layers in zip(copies, self._draw_layers(side, copies, die_value), strict=True):
            faces.append(self._finish(item, layers))
            key = (item.position, copy) if self.differ_by_copy else item.position
            if proofreader and key not in proofread:
                proofread.add(key)
                self._note(item, proofreader.proof(self.component, layers, outline))
        return faces

    def _draw_layers(self, side: str, copies: Sequence[Copy], die_value: Any) -> list[list[Drawing]]:
        """For each piece, what each of its outermost layers drew."""
        counter = self._context.counter
        pieces: list[tuple[Item, Scope, Frame, list[Drawing]]] = []
        for item, copy in copies:
            scope = self._scope(item, copy, die_value)
            pieces.append((item, scope, self._frame(side, scope), []))
        # The same work on piece after piece is quicker than each piece in turn.
        for painter in self._painters[side]:
            for item, scope, frame, layers in pieces:
                if not self._is_shown:
                    counter.place = painter.place
                    counter.count = 0
                try:
                    layers.append(painter.paint(scope, frame))
                except ItemError as error:
                    raise InputError(self._place_for(item, error.place), error.message) from None
        faces = [layers for _, _, _, layers in pieces]
        readable_groups = self._shared.readable_groups
        if readable_groups is None:
            return faces
        outline = self._frames[side].shape.outline
        return [[lightened(layers, readable_groups, outline)] for layers in faces]

    def _scope(self, item: Item, copy: int, die_value: Any) -> Scope:
        scope = {
            **self._context.scope,
            "copy": copy,
            "serial": self._pieces_before[item.position - 1] + copy,
            **self.component.item_scope(item, self._context.lang),
        }
        if die_value is not None:
            scope["face"] = die_value
        return scope

    def _frame(self, side: str, scope: Scope) -> Frame:
        frame = self._frames[side]
        if frame.shape.counts_edges and scope.get("edges"):
            return replace(frame, edges=len(split_edges(scope["edges"])) or frame.edges)
        return frame

    def _finish(self, item: Item, layers: Sequence[Drawing]) -> Face:
        """The face that the layers make. What they found is noted for this item."""
        nodes: list[Node] = []
        for layer in layers:
            nodes += layer.value
            if layer.findings:
                self._note(item, layer.findings)
        return tuple(nodes)

    def _note(self, item: Item, findings: Sequence[Finding]) -> None:
        for finding in findings:
            self._context.note(finding.replace(place=self._place_for(item, finding.place)))

    def _place_for(self, item: Item, layer: Place) -> Place:
        # A component with no source of items is its own only item.
        if item.place == self.component.place:
            return layer
        return layer.for_piece(item.place)
