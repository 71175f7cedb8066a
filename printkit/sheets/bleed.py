"""How far each piece's art reaches: its bleed, stopped halfway to a neighbour."""

from collections.abc import Sequence

from printkit.geometry import Path, Point
from printkit.shapes.outline import Outline


def bleed_clips(outline: Outline, corners: Sequence[Point], bleed: float) -> list[Path]:
    """A clip for the piece at each corner, in the piece's own coordinates."""
    if not bleed:
        return [outline.path] * len(corners)
    reach = 2 * bleed * outline.mitre + 1e-3
    across, down = outline.width + reach, outline.height + reach
    buckets: dict[tuple[int, int], list[Point]] = {}
    for x, y in corners:
        buckets.setdefault((int(x // across), int(y // down)), []).append((x, y))
    clips: dict[tuple[Point, ...], Path] = {}
    found = []
    for x, y in corners:
        column, row = int(x // across), int(y // down)
        near = (
            other for i in (-1, 0, 1) for j in (-1, 0, 1) for other in buckets.get((column + i, row + j), ())
        )
        steps = ((round(other_x - x, 6), round(other_y - y, 6)) for other_x, other_y in near)
        neighbours = tuple(
            sorted(step for step in steps if any(step) and abs(step[0]) < across and abs(step[1]) < down)
        )
        if neighbours not in clips:
            clips[neighbours] = outline.bleed_clip(neighbours, bleed)
        found.append(clips[neighbours])
    return found
