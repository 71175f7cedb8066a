"""Cuts, folds and glues a finished box.pdf in three dimensions, knowing only what is printed on it."""

import unicodedata
from typing import NamedTuple

import numpy as np
import pdfplumber
from shapely import MultiLineString, Point, Polygon, affinity, unary_union

MM = 25.4 / 72
CLOSE = 0.06
CREASE = 0.01


class Letter(NamedTuple):
    text: str
    at: np.ndarray
    up: np.ndarray


class Panel(NamedTuple):
    """Flat, with y up and the print facing +z."""

    shape: Polygon
    letters: list
    arrows: list

    @property
    def number(self):
        digits = [letter.text for letter in self.letters if letter.text.isdigit()]
        return unicodedata.digit(digits[0]) if len(digits) == 1 else None

    @property
    def is_rectangle(self):
        return self.shape.area > 0.999 * self.shape.envelope.area


class Folded(NamedTuple):
    panel: Panel
    corners: np.ndarray
    turn: np.ndarray


class Half(NamedTuple):
    """The floor lies at z = 0 with its print up, and the walls hang below it."""

    floor: Folded
    walls: list
    tabs: list
    joins: int

    @property
    def size(self):
        return np.ptp(np.vstack([each.corners for each in (self.floor, *self.walls)]), axis=0)


def fold_box(pdf):
    """The lid and the tray."""
    parts = list(_cut_out(pdf))
    apart = {}
    for part in parts:
        if len(part) == 2:
            wall, tab = sorted(part, key=lambda panel: not panel.is_rectangle)
            assert tab.number not in apart
            apart[tab.number] = (wall, tab)
    halves = [_folded(part, apart) for part in parts if len(part) > 2]
    assert not apart, "a wall has no tab to go on"
    return sorted(halves, key=lambda half: -half.size[0])


def _cut_out(pdf):
    with pdfplumber.open(pdf) as document:
        for page in document.pages:
            strokes = [each for each in page.curves + page.lines if each["stroke"] and not each["fill"]]
            folds = [_points(each, page) for each in strokes if _dash(each) in ((0.6, 1.4), (1.5, 1.5))]
            grey = [each for each in strokes if np.allclose(each["stroking_color"], 90 / 255, atol=0.002)]
            letters = [
                Letter(char["text"], np.array(char["matrix"][4:]) * MM, _unit(char["matrix"][2:4]))
                for char in page.chars
            ]
            black = [each for each in page.curves if each["fill"] and not np.any(each["non_stroking_color"])]
            arrows = [points[:3] for each in black if len(points := _points(each, page)) <= 4]
            for cut in (each for each in grey if not _dash(each)):
                # The line is drawn just outside the cut.
                outline = Polygon(_points(cut, page)).buffer(-0.075, join_style="mitre")
                assert Polygon.from_bounds(5.9, 5.9, page.width * MM - 5.9, page.height * MM - 5.9).contains(
                    outline
                )
                # In a narrow notch that line stops a little short, so the folds are carried on.
                longer = [(a - _unit(b - a), b + _unit(b - a)) for a, b in folds]
                creases = MultiLineString(longer).buffer(CREASE, cap_style="square")
                shapes = [each for each in outline.difference(creases).geoms if each.area > 1]
                yield [
                    Panel(
                        shape.buffer(CREASE, join_style="mitre").simplify(CLOSE),
                        [letter for letter in letters if shape.contains(Point(letter.at))],
                        [arrow for arrow in arrows if shape.contains(Point(arrow[0]))],
                    )
                    for shape in shapes
                ]


def _points(figure, page):
    return np.array([(x, page.height - top) for x, top in figure["pts"]]) * MM


def _dash(figure):
    return tuple(figure["dash"][0]) if figure["dash"] else ()


def _unit(vector):
    return np.array(vector) / np.linalg.norm(vector)


def _hinge(first, second):
    """The ends of the edge that two panels share, or None."""
    shared = first.shape.exterior.intersection(second.shape.buffer(CLOSE))
    if shared.length < 5:
        return None
    left, low, right, high = shared.bounds
    if right - left > high - low:
        y = min(first.shape.bounds[1::2], key=lambda edge: abs(edge - low))
        return np.array([left, y]), np.array([right, y])
    x = min(first.shape.bounds[::2], key=lambda edge: abs(edge - left))
    return np.array([x, low]), np.array([x, high])


def _middle(panel):
    return np.array(panel.shape.centroid.coords[0])


