"""What layers draw with in one language: fonts, colours and art, and a limit on their work."""

from collections.abc import Callable, Sequence

from printkit.core import limits
from printkit.core.colors import Color, parse_color
from printkit.core.errors import Finding, InputError, Place, nearest
from printkit.core.files import MissingFile, composed
from printkit.design.model import Design
from printkit.faces.layers.styles import Styles
from printkit.graphics.art.library import ArtLibrary
from printkit.graphics.art.loading import read_silhouette
from printkit.graphics.art.model import Art
from printkit.graphics.geometry import Box, Matrix, Path, Point, rect_path
from printkit.graphics.scene import Group, Node
from printkit.graphics.text.fonts import FontLibrary
from printkit.graphics.text.typesetter import Typesetter

# Counts the work of one outermost layer on one face, since repeats within repeats multiply.


class LayerTally:
    def __init__(self) -> None:
        self.where = Place("")
        self.count = 0

    def add(self, layers: int = 1) -> None:
        self.count += layers
        if self.count > limits.NESTED_LAYERS:
            raise InputError(
                self.where,
                f"with all its repeats, this is past the limit of {limits.NESTED_LAYERS:,} layers on a face. "
                "Repeat less.",
            )


# What layers draw with, for one design in one language: type, colours and art, each loaded once.


_LEAST_DPI = 150
_ICON_SUFFIXES = (".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif", ".tif", ".tiff")


class Assets:
    """Methods raise `ValueError` for the caller to place. What does not stop the work goes to `findings`."""

    def __init__(
        self, design: Design, lang: str, ink: str = "full", *, beside: "Assets | None" = None
    ) -> None:
        """Assets `beside` others, for the same design, share their fonts and art."""
        self.design = design
        self.lang = lang
        self.ink = ink
        self.language = design.language(lang)
        self.fonts: FontLibrary = beside.fonts if beside else FontLibrary(design.folder, design.wording)
        self.library: ArtLibrary = beside.library if beside else ArtLibrary(design.folder)
        self.typesetter: Typesetter = (
            beside.typesetter if beside and beside.lang == lang else Typesetter(self.fonts, self.language)
        )
        self.scope = design.scope(lang) | {"ink": ink}
        # Told each layer's place and nodes whenever it draws anew, also if it draws nothing.
        self.witness: Callable[[Place, Sequence[Node]], None] = lambda where, nodes: None
        self.styles = Styles(design.written.styles, design.file)
        self.tally = LayerTally()
        # What the layers of the face in hand have found. The places name no row.
        self.remarks: list[Finding] = []
        self._found: dict[Finding, None] = {}
        self._colors: dict[str, Color] = {}
        self._silhouettes: dict[str, Path] = {}
        self._icons: dict[str, str] | None = None

    @property
    def findings(self) -> list[Finding]:
        return list(self._found)

    def note(self, finding: Finding) -> None:
        self._found[finding] = None

    def color(self, value: object) -> Color:
        name = str(value)
        if name not in self._colors:
            self._colors[name] = parse_color(name, self.design.palette)
        return self._colors[name]

    def art(self, file: str, color: Color | None = None) -> Art:
        art = self.library.load(file, color, self.lang)
        for warning in art.warnings:
            self.note(Finding("warning", file, warning, "art-left-out"))
        return art

    def silhouette(self, file: str) -> Path:
        if file not in self._silhouettes:
            self._silhouettes[file] = read_silhouette(self.design.folder, file)
        return self._silhouettes[file]

    def picture(
        self,
        file: str,
        box: Box,
        fit: str = "contain",
        color: Color | None = None,
        focus: Point | None = None,
        scale: float = 1.0,
    ) -> Node:
        """Art in a box: whole (`contain`), filling it (`cover`) or distorted to it (`stretch`).

        `cover` keeps the point `focus` as near the middle as it can. The box prints `scale` times as large.
        """
        art = self.art(file, color)
        matrix = art_matrix(art, box, fit, focus)
        width, height = art.width * matrix[0] * scale, art.height * matrix[3] * scale
        if (
            art.pixels
            and round(dpi := 25.4 * min(art.pixels[0] / width, art.pixels[1] / height)) < _LEAST_DPI
        ):
            size = f"{width:.0f} × {height:.0f} mm"
            message = f"at {size} this prints at {dpi:.0f} dpi, below {_LEAST_DPI}. Use a larger image."
            self.note(Finding("warning", file, message, "low-resolution"))
        placed = Group((self.library.placed(art, max(matrix[0], matrix[3]) * scale),), matrix)
        return Group((placed,), clip=rect_path(box)) if fit == "cover" else placed

    def icon_aspect(self, name: str) -> float | None:
        """Width over height of the art that `:name:` stands for."""
        art = self.art(self._icon_file(name))
        return art.width / art.height

    def icon(self, name: str, box: Box, color: Color | None = None) -> Node:
        return self.picture(self._icon_file(name), box, color=color)

    def _icon_file(self, name: str) -> str:
        if self._icons is None:
            paths = sorted(self.design.folder.glob("art/*"))
            self._icons = {
                composed(path.stem).lower(): f"art/{path.name}"
                for suffix in reversed(_ICON_SUFFIXES)
                for path in paths
                if path.suffix.lower() == suffix
            }
        if name.lower() not in self._icons:
            remedy = f"Add it, or write \\:{name}: to print the colons."
            if close := nearest(name, self._icons):
                remedy = f'Did you mean "{close}"?'
            raise MissingFile(f"the icon :{name}: needs the file art/{name}.svg. {remedy}")
        return self._icons[name.lower()]


def art_matrix(art: Art, box: Box, fit: str, focus: Point | None = None) -> Matrix:
    x, y, width, height = box
    across, down = width / art.width, height / art.height
    if fit != "stretch":
        across = down = max(across, down) if fit == "cover" else min(across, down)
    left, top = (width - art.width * across) / 2, (height - art.height * down) / 2
    if focus and fit == "cover":
        left = min(max(width / 2 - focus[0] * art.width * across, 2 * left), 0)
        top = min(max(height / 2 - focus[1] * art.height * down, 2 * top), 0)
    return across, 0, 0, down, x + left, y + top
