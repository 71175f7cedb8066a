"""Short digests of what faces print, the same in every run, so that a later build can tell what changed."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import ClassVar, Literal
from weakref import WeakKeyDictionary

from printkit.design.shapes.outline import Outline
from printkit.graphics.scene import Bitmap, Group, Image, Node, Packed, Shape, Text
from printkit.graphics.text.lines import Run

_MOST_CACHED = 4096
# The only fields of a node that do not change what it prints.
_UNSEEN = ("shared", "source")


class Fingerprints:
    """Makes fingerprints, and caches those of the nodes that recur from face to face."""

    # A manifest names the method of its digests.
    METHOD: ClassVar[Literal[1, 2]] = 2

    def __init__(self) -> None:
        self._known: dict[Node | Outline, str] = {}
        # These may hold pictures, which must not be kept alive.
        self._holders: WeakKeyDictionary[Node, str] = WeakKeyDictionary()

    def of(self, faces: Iterable[Iterable[Node]], outline: Outline | None = None) -> str:
        """The fingerprint of a piece with these faces and this outline."""
        known = self._known
        if outline and outline not in known:
            known[outline] = _digest(repr(outline.path))
        parts = [known[outline]] if outline else []
        for face in faces:
            parts += [known.get(node) or self._node(node) for node in face]
            parts.append("|")
        return _digest(",".join(parts))

    def _node(self, node: Node) -> str:
        if isinstance(node, Text):
            return ";".join(map(Run.fingerprint, node.runs))
        if isinstance(node, Shape):
            text = _digest(repr(node))
            if len(self._known) < _MOST_CACHED:
                self._known[node] = text
            return text
        if node not in self._holders:
            self._holders[node] = self._holder(node)
        return self._holders[node]

    def _holder(self, node: Group | Image) -> str:
        """From whatever fields it has, so that a new one cannot be forgotten."""
        values = ((name, getattr(node, name)) for name in node.__struct_fields__ if name not in _UNSEEN)
        return _digest(",".join(self._value(name, value) for name, value in values))

    def _value(self, name: str, value: object) -> str:
        if isinstance(value, Bitmap | Packed):
            return value.digest
        return self.of([value]) if name == "children" and isinstance(value, tuple) else repr(value)


class FirstFingerprints(Fingerprints):
    """For manifests that name no method. These miss a clip's fill rule."""

    METHOD = 1

    def _holder(self, node: Group | Image) -> str:
        if isinstance(node, Image):
            return f"{node.bitmap.digest}{node.matrix}"
        return _digest(f"{self.of([node.children])}{node.matrix}{node.clip}{node.opacity}")


METHODS = {kind.METHOD: kind for kind in (FirstFingerprints, Fingerprints)}


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()