def _outward(hinge, panel):
    along = _unit(hinge[1] - hinge[0])
    normal = np.array([along[1], -along[0]])
    return normal * np.sign(normal @ (_middle(panel) - hinge[0]))


def _glued(wall, tab, hinge, outward):
    """A wall laid on the floor's tab, along the edge that its arrow points to."""
    (arrow,) = tab.arrows
    aim = _unit(arrow[1] - (arrow[0] + arrow[2]) / 2)
    edge = _middle(wall) + aim * max(np.array(wall.shape.exterior.coords - _middle(wall)) @ aim)
    cos, sin = -aim @ outward, aim[1] * outward[0] - aim[0] * outward[1]
    turn = np.array([[cos, -sin], [sin, cos]])
    shift = (hinge[0] + hinge[1]) / 2 - turn @ edge
    return [
        Panel(
            affinity.affine_transform(panel.shape, [*turn.flat, *shift]),
            [Letter(text, turn @ at + shift, turn @ up) for text, at, up in panel.letters],
            [],
        )
        for panel in (wall, tab)
    ]


def _creased(hinge, panel):
    """A quarter turn about the hinge, away from the printed side."""
    out = np.array([*_outward(hinge, panel), 0])
    up = np.array([0, 0, 1.0])
    along = np.cross(out, up)
    matrix = np.eye(4)
    matrix[:3, :3] = np.outer(along, along) - np.outer(up, out) + np.outer(out, up)
    origin = np.array([*hinge[0], 0])
    matrix[:3, 3] = origin - matrix[:3, :3] @ origin
    return matrix


def _in_space(panel, matrix):
    flat = np.array([(x, y, 0, 1) for x, y in panel.shape.exterior.coords])
    return Folded(panel, (flat @ matrix.T)[:, :3], matrix[:3, :3])


def _folded(panels, apart):
    (floor,) = [each for each in panels if sum(bool(_hinge(each, o)) for o in panels if o is not each) == 4]
    walls, tabs, joins = [], [], 0
    for panel in panels:
        if panel is floor or not (hinge := _hinge(floor, panel)):
            continue
        matrix = _creased(hinge, panel)
        if panel.is_rectangle:
            wall, held = (
                panel,
                [each for each in panels if each not in (floor, panel) and _hinge(panel, each)],
            )
        else:
            tabs.append(_in_space(panel, matrix))
            wall, *held = _glued(*apart.pop(panel.number), hinge, _outward(hinge, panel))
            joins += 1
        walls.append(_in_space(wall, matrix))
        tabs += [_in_space(tab, matrix @ _creased(_hinge(wall, tab), tab)) for tab in held]
    return Half(_in_space(floor, np.eye(4)), walls, tabs, joins)


def assert_closed(half):
    """Each of the five sides is whole, and each tab lies flat against a wall, clear of the other tabs."""
    low = np.vstack([each.corners for each in (half.floor, *half.walls)]).min(axis=0)
    high = low + half.size
    sides = [(2, high[2]), (0, low[0]), (0, high[0]), (1, low[1]), (1, high[1])]
    glued = 0
    for axis, level in sides:

        def lying(panels, axis=axis, level=level):
            flat = [each for each in panels if np.allclose(each.corners[:, axis], level, atol=2 * CLOSE)]
            return [Polygon(np.delete(each.corners, axis, 1)) for each in flat]

        side = Polygon.from_bounds(*np.delete(low, axis), *np.delete(high, axis))
        (cover,) = lying([half.floor, *half.walls])
        assert cover.buffer(3 * CLOSE, join_style="mitre").contains(side)
        tabs = lying(half.tabs)
        assert all(cover.buffer(3 * CLOSE).contains(tab) and tab.area > 80 for tab in tabs)
        assert sum(tab.area for tab in tabs) - unary_union(tabs).area < 2
        glued += len(tabs)
    assert glued == len(half.tabs) == 4 + half.joins
    for x, y in ((x, y) for x in (low[0], high[0]) for y in (low[1], high[1])):
        on_edge = [np.abs(tab.corners[:, :2] - (x, y)).max(axis=1) < 3 * CLOSE for tab in half.tabs]
        spans = [
            np.ptp(tab.corners[near, 2]) for tab, near in zip(half.tabs, on_edge, strict=True) if near.any()
        ]
        assert max(spans) > half.size[2] - 0.5, "no tab holds this corner"
