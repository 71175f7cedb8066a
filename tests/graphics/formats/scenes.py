"""Small scenes and the colours that they must show, for every exporter to draw."""

import io

import PIL.Image

from printkit.core.colors import BLACK, WHITE, Color
from printkit.graphics.geometry import chain, line_path, rect_path, rotation, scaling, translation
from printkit.graphics.scene import Bitmap, Gradient, Group, Image, Page, Shape, Stroke

RED, BLUE = Color(255, 0, 0), Color(0, 0, 255)
PINK, PURPLE = (255, 128, 128), (128, 0, 128)
SIDE = 40
ALL = rect_path((0, 0, SIDE, SIDE))
RING = ALL + rect_path((10, 10, 20, 20))
BLEND = ((0, RED, 1), (1, BLUE, 1))
FADE = ((0, RED, 1), (1, RED, 0))
ACROSS = line_path([(0, 20), (40, 20)])


def bitmap(kind, mode, top, bottom):
    picture = PIL.Image.new(mode, (32, 32), top)
    picture.paste(bottom, (0, 16, 32, 32))
    file = io.BytesIO()
    picture.save(file, kind)
    return Bitmap(kind, file.getvalue(), 32, 32, mode)


def _picture(*args):
    return Image(bitmap(*args), scaling(SIDE))


_SQUARE = Group((Shape(rect_path((0, 0, 10, 10)), RED, Stroke(BLUE, 6)),), shared=True)
_PALE = Group((Shape(rect_path((0, 0, 20, 40)), RED, fill_opacity=0.5),), shared=True)
_STRIPES = ((0, RED, 1), (0.5, RED, 1), (0.5, BLUE, 1), (1, BLUE, 1))

_SCENES = {
    "y runs down": ([Shape(rect_path((0, 0, 20, 10)), RED)], {(5, 5): RED, (5, 35): WHITE, (25, 5): WHITE}),
    "even-odd fill": ([Shape(RING, RED, even_odd=True)], {(5, 5): RED, (20, 20): WHITE}),
    "nonzero fill": ([Shape(RING, BLACK)], {(20, 20): BLACK}),
    "even-odd clip": (
        [Group((Shape(ALL, RED),), clip=RING, clip_even_odd=True)],
        {(5, 5): RED, (20, 20): WHITE},
    ),
    "a clip moves with its group and ends with it": (
        [
            Group((Shape(ALL, RED),), rotation(90, 20, 20), rect_path((0, 0, 10, 10))),
            Shape(rect_path((0, 30, 10, 10)), BLUE),
        ],
        {(35, 5): RED, (5, 5): WHITE, (5, 35): BLUE},
    ),
    "nothing to show": (
        [
            Group((Shape(ALL, RED),), clip=()),
            Group((Shape(ALL, RED),), scaling(0)),
            Shape((), RED),
            Shape(ALL),
        ],
        {(20, 20): WHITE},
    ),
    "dashes and opacity do not leak": (
        [
            Shape(ACROSS, stroke=Stroke(RED, 4, dash=(10, 10), dash_offset=-10, opacity=0.5)),
            Shape(line_path([(0, 30), (40, 30)]), stroke=Stroke(BLUE, 4)),
        ],
        {(5, 20): WHITE, (15, 20): PINK, (5, 30): BLUE, (15, 30): BLUE},
    ),
    "caps and joins": (
        [Shape(line_path([(10, 10), (30, 10), (30, 30)]), stroke=Stroke(RED, 12, "square", "bevel"))],
        {(5, 5): RED, (35, 5): WHITE},
    ),
    "a group fades as a whole": (
        [Group((Shape(ALL, BLUE), Shape(rect_path((0, 0, 20, 40)), RED)), opacity=0.5)],
        {(10, 20): PINK, (30, 20): (128, 128, 255)},
    ),
    "shared group": (
        [Group((_SQUARE,), translation(5, 5)), Group((_SQUARE,), translation(25, 25))],
        {(10, 10): RED, (30, 30): RED, (37.5, 30): BLUE, (30, 10): WHITE},
    ),
    "opacity inside a shared group": ([Group((_PALE,), shared=True)], {(10, 20): PINK, (30, 20): WHITE}),
    "linear gradient": (
        [Shape(ALL, Gradient(BLEND, (10, 0), (30, 0)))],
        {(5, 20): RED, (20, 20): PURPLE, (35, 20): BLUE},
    ),
    "hard stops under a matrix": (
        [Shape(ALL, Gradient(_STRIPES, (0, 0), (1, 0), matrix=chain(scaling(40), rotation(90))))],
        {(20, 18): RED, (20, 22): BLUE},
    ),
    "radial gradient": (
        [Shape(ALL, Gradient(BLEND, (20, 20), (20, 20), 16))],
        {(20, 20): RED, (20, 28): PURPLE, (2, 2): BLUE},
    ),
    "gradient of no length": ([Shape(ALL, Gradient(BLEND, (5, 5), (5, 5)))], {(2, 2): BLUE}),
    "stop opacity": (
        [Group((Shape(ALL, Gradient(FADE, (0, 0), (20, 0))),), translation(10, 0))],
        {(20, 20): PINK, (35, 20): WHITE},
    ),
    "gradient stroke": (
        [Group((Shape(ACROSS, stroke=Stroke(Gradient(BLEND, (0, 0), (20, 0)), 6)),), translation(10, 10))],
        {(20, 30): PURPLE, (35, 30): BLUE, (20, 20): WHITE},
    ),
    "fading stroke": (
        [Shape(ACROSS, stroke=Stroke(Gradient(FADE, (10, 0), (30, 0)), 6))],
        {(5, 20): RED, (20, 20): PINK, (35, 20): WHITE},
    ),
    "JPEG": ([_picture("jpeg", "RGB", RED, BLUE)], {(20, 5): RED, (20, 35): BLUE}),
    "grey JPEG": ([_picture("jpeg", "L", 0, 128)], {(20, 5): BLACK, (20, 35): (128, 128, 128)}),
    "PNG": ([_picture("png", "RGB", RED, BLUE)], {(20, 5): RED, (20, 35): BLUE}),
    "PNG with alpha": (
        [Shape(ALL, BLUE), _picture("png", "RGBA", (*RED, 128), (*RED, 0))],
        {(20, 5): PURPLE, (20, 35): BLUE},
    ),
    "grey PNG with alpha": (
        [Shape(ALL, RED), _picture("png", "LA", (0, 255), (255, 128))],
        {(20, 5): BLACK, (20, 35): PINK},
    ),
}
SCENES = {name: (Page(SIDE, SIDE, tuple(nodes)), colors) for name, (nodes, colors) in _SCENES.items()}
