"""Writes a page as an SVG file in true millimetres. Text is drawn as outlines, so it needs no font."""

import base64
import hashlib
import re
from typing import Any

from printkit.graphics.formats.color_glyphs import color_glyphs
from printkit.graphics.formats.numbers import number, numbers
from printkit.graphics.geometry import Matrix, Path
from printkit.graphics.scene import Bitmap, Gradient, Group, Image, Node, Page, Paint, Shape, Text
from printkit.graphics.text.font import EM, Font
from printkit.graphics.text.lines import Run

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def svg_page(page: Page, *, title: str = "") -> str:
    """The page as a self-contained SVG document."""
    import svgwrite

    size = f"{number(page.width)}mm", f"{number(page.height)}mm"
    drawing = svgwrite.Drawing(size=size, viewBox=f"0 0 {numbers((page.width, page.height))}", debug=False)
    if title:
        drawing.set_desc(title=_NOT_XML.sub("", title))
    writer = _Writer(drawing)
    for node in page.nodes:
        drawing.add(writer.element(node))
    return str(drawing.tostring())


def _path_data(path: Path) -> str:
    return "".join(segment[0] + numbers(segment[1:]) for segment in path)


def _transform(matrix: Matrix) -> str:
    return f"matrix({numbers(matrix)})"


class _Writer:
    def __init__(self, drawing: Any) -> None:
        self._svg = drawing
        self._ids: set[str] = set()
        self._defined: dict[object, str] = {}

    def element(self, node: Node) -> Any:
        if isinstance(node, Shape):
            return self._shape(node)
        if isinstance(node, Image):
            return self._svg.use(self._bitmap(node.bitmap), transform=_transform(node.matrix))
        if isinstance(node, Text):
            letters = [self._run(run) for run in node.runs if not run.font.has_color]
            return self._holding(letters + [self.element(glyph) for glyph in color_glyphs(node.runs)])
        if not node.shared:
            return self._group(node)
        if node not in self._defined:
            self._defined[node] = self._define(self._group(node))
        return self._svg.use(self._defined[node])

    def _define(self, element: Any) -> str:
        """Ids come from content, so several pages can share one HTML document without a clash."""
        name = "d" + hashlib.sha256(element.tostring().encode()).hexdigest()[:12]
        if name not in self._ids:
            self._ids.add(name)
            element["id"] = name
            self._svg.defs.add(element)
        return f"#{name}"

    def _holding(self, children: list[Any], **attributes: str) -> Any:
        group = self._svg.g(**attributes)
        group.elements += children
        return group

    def _group(self, group: Group) -> Any:
        element = self._holding([self.element(child) for child in group.children])
        if group.matrix:
            element["transform"] = _transform(group.matrix)
        if group.opacity < 1:
            element["opacity"] = number(group.opacity)
        if group.clip is not None:
            key = (group.clip, group.clip_even_odd)
            if key not in self._defined:
                clip = self._svg.clipPath()
                rule = "evenodd" if group.clip_even_odd else "nonzero"
                clip.add(self._svg.path(_path_data(group.clip) or "M0 0", clip_rule=rule))
                self._defined[key] = self._define(clip)
            element["clip-path"] = f"url({self._defined[key]})"
        return element

    def _shape(self, shape: Shape) -> Any:
        element = self._svg.path(_path_data(shape.path) or "M0 0", fill=self._paint(shape.fill))
        # Each attribute, its value, and the value that SVG assumes.
        settings = [
            ("fill-rule", "evenodd" if shape.even_odd else "", ""),
            ("fill-opacity", number(shape.fill_opacity), "1"),
        ]
        if stroke := shape.stroke:
            settings += [
                ("stroke", self._paint(stroke.paint), ""),
                ("stroke-width", number(stroke.width), ""),
                ("stroke-linecap", stroke.cap, "butt"),
                ("stroke-linejoin", stroke.join, "miter"),
                ("stroke-miterlimit", number(stroke.miter_limit), "4"),
                ("stroke-dasharray", numbers(stroke.dash), ""),
                ("stroke-dashoffset", number(stroke.dash_offset), "0"),
                ("stroke-opacity", number(stroke.opacity), "1"),
            ]
        element.update({name: value for name, value, assumed in settings if value != assumed})
        return element

    def _paint(self, paint: Paint | None) -> str:
        if not isinstance(paint, Gradient):
            return paint.hex if paint else "none"
        start, end = tuple(map(number, paint.start)), tuple(map(number, paint.end))
        if paint.radius is None:
            gradient = self._svg.linearGradient(start, end)
        else:
            gradient = self._svg.radialGradient(end, number(paint.radius), start)
        gradient.update({"gradientUnits": "userSpaceOnUse", "gradientTransform": _transform(paint.matrix)})
        for offset, color, opacity in paint.stops:
            gradient.add_stop_color(number(offset), color.hex, number(opacity))
        return f"url({self._define(gradient)})"

    def _bitmap(self, bitmap: Bitmap) -> str:
        if bitmap not in self._defined:
            address = f"data:image/{bitmap.kind};base64,{base64.b64encode(bitmap.data).decode()}"
            image = self._svg.image(address, size=(1, 1), preserveAspectRatio="none")
            self._defined[bitmap] = self._define(image)
        return self._defined[bitmap]

    def _glyph(self, font: Font, glyph: int) -> str:
        if (font, glyph) not in self._defined:
            outline = _path_data(tuple(font.outline(glyph)))
            self._defined[font, glyph] = outline and self._define(self._svg.path(outline))
        return self._defined[font, glyph]

    def _run(self, run: Run) -> Any:
        uses, x = [], 0
        for glyph in run.font.decode(run.glyphs):
            outline = self._glyph(run.font, glyph.id)
            if outline:
                use = self._svg.use(outline, x=x + glyph.dx)
                if glyph.dy:
                    use["y"] = glyph.dy
                uses.append(use)
            x += glyph.advance
        scale = run.size / EM
        return self._holding(
            uses, fill=run.color.hex, transform=_transform((scale, 0, 0, -scale, run.x, run.y))
        )
