"""Icons that the cut goes through, because the panel that holds them was put too near the edge."""

from collections.abc import Iterator, Sequence

from printkit.proofing.areas import Area, around, corners, widened
from printkit.proofing.coats import BitmapCoat, Coat
from printkit.proofing.flattening import PictureCoat
from printkit.proofing.legibility import Flaw

_LARGEST_ICON = 20.0
# A pattern that is meant to run off the piece is larger than this share of it.
_LARGEST_PANEL = 0.8


def sliced_icons(coats: Sequence[Coat], cut: Area) -> Iterator[Flaw]:
    panels: dict[str, list[Coat]] = {}
    for coat in coats:
        layers = coat.setting.layers
        if len(layers) > 1 and layers[0] != layers[-1] and isinstance(coat, (BitmapCoat, PictureCoat)):
            panels.setdefault(layers[0], []).append(coat)
    for layer, pictures in panels.items():
        left, top, right, bottom = around(corner for each in pictures for corner in corners(each.bounds))
        shares = (
            (right - left) / (cut.bounds[2] - cut.bounds[0]),
            (bottom - top) / (cut.bounds[3] - cut.bounds[1]),
        )
        if (
            len(pictures) > 1
            and max(shares) < _LARGEST_PANEL
            and any(_is_sliced(each, cut) for each in pictures)
        ):
            message = (
                "the cut takes off part of an icon in this layer. Move the layer further in, or repeat less."
            )
            yield Flaw("icon-at-cut", layer, message)


def _is_sliced(picture: Coat, cut: Area) -> bool:
    left, top, right, bottom = picture.bounds
    small, large = sorted((right - left, bottom - top))
    # An icon seldom fills the corners of its box.
    return (
        0 < small <= large <= _LARGEST_ICON and cut.side_of(widened(picture.bounds, -small / 5)) != "inside"
    )
