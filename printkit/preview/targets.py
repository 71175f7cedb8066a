"""Which pieces a finding is about, so that the page can mark them and lead to them."""

from typing import TypedDict

from printkit.core.errors import Finding, Place, PrintkitError
from printkit.faces.drawing import RenderContext
from printkit.preview.galleries import shown_pieces


class Target(TypedDict):
    """A component's name, a piece's id, and its place in that component's gallery."""

    name: str
    id: str
    place: int


class Targets:
    """The pieces of a design, by the row or key that each comes from."""

    def __init__(self, context: RenderContext) -> None:
        self._by_row: dict[str, list[Target]] = {}
        for name in context.design.components:
            for index, (item, copy) in enumerate(shown_pieces(context.faces(name))):
                if copy > 1:
                    continue
                # A finding may leave the design's own file out of a piece's place.
                for row in {str(item.place), item.place.words(context.design.file)}:
                    self._by_row.setdefault(row, []).append({"name": name, "id": item.id, "place": index})

    def of(self, finding: Finding) -> list[Target]:
        """The pieces that the finding lists, or else those of the row or the component where it is."""
        place = finding.place
        rows = set(finding.pieces)
        if not rows:
            own = place.piece or place
            rows.add(str(Place(own.file, own.key, own.number, own.row, own.line)))
            rows.add(str(Place(place.file).at("components", place.component)))
        targets = []
        for row in rows:
            targets += self._by_row.get(row, [])
        targets.sort(key=lambda target: (target["name"], target["place"]))
        # Two components may be made from one table.
        return [target for target in targets if target["name"] == place.component] or targets


def is_faulty(context: RenderContext, name: str, place: int) -> bool:
    """Does drawing just this piece, in the context's language, meet an error?"""
    fresh = RenderContext(context.design, context.lang, context.ink, beside=context)
    try:
        faces = fresh.faces(name)
        for item, copy in shown_pieces(faces)[place : place + 1]:
            faces.draw_all(item, copy)
    except PrintkitError:
        return True
    return any(finding.level == "error" for finding in fresh.findings)
