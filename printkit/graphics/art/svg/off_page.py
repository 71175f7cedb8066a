"""Finds out whether an SVG's drawing lies on its page, outside which nothing is printed."""

from collections.abc import Iterator

from printkit.graphics import geometry, scene
from printkit.graphics.geometry import Box, Matrix, Path, Point

# A drawing that fills its page was cropped on purpose, unless hardly any of it shows.
_FILLED, _HARDLY_ANY = 0.75, 0.02
_RECTANGLE_SEGMENTS = 6
_UNIT_SQUARE = geometry.rect_path((0, 0, 1, 1))


def is_mostly_off_page(drawing: scene.Node, size: Point) -> bool:
    """Judged by the boxes round its parts. A background says nothing of where the drawing is."""
    page = (0, 0, *size)
    page_area = _area(page)
    whole_area = shown_area = 0.0
    shown_corners: list[Point] = []
    for box, is_rectangle in _parts(drawing, geometry.IDENTITY, None):
        x, y, width, height = geometry.overlap_of(box, page)
        area = width * height
        if is_rectangle and area >= 0.99 * page_area:
            continue
        whole_area += _area(box)
        shown_area += area
        if area:
            shown_corners += [(x, y), (x + width, y + height)]
    if shown_corners and _area(geometry.bounds(shown_corners)) >= _FILLED * page_area:
        return shown_area < _HARDLY_ANY * whole_area
    return shown_area < whole_area / 2


def _parts(node: scene.Node, matrix: Matrix, clip: Box | None) -> Iterator[tuple[Box, bool]]:
    """The box of each shape and picture, less what the file clips away, and whether it may be a rectangle."""
    if isinstance(node, scene.Group):
        if node.matrix:
            matrix = geometry.chain(node.matrix, matrix)
        if node.clip:
            clip = _overlap(_box(node.clip, matrix), clip)
        for child in node.children:
            yield from _parts(child, matrix, clip)
    elif isinstance(node, scene.Image):
        yield _overlap(_box(_UNIT_SQUARE, geometry.chain(node.matrix, matrix)), clip), True
    elif isinstance(node, scene.Shape):
        box = _box(node.path, matrix, node.stroke.width if node.stroke else 0)
        yield _overlap(box, clip), len(node.path) <= _RECTANGLE_SEGMENTS and not _is_curved(node.path)


def _is_curved(path: Path) -> bool:
    return any(segment[0] == "C" for segment in path)


def _box(path: Path, matrix: Matrix, pen: float = 0) -> Box:
    """The box round a path's points and handles, which is near enough and quick."""
    left, top, right, bottom = geometry.rough_extent(path)
    box = left - pen / 2, top - pen / 2, right - left + pen, bottom - top + pen
    if matrix is geometry.IDENTITY:
        return box
    return geometry.moved_box(box, matrix)


def _overlap(box: Box, clip: Box | None) -> Box:
    return geometry.overlap_of(box, clip) if clip else box


def _area(box: Box) -> float:
    return box[2] * box[3]
