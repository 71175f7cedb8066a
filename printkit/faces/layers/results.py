"""What working out a layer gives, and the cache that spares doing it again for the next piece."""

from collections import deque
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct

from printkit.core import limits
from printkit.core.errors import Finding, InputError, Place
from printkit.graphics.scene import Node

T = TypeVar("T")
# How many results are kept for each layer.
CACHED_RESULTS = 2048
# In bytes of art. A result above the first is heavy, and all the heavy ones stay within the second.
_HEAVY = 10_000
_MOST_WEIGHT = 20_000_000


class LayerResult(Struct, Generic[T], frozen=True, eq=False):
    """What drawing or measuring a layer gave. It names no piece, so it serves any with the same values."""

    # The nodes, if the layer was drawn; its size, if it was measured.
    value: T
    findings: Sequence[Finding] = ()
    # The layer that drew the nodes. None if they were only gathered from `parts`.
    place: Place | None = None
    # The results of the layers that were drawn inside it, or of its repeats.
    parts: "Sequence[LayerResult[Any]]" = ()
    # It and every layer inside it that was asked to draw, even if that drew nothing.
    layers: tuple[Place, ...] = ()
    # How many layers and repeats that took, and about how many bytes of art the nodes hold.
    count: int = 0
    weight: int = 0


Drawing = LayerResult[list[Node]]


def layers_by_node(drawing: Drawing) -> dict[Node, tuple[Place, ...]]:
    """For each node, the places of the layers that drew it, outermost first."""
    found: dict[Node, tuple[Place, ...]] = {}
    _add_layers(drawing, found, set())
    return found


def _add_layers(drawing: Drawing, found: dict[Node, tuple[Place, ...]], done: set[Drawing]) -> None:
    for part in drawing.parts:
        # The cells of a grid may all share one result.
        if part not in done:
            done.add(part)
            _add_layers(part, found, done)
    if drawing.place:
        for node in drawing.value:
            found[node] = (drawing.place, *found.get(node, ()))


class RenderCache:
    """Stores the results of one component's layers, and lets go of the oldest art when it holds too much."""

    def __init__(self) -> None:
        self._heavy: deque[tuple[dict[Any, LayerResult[Any]], Any]] = deque()
        self._weight = 0

    def keep(self, entries: dict[Any, LayerResult[Any]], key: Any, result: LayerResult[Any]) -> None:
        """Adds a result to one layer's `entries`, if they have room."""
        if len(entries) >= CACHED_RESULTS:
            return
        if result.weight > _HEAVY:
            while self._heavy and self._weight + result.weight > _MOST_WEIGHT:
                its_entries, oldest = self._heavy.popleft()
                self._weight -= its_entries.pop(oldest).weight
            self._heavy.append((entries, key))
            self._weight += result.weight
        entries[key] = result


class LayerCounter:
    """Stops a layer that does too much work on one face, since repeats within repeats multiply."""

    def __init__(self) -> None:
        # The outermost layer that is being drawn.
        self.place = Place("")
        self.count = 0

    def add(self, layers: int = 1) -> None:
        self.count += layers
        if self.count > limits.NESTED_LAYERS:
            raise InputError(
                self.place,
                f"with all its repeats, this is past the limit of {limits.NESTED_LAYERS:,} layers on a face. "
                "Repeat less.",
            )
