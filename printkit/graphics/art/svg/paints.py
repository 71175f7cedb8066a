"""Fills and strokes an SVG's shapes with colours and gradients."""

import math
from functools import lru_cache
from typing import Literal

from printkit.core import limits
from printkit.core.colors import Color
from printkit.graphics import scene
from printkit.graphics.art.svg import values
from printkit.graphics.art.svg.document import Document
from printkit.graphics.art.svg.outlines import span
from printkit.graphics.art.svg.styles import Style
from printkit.graphics.art.svg.tree import Element, check_depth
from printkit.graphics.formats.pdf.shadings import BLENDS_AT_ONCE
from printkit.graphics.geometry import Box, Path, Point, box_corners, chain, is_flat, path_bounds
from printkit.graphics.scene import Gradient

# PDF has no gradients that repeat or reflect, so they are written out as longer ones.


def periods(gradient: Gradient, box: Box) -> range:
    """The repeats that cover `box`, which is in the shape's coordinates. The gradient itself is 0."""
    a, b, c, d, e, f = gradient.matrix
    scale = a * d - b * c
    # The box's corners, in the gradient's own coordinates.
    points = []
    for x, y in box_corners(box):
        points.append(((d * (x - e) - c * (y - f)) / scale, (a * (y - f) - b * (x - e)) / scale))
    length = math.dist(gradient.start, gradient.end)
    if gradient.radius is not None:
        reach = max(math.dist(point, gradient.start) for point in points)
        return range(max(1, math.ceil(reach / max(gradient.radius - length, 1e-12))))
    start, end = complex(*gradient.start), complex(*gradient.end)
    along = [((complex(*point) - start) / (end - start)).real for point in points]
    return range(math.floor(min(along)), math.floor(max(along)) + 1)


def unrolled(gradient: Gradient, repeats: range, reflects: bool) -> Gradient:
    """One gradient that paints what these repeats of another do."""
    mirrored = [(1 - offset, color, alpha) for offset, color, alpha in reversed(gradient.stops)]
    stops = []
    for index, period in enumerate(repeats):
        is_mirrored = reflects and period % 2
        for offset, color, alpha in mirrored if is_mirrored else gradient.stops:
            stops.append(((index + offset) / len(repeats), color, alpha))
    radius = gradient.radius and gradient.radius * len(repeats)
    start, end = _along(gradient, repeats.start), _along(gradient, repeats.stop)
    return Gradient(tuple(stops), start, end, radius, gradient.matrix)


def _along(gradient: Gradient, times: int) -> Point:
    (x1, y1), (x2, y2) = gradient.start, gradient.end
    return x1 + (x2 - x1) * times, y1 + (y2 - y1) * times


# Painting an outline as its style says.


_Stops = tuple[tuple[float, Color, float], ...]
# The attributes that only one kind of gradient has.
_GRADIENTS = {
    "linearGradient": ("x1", "y1", "x2", "y2"),
    "radialGradient": ("cx", "cy", "r", "fx", "fy", "fr"),
}
_CAPS: dict[str, Literal["round", "square"]] = {"round": "round", "square": "square"}
_JOINS: dict[str, Literal["round", "bevel"]] = {"round": "round", "bevel": "bevel"}
# In the order that `_stroke` takes them, with their defaults.
_PEN = {
    "stroke-width": "1",
    "stroke-linecap": "",
    "stroke-linejoin": "",
    "stroke-dasharray": "none",
    "stroke-dashoffset": "0",
    "stroke-miterlimit": "4",
}


