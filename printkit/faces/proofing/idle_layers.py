"""Layers that leave no mark on any piece."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from printkit.core.errors import Finding, Place, nearest, shorten
from printkit.design.model import Design
from printkit.faces.proofing.areas import Area, common, widened
from printkit.faces.proofing.coats import Coat, Neighbours, TextCoat
from printkit.faces.proofing.findings import table_at

# A mark no further out than this may be meant for the bleed.
_BLEED = 2.0
# A layer that reads one of these may be meant for another build, and one with a negation for other items.
_OTHER_CASES = re.compile(r"\b(ink|lang|rtl|players|rules)\b")
_FALLBACK = re.compile(r"\bnot\b|!=")
_CAUSES = {
    "outside": "this layer lies outside the piece. Positions are millimetres from its top left: check them.",
    "covered": "later layers cover all of this one. Layers go bottom first: move it later, or remove it.",
    "blank": "this layer draws nothing on any piece. Check its cells, colours and size, or remove it.",
}


class LayerUse:
    """What has become of each layer so far, by its place."""

    def __init__(self) -> None:
        self.shown: set[Place] = set()
        self.unseen: dict[Place, str] = {}

    def drew(self, where: Place) -> None:
        if where not in self.shown:
            self.unseen.setdefault(where, "blank")

    def look(self, coats: Sequence[Coat], neighbours: Neighbours, cut: Area) -> None:
        for at, coat in enumerate(coats):
            if waiting := self.unseen.keys() & coat.setting.layers:
                fate = _fate(coat, at, neighbours, cut)
                for where in waiting:
                    if fate:
                        self.unseen[where] = fate
                    else:
                        self.shown.add(where)
                        del self.unseen[where]


def idle_layers(design: Design, uses: Sequence[LayerUse]) -> Iterator[Finding]:
    """`uses` are those of each language."""
    shown = {where for use in uses for where in use.shown}
    unseen = {where: fate for use in uses for where, fate in use.unseen.items() if where not in shown}
    # A component that extends another need not use all that it takes from it.
    in_use = [table_at(design, where) for where in shown] if unseen else []
    for where, fate in unseen.items():
        table = table_at(design, where)
        goes_with_holder = any(
            where != other and where.is_within(other) and unseen[other] != "blank" for other in unseen
        )
        is_empty_holder = fate == "blank" and "when" not in table and ("layers" in table or "use" in table)
        if goes_with_holder or is_empty_holder or table in in_use:
            continue
        if finding := _blank(design, where, table) if fate == "blank" else _unseen(where, fate):
            yield finding


def _unseen(where: Place, fate: str) -> Finding:
    return Finding("warning", where, _CAUSES[fate], "layer-unseen")


def _blank(design: Design, where: Place, table: Mapping[str, Any]) -> Finding | None:
    condition = table.get("when")
    if isinstance(condition, str) and _FALLBACK.search(condition):
        return None
    slip = _misspelt(design, where, condition) if isinstance(condition, str) else ""
    if not slip and (condition is False or any(map(_OTHER_CASES.search, _logic(table)))):
        return None
    if not isinstance(condition, str):
        return _unseen(where, "blank")
    remedy = slip or "Change the condition, or remove the layer."
    message = (
        f'"{shorten(condition)}" holds for no item that this layer could show, so it never prints. {remedy}'
    )
    return Finding("warning", where.at("when"), message, "never-true")


def _logic(value: Any, key: str = "") -> Iterable[str]:
    if isinstance(value, dict):
        return (text for name, inner in value.items() for text in _logic(inner, name))
    if isinstance(value, list):
        return (text for inner in value for text in _logic(inner))
    if not isinstance(value, str):
        return ()
    return [value] if key in ("when", "each") else re.findall(r"\{[{%].*?[%}]\}", value)


def _fate(coat: Coat, at: int, neighbours: Neighbours, cut: Area) -> str:
    """Why a coat surely cannot be seen, or nothing. Hidden text has a finding of its own."""
    if isinstance(coat, TextCoat):
        return ""
    if coat.bounds[0] > coat.bounds[2] or cut.side_of(widened(coat.bounds, _BLEED)) == "outside":
        return "outside"
    box = common(coat.bounds, widened(cut.bounds, _BLEED))
    # A ground under a picture is a harmless habit.
    is_ground = at == 0 and box == widened(cut.bounds, _BLEED)
    _, above = neighbours.below_and_above(at)
    later = (each for each in above if common(each.bounds, box) == box)
    if not is_ground and any(
        (found := each.tones_in(widened(box, -0.01))) and found.cover >= 1 for each in later
    ):
        return "covered"
    return ""


def _misspelt(design: Design, where: Place, condition: str) -> str:
    """A quoted word that no cell holds, though one nearly does."""
    components = [each for each in design.components.values() if each.name == where.component]
    fields = set(re.findall(r"\w+", condition))
    cells = {
        str(cell)
        for component in components or design.components.values()
        for item in component.items
        for name, cell in item.fields.items()
        if name in fields
    }
    by_case = {cell.casefold(): cell for cell in sorted(cells)}
    for _, word in re.findall(r"""(['"])(.+?)\1""", condition):
        near = nearest(word.casefold(), by_case)
        if near and word not in cells:
            return f'No cell says "{word}", but "{by_case[near]}" is there: spelling and case must match.'
    return ""
