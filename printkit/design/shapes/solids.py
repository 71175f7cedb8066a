"""The solids of dice other than cubes: their faces in a shop's order, and how they unfold."""

import cmath
import math
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from printkit.graphics import geometry
from printkit.graphics.geometry import Matrix, Point

Vector = tuple[float, ...]

_GOLD = (1 + math.sqrt(5)) / 2
_SIGNS = (1, -1)
_CUBE = list(product(_SIGNS, repeat=3))
# How far the ten corners round a d10's waist lie above and below it, for its kites to be flat.
_WAIST = math.tan(math.pi / 10) ** 2


def _cycled(a: float, b: float) -> list[Vector]:
    pairs = {(a * first, b * second) for first, second in product(_SIGNS, _SIGNS)}
    corners: list[Vector] = []
    for y, z in pairs:
        corners += [(0, y, z), (y, z, 0), (z, 0, y)]
    return sorted(corners)


# By the number of faces: the corners, and the axis round which the net is wrapped.
_SOLIDS: dict[int, tuple[list[Vector], Vector]] = {
    4: ([corner for corner in _CUBE if math.prod(corner) > 0], (1, 1, 1)),
    8: (_cycled(0, 1), (1, 1, 1)),
    10: (
        [(0, 0, 1), (0, 0, -1)]
        + [(math.cos(k * math.pi / 5), math.sin(k * math.pi / 5), _WAIST * (-1) ** k) for k in range(10)],
        (0, 0, 1),
    ),
    12: ([*_CUBE, *_cycled(1 / _GOLD, _GOLD)], (0, _GOLD, 1)),
    20: (_cycled(1, _GOLD), (0, 1, _GOLD)),
}
FACE_COUNTS = tuple(_SOLIDS)


class Solid(NamedTuple):
    """About the origin, with a longest edge of 1.

    Each face lists its corners from the top, clockwise as seen from outside. `flat` is any face on the
    page, touching both axes; `centre` is where the largest circle within it, of `radius`, has its middle.
    """

    corners: list[Vector]
    faces: list[list[int]]
    flat: list[Point]
    centre: Point
    radius: float

    def normal(self, face: int) -> Vector:
        first, second, third, *_ = (self.corners[corner] for corner in self.faces[face])
        return _normal(first, third, second)


@cache
def solid_of(count: int) -> Solid:
    """The solid with this many faces."""
    corners, axis = _SOLIDS[count]
    faces = _in_shop_order(_hull(corners), axis)
    edge = math.dist(*(corners[corner] for corner in faces[0][1][:2]))
    corners = [tuple(value / edge for value in corner) for corner in corners]
    normal, loop = faces[0]
    # A face touches the sphere within the solid at the middle of its own circle.
    touch = tuple(value * _dot(normal, corners[loop[0]]) for value in normal)
    up = _unit(_minus(corners[loop[0]], touch))
    right = _cross(up, normal)
    flat = [(_dot(corners[corner], right), -_dot(corners[corner], up)) for corner in loop]
    left, top, _, _ = geometry.bounds(flat)
    (x0, y0), (x1, y1) = flat[:2]
    flat = [(x - left, y - top) for x, y in flat]
    return Solid(corners, [loop for _, loop in faces], flat, (-left, -top), abs(x0 * y1 - x1 * y0))


def _hull(corners: list[Vector]) -> list[tuple[Vector, list[int]]]:
    """Each face's normal and corners, from the one furthest from the face's middle."""
    faces = {}
    for three in combinations(corners, 3):
        for normal in (_normal(*three), _normal(*three[::-1])):
            heights = [_dot(normal, _minus(corner, three[0])) for corner in corners]
            if max(heights) < 1e-9:
                faces[tuple(at for at, height in enumerate(heights) if height > -1e-9)] = normal
    found = []
    for members, normal in faces.items():
        remoteness = {}
        for member in members:
            distances = [math.dist(corners[member], corners[other]) for other in members]
            remoteness[member] = round(sum(distances), 6)
        top = max(members, key=remoteness.__getitem__)
        turns = {at: -_turn(normal, corners[top], corners[at]) % math.tau for at in members if at != top}
        found.append((normal, [top, *sorted(turns, key=turns.__getitem__)]))
    return found