class ShapePainter:
    """Paints the shapes of one SVG, and caches its gradients."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._gradients: dict[Element, tuple[dict[str, str], _Stops]] = {}
        self._spare_stops = limits.SVG_REPEATED_STOPS

    def shapes(self, path: Path, style: Style, view: Point) -> list[scene.Node]:
        fill, alpha = self._paint("fill", style.get("fill", "black"), style, path, view)
        stroke = self._stroke(style, path, view)
        even_odd = style.get("fill-rule") == "evenodd"
        if not fill and not stroke:
            return []
        if fill and stroke and "paint-order" in style:
            order = style["paint-order"].removeprefix("markers").lstrip()
            if order.startswith("stroke"):
                return [scene.Shape(path, None, stroke), scene.Shape(path, fill, None, even_odd, alpha)]
        return [scene.Shape(path, fill, stroke, even_odd, alpha)]

    def _stroke(self, style: Style, path: Path, view: Point) -> scene.Stroke | None:
        paint, alpha = self._paint("stroke", style.get("stroke", "none"), style, path, view)
        if not paint:
            return None
        pen = map(style.get, _PEN, _PEN.values())
        if isinstance(paint, Color):
            return _cached_stroke(paint, alpha, view, *pen)
        # Equal gradients may spell a zero differently, which stored digests tell apart.
        return _stroke(paint, alpha, view, *pen)

    def _paint(
        self, role: str, text: str, style: Style, path: Path, view: Point
    ) -> tuple[scene.Paint | None, float]:
        paint: scene.Paint | None = None
        alpha = 1.0
        document = self._document
        if text in ("context-fill", "context-stroke"):
            text = style.get(text, "none")
            # Such a gradient is laid out on the clone as a whole.
            document.has_effects |= text.startswith("url(")
        if text.startswith("url("):
            server, fallback = document.tree.linked(text), text.partition(")")[2].strip()
            if server and server.tag in _GRADIENTS:
                paint, alpha = self._gradient(server, path, view)
                method = self._definition(server, 0)[0].get("spreadMethod")
                if isinstance(paint, scene.Gradient) and method in ("repeat", "reflect"):
                    margin = _stroke_reach(style, view) if role == "stroke" else 0
                    paint = self._repeated(paint, path, margin, method == "reflect")
                    # A PDF can stroke with only one shading.
                    document.has_effects |= role == "stroke" and len(paint.stops) > 2 * BLENDS_AT_ONCE
            elif server and server.tag == "pattern":
                document.has_effects = True
            elif server:
                document.leave_out(
                    f"a {server.tag} {role}", "Convert it to plain shapes, or export the art as PNG."
                )
            elif not fallback:
                document.leave_out(f"a {role} that is not in this file", "Give the shape a colour.")
            text = "none" if paint else fallback or "none"
        if text.lower() != "none":
            paint, alpha = _color(text, style)
        if opacity := style.get(f"{role}-opacity"):
            alpha *= values.share(opacity)
        if alpha <= 0:
            return None, 1.0
        return paint, alpha

    def _gradient(self, element: Element, path: Path, view: Point) -> tuple[scene.Paint | None, float]:
        attributes, stops = self._definition(element, 0)
        self._document.spend(len(stops) // 50)
        if not stops:
            return None, 1.0
        if all(stop[1:] == stops[0][1:] for stop in stops):
            return stops[0][1:]
        own = self._document.styles.declared(element)
        if "linearRGB" in (attributes.get("color-interpolation"), own.get("color-interpolation")):
            self._document.leave_out(
                "a gradient's blending in linear light", "Add stops between its colours."
            )
        turn = {"transform": attributes.get("gradientTransform", "").strip()}
        if "transform-origin" in own:
            turn["transform-origin"] = own["transform-origin"]
        matrix = self._document.transform(element, turn, view)
        if attributes.get("gradientUnits") != "userSpaceOnUse":
            x, y, width, height = path_bounds([path]) or (0, 0, 0, 0)
            matrix, view = chain(matrix, (width, 0, 0, height, x, y)), (1, 1)
        if is_flat(matrix):
            return None, 1.0

        def get(name: str, default: str) -> float:
            return values.length(attributes.get(name, default), span(name, view))

        if element.tag == "linearGradient":
            start = get("x1", "0"), get("y1", "0")
            end = get("x2", "100%"), get("y2", "0")
            if math.dist(start, end) < 1e-12:
                return stops[-1][1:]
            return scene.Gradient(stops, start, end, None, matrix), 1.0
        centre = get("cx", "50%"), get("cy", "50%")
        radius = get("r", "50%")
        focus = get("fx", attributes.get("cx", "50%")), get("fy", attributes.get("cy", "50%"))
        if radius <= 0:
            return stops[-1][1:]
        reach = math.dist(focus, centre) / radius / 0.999
        # From a focus outside the circle, browsers draw a cone.
        self._document.has_effects |= get("fr", "0") > 0 or reach > 1.01
        if reach > 1:
            focus = centre[0] + (focus[0] - centre[0]) / reach, centre[1] + (focus[1] - centre[1]) / reach
        return scene.Gradient(stops, focus, centre, radius, matrix), 1.0

    def _repeated(
        self, gradient: scene.Gradient, path: Path, margin: float, reflects: bool
    ) -> scene.Gradient:
        x, y, width, height = path_bounds([path]) or (0, 0, 0, 0)
        repeats = periods(gradient, (x - margin, y - margin, width + 2 * margin, height + 2 * margin))
        stops = (repeats.stop - repeats.start) * len(gradient.stops)
        if stops > min(limits.SVG_STOPS, self._spare_stops):
            self._document.has_effects = True
            return gradient
        self._spare_stops -= stops
        return unrolled(gradient, repeats, reflects)

    def _definition(self, element: Element, depth: int) -> tuple[dict[str, str], _Stops]:
        """A gradient takes what it lacks from the one that its `href` names."""
        if element not in self._gradients:
            check_depth(depth)
            document = self._document
            template = document.tree.linked(element.get("href"))
            attributes, stops = dict[str, str](), _Stops()
            if template and template.tag in _GRADIENTS:
                attributes, stops = self._definition(template, depth + 1)
            style = document.styles.in_place(element, document.base)
            other_kind = "radialGradient" if element.tag == "linearGradient" else "linearGradient"
            foreign = _GRADIENTS[other_kind]
            own = document.styles.resolved(element, style).attributes
            attributes = attributes | {name: value for name, value in own.items() if name not in foreign}
            self._gradients[element] = attributes, self._stops(element, style) or stops
        return self._gradients[element]

    def _stops(self, element: Element, outer: Style) -> _Stops:
        if len(element.children) > limits.SVG_STOPS:
            raise ValueError(f"a gradient is past the limit of {limits.SVG_STOPS:,} stops. Simplify it.")
        stops: list[tuple[float, Color, float]] = []
        for stop in element.children:
            if stop.tag == "stop":
                style = self._document.styles.computed(stop, outer)
                color, alpha = _color(style.get("stop-color", "black"), style)
                offset = max(values.share(stop.get("offset") or "0"), stops[-1][0] if stops else 0)
                stops.append((offset, color, alpha * values.share(style.get("stop-opacity", "1"))))
        return scene.padded_stops(stops)


def _stroke(paint: scene.Paint, alpha: float, view: Point, *pen: str) -> scene.Stroke | None:
    thickness, cap, join, pattern, phase, miter = pen
    whole = span("r", view)
    width = values.length(thickness, whole)
    if width <= 0:
        return None
    dash = values.dashes(pattern, whole)
    return scene.Stroke(
        paint=paint,
        width=width,
        cap=_CAPS.get(cap, "butt"),
        join=_JOINS.get(join, "miter"),
        dash=dash,
        dash_offset=values.length(phase, whole) % sum(dash) if dash else 0.0,
        miter_limit=max(1.0, values.length(miter)),
        opacity=alpha,
    )


_cached_stroke = lru_cache(maxsize=256)(_stroke)


def _stroke_reach(style: Style, view: Point) -> float:
    """How far from its path a stroke's sharpest corner can paint."""
    width = values.length(style.get("stroke-width", "1"), span("r", view))
    miter: float = 1
    if style.get("stroke-linejoin") not in _JOINS:
        miter = values.length(style.get("stroke-miterlimit", "4"))
    return abs(width) / 2 * max(math.sqrt(2), miter)


def _color(text: str, style: Style) -> tuple[Color, float]:
    return values.color(style.get("color", "black") if text.lower() == "currentcolor" else text)
