"""A picture for a box without cover art: the game's own pieces, fanned out."""

import colorsys
import math

from printkit import geometry
from printkit.design.components import Component
from printkit.design.tableau import Placed, Tableau
from printkit.drawing.edition import Edition
from printkit.drawing.tableau import draw_tableau, sample_tableau
from printkit.geometry import Box
from printkit.scene import Group, Node, Shape
from printkit.values.colors import Color

_FANNED = 5
_FAN_STEP = 13.0
_RAYS = 18
_LARGEST = 1.6


def showcase(edition: Edition, box: Box) -> Node:
    """The component with the most kinds of piece, over a row of the smaller ones."""
    components = [each for each in edition.design.components.values() if each.pieces]
    main = max(components, key=lambda each: len(each.items))
    width, height = main.shape.width, main.shape.height
    fan = sample_tableau(edition.design, main.name, _FANNED).pieces
    # Cards overlap as in a hand; other shapes would hide each other's middle.
    pitch = width * (0.5 if main.shape.outline.fills_box(1) and width > 40 else 0.86)
    radius = pitch / math.sin(math.radians(_FAN_STEP))
    placed = []
    for step, piece in sorted(enumerate(fan), key=lambda entry: -abs(entry[0] - (len(fan) - 1) / 2)):
        turn = (step - (len(fan) - 1) / 2) * _FAN_STEP * (-1 if edition.language.rtl else 1)
        x, y = geometry.moved([(0, 0)], geometry.rotation(turn, 0, radius))[0]
        placed.append(Placed(main.name, piece.item, x, y, turn, face=piece.face))
    small = [each for each in components if each is not main and each.shape.width <= max(width, height)]
    figure = draw_tableau(edition, Tableau((*placed, *_row(edition, small[:2], 0.56 * height))))
    x, y, across, down = box
    scale = min(across / figure.width, down / figure.height, _LARGEST)
    left, top = x + (across - figure.width * scale) / 2, y + (down - figure.height * scale) / 2
    return Group((figure.node,), (scale, 0, 0, scale, left, top))


def _row(edition: Edition, components: list[Component], top: float) -> list[Placed]:
    pieces = [
        (piece, each.shape)
        for each in components
        for piece in (sample_tableau(edition.design, each.name).pieces * 3)[: min(3, each.pieces)]
    ]
    x = -sum(1.2 * shape.width for _, shape in pieces) / 2
    row = []
    for step, (piece, shape) in enumerate(pieces):
        centre = (x + 0.6 * shape.width, top + shape.height / 2)
        row.append(Placed(piece.component, piece.item, *centre, 8 if step % 2 else -8, face=piece.face))
        x += 1.2 * shape.width
    return row


def sunburst(box: Box, color: Color) -> Node:
    """Rays in two pale tones of a colour, from the middle of the box's lower edge."""
    hue, _, strength = colorsys.rgb_to_hls(*(channel / 255 for channel in color))
    ground, ray = (
        Color(
            *(round(255 * channel) for channel in colorsys.hls_to_rgb(hue, light, min(1.4 * strength, 0.8)))
        )
        for light in (0.76, 0.83)
    )
    x, y, width, height = box
    hub, reach = (x + width / 2, y + height), width + height
    turns = [math.pi * (step + 0.5) / _RAYS for step in range(-1, _RAYS + 1)]
    tips = [(hub[0] + reach * math.cos(turn), hub[1] - reach * math.sin(turn)) for turn in turns]
    rays = geometry.polygon_path(*([hub, *pair] for pair in zip(tips[::2], tips[1::2], strict=True)))
    frame = geometry.rect_path(box)
    return Group((Shape(frame, ground), Shape(rays, ray)), clip=frame)