def _in_shop_order(faces: list[tuple[Vector, list[int]]], axis: Vector) -> list[tuple[Vector, list[int]]]:
    """The first and last lie opposite, and so on inwards. Odd ones fill a half, low and high in turn."""
    if len(faces) == 4:
        return faces
    upper = [face for face in faces if _dot(face[0], axis) > 0]
    upper.sort(key=lambda face: round(_turn(_unit(axis), (1, 0.3, 0), face[0]), 6))
    ordered = {}
    for step, face in enumerate(upper):
        place = len(faces) - 1 - step if step % 2 else step
        ordered[place] = face
        ordered[len(faces) - 1 - place] = min(faces, key=lambda other: _dot(other[0], face[0]))
    return [ordered[place] for place in sorted(ordered)]


def unfolded(count: int) -> tuple[list[Matrix], list[tuple[int, int]], list[tuple[int, int]]]:
    """What takes `flat` to each face's place in a net; then its folds and its seams, as (face, edge).

    The faces round the waist stay joined in a band, from which the others hang.
    """
    solid, axis = solid_of(count), _SOLIDS[count][1]
    flat, sides = [complex(*point) for point in solid.flat], len(solid.flat)
    # The face and the edge that run from one corner to another.
    owners = {}
    for face, loop in enumerate(solid.faces):
        for edge in range(sides):
            owners[loop[edge], loop[(edge + 1) % sides]] = (face, edge)

    def distance_from_waist(ends: tuple[int, int]) -> float:
        return round(abs(_dot(solid.corners[ends[0]], axis) + _dot(solid.corners[ends[1]], axis)), 6)

    waiting = sorted(owners, key=distance_from_waist)
    # A face's place takes a point z of `flat` to turn · z + shift.
    places, folds = {owners[waiting[0]][0]: (1 + 0j, 0j)}, []
    while len(places) < count:
        ends = next(
            ends for ends in waiting if owners[ends][0] in places and owners[ends[::-1]][0] not in places
        )
        (face, edge), (other, mate) = owners[ends], owners[ends[::-1]]
        start, end = (places[face][0] * flat[at % sides] + places[face][1] for at in (edge, edge + 1))
        turn = (start - end) / (flat[(mate + 1) % sides] - flat[mate])
        places[other] = turn, end - turn * flat[mate]
        folds.append((face, edge))
        waiting = [each for each in waiting if each not in (ends, ends[::-1])]
    seams = [owners[ends] for ends in waiting if ends[0] < ends[1]]
    return _laid_flat([places[face] for face in range(count)], flat), folds, seams


def _laid_flat(places: list[tuple[complex, complex]], flat: list[complex]) -> list[Matrix]:
    """Turned so that the net is as low as can be."""
    points = [turn * point + shift for turn, shift in places for point in flat]

    def height(way: complex) -> float:
        levels = [(way * point).imag for point in points]
        return round(max(levels) - min(levels), 6)

    way = min((cmath.rect(1, math.radians(degrees)) for degrees in range(180)), key=height)
    turned = ((way * turn, way * shift) for turn, shift in places)
    return [(turn.real, turn.imag, -turn.imag, turn.real, shift.real, shift.imag) for turn, shift in turned]


def _dot(a: Vector, b: Vector) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def _minus(a: Vector, b: Vector) -> Vector:
    return tuple(x - y for x, y in zip(a, b, strict=True))


def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _unit(a: Vector) -> Vector:
    return tuple(value / math.hypot(*a) for value in a)


def _normal(a: Vector, b: Vector, c: Vector) -> Vector:
    """Towards whoever sees the three run anticlockwise."""
    return _unit(_cross(_minus(b, a), _minus(c, a)))


def _turn(axis: Vector, start: Vector, end: Vector) -> float:
    """Anticlockwise about an axis of length 1."""
    first, second = _cross(axis, start), _cross(axis, end)
    return math.atan2(_dot(_cross(first, second), axis), _dot(first, second))
