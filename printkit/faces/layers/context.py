"""What layers draw with: a design's fonts, colours and art, in one language and one ink."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

from printkit.core.colors import Color, parse_color
from printkit.core.errors import Finding, did_you_mean
from printkit.core.files import MissingFile, composed
from printkit.design.items import Item
from printkit.design.model import Design
from printkit.faces.layers.results import LayerCounter, LayerResult
from printkit.faces.layers.styles import Styles
from printkit.graphics.art.library import ArtLibrary
from printkit.graphics.art.loading import read_silhouette
from printkit.graphics.art.model import Art
from printkit.graphics.geometry import Box, Matrix, Path, Point, rect_path
from printkit.graphics.scene import Group, Image, Node
from printkit.graphics.text.fonts import FontLibrary
from printkit.graphics.text.typesetter import Typesetter

_LEAST_DPI = 150
# An icon with files of several kinds takes the first.
_ICON_SUFFIXES = (".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif", ".tif", ".tiff")


class LayerContext(ABC):
    """The part of a `RenderContext` that layers use. Each font, colour and picture is loaded once.

    Methods raise `ValueError` for the caller to place. What does not stop the work is in `findings`.
    """

    # Is each layer that has a `name` drawn as a `NamedLayer`?
    marks_named_layers = False
    # And each grid and track as `MarkedCells`?
    marks_cells = False

    def __init__(
        self, design: Design, lang: str, ink: str = "full", *, beside: "LayerContext | None" = None
    ) -> None:
        """A context `beside` another, for the same design, shares its fonts and art."""
        self.design = design
        self.lang = lang
        self.ink = ink
        self.language = design.language(lang)
        self.scope = design.scope(lang) | {"ink": ink}
        self.styles = Styles(design.written.styles, design.file)
        self.counter = LayerCounter()
        # Each component and language whose faces were asked for, here or beside. The build's cache needs it.
        self.components_drawn: set[tuple[str, str]] = beside.components_drawn if beside else set()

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

        self._findings: dict[Finding, None] = {}
        self._colors: dict[str, Color] = {}
        self._silhouettes: dict[str, Path] = {}

    @abstractmethod
    def shown_face(self, component: str, item: Item, side: str, die_value: Any) -> LayerResult[Node]:
        """A face cut to its outline, for a `piece` layer to show within another."""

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


def art_matrix(art: Art, box: Box, fit: str, focus: Point | None = None) -> Matrix:
    """What puts art in a box. With `cover`, the point `focus` comes as near the middle as it can."""
    x, y, width, height = box
    across, down = width / art.width, height / art.height
    if fit == "cover":
        across = down = max(across, down)
    elif fit == "contain":
        across = down = min(across, down)
    left = (width - art.width * across) / 2
    top = (height - art.height * down) / 2
    if focus and fit == "cover":
        left = min(max(width / 2 - focus[0] * art.width * across, 2 * left), 0)
        top = min(max(height / 2 - focus[1] * art.height * down, 2 * top), 0)
    return across, 0, 0, down, x + left, y + top
