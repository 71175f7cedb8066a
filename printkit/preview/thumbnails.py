"""Photographs at a size for the screen. In full, each card would be megabytes to send and decode."""

import io

from msgspec.structs import replace

from printkit.scene import Bitmap, Group, Image, Node, Page

# On the longer side: enough for a card at the page's largest size.
_PIXELS = 1024


class Thumbnails:
    def __init__(self, earlier: "Thumbnails | None" = None) -> None:
        """Takes over the `earlier` ones' bitmaps."""
        self._bitmaps: dict[Bitmap, Bitmap] = earlier._bitmaps if earlier else {}
        self._shared: dict[Node, Node] = {}

    def page(self, page: Page) -> Page:
        return replace(page, nodes=tuple(map(self._node, page.nodes)))

    def _node(self, node: Node) -> Node:
        if isinstance(node, Image) and max(node.bitmap.width, node.bitmap.height) > _PIXELS:
            if node.bitmap not in self._bitmaps:
                self._bitmaps[node.bitmap] = _reduced(node.bitmap)
            return replace(node, bitmap=self._bitmaps[node.bitmap])
        if not isinstance(node, Group):
            return node
        if node in self._shared:
            return self._shared[node]
        children = tuple(map(self._node, node.children))
        group = node if children == node.children else replace(node, children=children)
        if node.shared:
            self._shared[node] = group
        return group


def _reduced(bitmap: Bitmap) -> Bitmap:
    image = bitmap.pixels((_PIXELS, _PIXELS))
    image.thumbnail((_PIXELS, _PIXELS), reducing_gap=1)
    # Only transparency needs PNG, which is several times larger for a photograph.
    if bitmap.mode.endswith("A"):
        return Bitmap.of(image)
    image.save(file := io.BytesIO(), "JPEG", quality=88)
    return Bitmap("jpeg", file.getvalue(), *image.size, bitmap.mode)
