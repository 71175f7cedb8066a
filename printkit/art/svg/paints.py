"""An outline and its style → filled and stroked shapes."""

import math
from typing import Literal

from printkit import limits, scene
from printkit.art.svg import spread, values
from printkit.art.svg.document import Document
from printkit.art.svg.outlines import path_bounds, span
from printkit.art.svg.styles import Style
from printkit.art.svg.tree import Element, check_depth
from printkit.formats.pdf.colors import BLENDS_AT_ONCE
from printkit.geometry import Path, Point, chain, is_flat
from printkit.values.colors import Color

_Stops = tuple[tuple[float, Color, float], ...]
# The attributes that only one kind of gradient has.
_GRADIENTS = {
    "linearGradient": ("x1", "y1", "x2", "y2"),
    "radialGradient": ("cx", "cy", "r", "fx", "fy", "fr"),
}
_CAPS: dict[str, Literal["round", "square"]] = {"round": "round", "square": "square"}
_JOINS: dict[str, Literal["round", "bevel"]] = {"round": "round", "bevel": "bevel"}


class ShapePainter:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._gradients: dict[Element, tuple[dict[str, str], _Stops]] = {}
        self._spare_stops = limits.SVG_REPEATED_STOPS

    def shapes(self, path: Path, style: Style, view: Point) -> list[scene.Node]:
        fill, alpha = self._paint("fill", style.get("fill", "black"), style, path, view)
        stroke = self._stroke(style, path, view)
        even_odd = style.get("fill-rule") == "evenodd"
        order = style.get("paint-order", "").replace("markers", "").split()
        if fill and stroke and order[:1] == ["stroke"]:
            return [scene.Shape(path, None, stroke), scene.Shape(path, fill, None, even_odd, alpha)]
        return [scene.Shape(path, fill, stroke, even_odd, alpha)] if fill or stroke else []

    def _stroke(self, style: Style, path: Path, view: Point) -> scene.Stroke | None:
        paint, alpha = self._paint("stroke", style.get("stroke", "none"), style, path, view)
        whole = span("r", view)
        if not paint or (width := values.length(style.get("stroke-width", "1"), whole)) <= 0:
            return None
        dash = values.dashes(style.get("stroke-dasharray", "none"), whole)
        return scene.Stroke(
            paint,
            width,
            _CAPS.get(style.get("stroke-linecap", ""), "butt"),
            _JOINS.get(style.get("stroke-linejoin", ""), "miter"),
            dash,
            values.length(style.get("stroke-dashoffset", "0"), whole) % sum(dash) if dash else 0.0,
            max(1.0, values.length(style.get("stroke-miterlimit", "4"))),
            alpha,
        )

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
        alpha *= values.share(style.get(f"{role}-opacity", "1"))
        return (paint, alpha) if alpha > 0 else (None, 1.0)

    def _gradient(self, element: Element, path: Path, view: Point) -> tuple[scene.Paint | None, float]:
        attributes, stops = self._definition(element, 0)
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
        matrix = self._document.transform(
            element, turn | {key: own[key] for key in own.keys() & {"transform-origin"}}, view
        )
        if attributes.get("gradientUnits") != "userSpaceOnUse":
            x, y, width, height = path_bounds([path]) or (0, 0, 0, 0)
            matrix, view = chain(matrix, (width, 0, 0, height, x, y)), (1, 1)
        if is_flat(matrix):
            return None, 1.0

        def get(name: str, default: str) -> float:
            return values.length(attributes.get(name, default), span(name, view))

        if element.tag == "linearGradient":
            start, end = (get("x1", "0"), get("y1", "0")), (get("x2", "100%"), get("y2", "0"))
            is_point = math.dist(start, end) < 1e-12
            return stops[-1][1:] if is_point else (scene.Gradient(stops, start, end, None, matrix), 1.0)
        centre, radius = (get("cx", "50%"), get("cy", "50%")), get("r", "50%")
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
        repeats = spread.periods(gradient, (x - margin, y - margin, width + 2 * margin, height + 2 * margin))
        stops = (repeats.stop - repeats.start) * len(gradient.stops)
        if stops > min(limits.SVG_STOPS, self._spare_stops):
            self._document.has_effects = True
            return gradient
        self._spare_stops -= stops
        return spread.unrolled(gradient, repeats, reflects)

    def _definition(self, element: Element, depth: int) -> tuple[dict[str, str], _Stops]:
        """A gradient takes what it lacks from the one that its `href` names."""
        if element not in self._gradients:
            check_depth(depth)
            document = self._document
            template = document.tree.linked(element.get("href"))
            is_gradient = template and template.tag in _GRADIENTS
            attributes, stops = (
                self._definition(template, depth + 1) if template and is_gradient else ({}, ())
            )
            style = document.styles.in_place(element, document.base)
            foreign = [name for tag, names in _GRADIENTS.items() if tag != element.tag for name in names]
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
        if stops and stops[0][0] > 0:
            stops.insert(0, (0.0, *stops[0][1:]))
        if stops and stops[-1][0] < 1:
            stops.append((1.0, *stops[-1][1:]))
        return tuple(stops)


def _stroke_reach(style: Style, view: Point) -> float:
    """How far from its path a stroke's sharpest corner can paint."""
    width = values.length(style.get("stroke-width", "1"), span("r", view))
    miter = (
        1 if style.get("stroke-linejoin") in _JOINS else values.length(style.get("stroke-miterlimit", "4"))
    )
    return abs(width) / 2 * max(math.sqrt(2), miter)


def _color(text: str, style: Style) -> tuple[Color, float]:
    return values.color(style.get("color", "black") if text.lower() == "currentcolor" else text)
