"""Short digests of how faces look, the same in every run, so that a later build can tell what changed."""

from collections.abc import Iterable
from hashlib import blake2b

from printkit.scene import Bitmap, Group, Image, Node, Text
from printkit.shapes.outline import Outline

_REMEMBERED = 4096


class Fingerprints:
    def __init__(self) -> None:
        self._known: dict[Node | Bitmap | Outline, str] = {}

    def of(self, faces: Iterable[Iterable[Node]], outline: Outline | None = None) -> str:
        known = self._known
        if outline and outline not in known:
            known[outline] = _digest(repr(outline.path).encode())
        parts = [known[outline]] if outline else []
        for face in faces:
            parts += [known.get(node) or self._describe(node) for node in face]
            parts.append("|")
        return _digest(",".join(parts).encode())

    def _describe(self, node: Node) -> str:
        if isinstance(node, Text):
            return ";".join([run.fingerprint() for run in node.runs])
        if isinstance(node, Group):
            text = _digest(f"{self.of([node.children])}{node.matrix}{node.clip}{node.opacity}".encode())
        elif isinstance(node, Image):
            if node.bitmap not in self._known:
                self._known[node.bitmap] = _digest(node.bitmap.data)
            text = f"{self._known[node.bitmap]}{node.matrix}"
        else:
            text = _digest(repr(node).encode())
        if len(self._known) < _REMEMBERED or (isinstance(node, Group) and node.shared):
            self._known[node] = text
        return text


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=8).hexdigest()
