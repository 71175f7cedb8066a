"""Layers that leave no mark on any piece."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from printkit.core.errors import Finding, Place, nearest, shorten
from printkit.design.model import Design
from printkit.faces.proofing.areas import Area
from printkit.faces.proofing.coats import Coat, TextCoat
from printkit.faces.proofing.findings import table_at
from printkit.faces.proofing.neighbours import Neighbours
from printkit.graphics.extents import common, widened

# Why a layer has not been seen.
Cause = Literal["blank", "outside", "covered"]

# A mark no further out than this may be meant for the bleed.
_BLEED = 2.0
# A layer that reads one of these may be meant for another build, and one with a negation for other items.
_OTHER_CASES = re.compile(r"\b(ink|lang|rtl|players|rules)\b")
_FALLBACK = re.compile(r"\bnot\b|!=")
_MESSAGES = {
    "outside": "this layer lies outside the piece. Positions are millimetres from its top left: check them.",
    "covered": "later layers cover all of this one. Layers go bottom first: move it later, or remove it.",
    "blank": "this layer draws nothing on any piece. Check its cells, colours and size, or remove it.",
}


class LayerUse:
    """Which layers have shown on some face, and why each of the others has not."""

    def __init__(self) -> None:
        self.shown: set[Place] = set()
        self.unseen: dict[Place, Cause] = {}

    def add(self, layers: Sequence[Place]) -> None:
        """These were asked to draw. They count as blank until `inspect` finds a coat of theirs."""
        for layer in layers:
            if layer not in self.shown:
                self.unseen.setdefault(layer, "blank")

    def inspect(self, coats: Sequence[Coat], neighbours: Neighbours, cut: Area) -> None:
        """Looks at one face for the layers that have not shown yet."""
        for index, coat in enumerate(coats):
            waiting = self.unseen.keys() & coat.placement.layers
            if not waiting:
                continue
            cause = _why_unseen(coat, index, neighbours, cut)
            for layer in waiting:
                if cause:
                    self.unseen[layer] = cause
                else:
                    self.shown.add(layer)
                    del self.unseen[layer]


def _why_unseen(coat: Coat, index: int, neighbours: Neighbours, cut: Area) -> Cause | None:
    """Why a coat surely cannot be seen, if it cannot. Hidden text has a finding of its own."""
    if isinstance(coat, TextCoat):
        return None
    left, _, right, _ = coat.bounds
    if left > right or cut.side_of(widened(coat.bounds, _BLEED)) == "outside":
        return "outside"
    with_bleed = widened(cut.bounds, _BLEED)
    box = common(coat.bounds, with_bleed)
    # A ground under a picture is a harmless habit.
    if index == 0 and box == with_bleed:
        return None
    _, above = neighbours.below_and_above(index)
    for later in above:
        if common(later.bounds, box) == box:
            tones = later.tones_in(widened(box, -0.01))
            if tones and tones.cover >= 1:
                return "covered"
    return None


def idle_layers(design: Design, uses: Sequence[LayerUse]) -> Iterator[Finding]:
    """A warning for each layer that shows in none of `uses`, which together cover every piece."""
    shown: set[Place] = set()
    for use in uses:
        shown |= use.shown
    unseen: dict[Place, Cause] = {}
    for use in uses:
        for layer, cause in use.unseen.items():
            if layer not in shown and (cause != "blank" or layer not in unseen):
                unseen[layer] = cause
    if not unseen:
        return

    # A component that extends another need not use all that it takes from it.
    tables_in_use = [table_at(design, layer) for layer in shown]
    misplaced = [layer for layer, cause in unseen.items() if cause != "blank"]
    for layer, cause in unseen.items():
        table = table_at(design, layer)
        goes_with_holder = any(layer != holder and layer.is_within(holder) for holder in misplaced)
        if goes_with_holder or table in tables_in_use:
            continue
        if cause == "blank":
            yield from _blank_layer(design, layer, table)
        else:
            yield Finding("warning", layer, _MESSAGES[cause], "layer-unseen")


def _blank_layer(design: Design, layer: Place, table: Mapping[str, Any]) -> Iterator[Finding]:
    """A warning for a layer that drew nothing, unless that may well be meant."""
    if "when" not in table and ("layers" in table or "use" in table):
        # The layers inside it are named instead.
        return
    condition = table.get("when")
    is_for_other_builds = any(_OTHER_CASES.search(source) for source in _expressions(table))
    if not isinstance(condition, str):
        if condition is not False and not is_for_other_builds:
            yield Finding("warning", layer, _MESSAGES["blank"], "layer-unseen")
        return
    if _FALLBACK.search(condition):
        return
    misspelling = _misspelling(design, layer, condition)
    if misspelling or not is_for_other_builds:
        remedy = misspelling or "Change the condition, or remove the layer."
        message = f'"{shorten(condition)}" holds for no item that this layer could show, so it never prints.'
        yield Finding("warning", layer.at("when"), f"{message} {remedy}", "never-true")


def _expressions(value: Any, key: str = "") -> Iterator[str]:
    """The expressions and the templates' tags in a raw value."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _expressions(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from _expressions(inner)
    elif isinstance(value, str) and key in ("when", "each"):
        yield value
    elif isinstance(value, str):
        yield from re.findall(r"\{[{%].*?[%}]\}", value)


def _misspelling(design: Design, layer: Place, condition: str) -> str:
    """A remedy, if the condition quotes a word that no cell holds though one nearly does."""
    components = list(design.components.values())
    if layer.component in design.components:
        components = [design.components[layer.component]]
    names = set(re.findall(r"\w+", condition))
    cells: set[str] = set()
    for component in components:
        for item in component.items:
            cells.update(str(item.fields[name]) for name in names & item.fields.keys())
    by_folded = {cell.casefold(): cell for cell in sorted(cells)}
    for _, word in re.findall(r"""(['"])(.+?)\1""", condition):
        close = nearest(word.casefold(), by_folded)
        if close and word not in cells:
            return f'No cell says "{word}", but "{by_folded[close]}" is there: spelling and case must match.'
    return ""
