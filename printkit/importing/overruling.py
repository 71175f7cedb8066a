"""The grid of a page, when the user has given a card's size, the columns and rows, or both."""

from collections.abc import Iterator, Sequence

from printkit.geometry import Box, Interval, Point
from printkit.importing import grids
from printkit.importing.grids import CardGrid
from printkit.importing.sizes import scaled_to
from printkit.importing.survey import Survey

_LEAST_MARGIN = 3.0


def given_grid(
    survey: Survey, found: CardGrid | None, size: Point | None, shape: tuple[int, int] | None
) -> CardGrid | None:
    page = (survey.page.width, survey.page.height)
    if found and (not shape or _is_part(found, shape, page)) and (kept := _resized(found, size)):
        return kept
    is_ruled = found and found.evidence in (grids.MARKS, grids.OUTLINES, grids.PAGE)
    block = found.extent if found and is_ruled else survey.block()
    if block and shape:
        even = (block[2] / shape[0], block[3] / shape[1])
        size = even if not size or scaled_to(even, size) else size
    if not size:
        return None
    _, columns, rows = min(_spread(block, page, (size, size[::-1]), shape))
    grid = CardGrid(grids.cells_of(columns, rows), grids.GIVEN)
    gaps = [
        step - side for step, side, count in zip(grid.pitch, grid.size, grid.shape, strict=True) if count > 1
    ]
    fits = block and grids.same_size(grid.extent, block) and max(gaps, default=0) - min(gaps, default=0) < 1
    return grid if fits else grid._replace(evidence=grids.GUESSED)


def _is_part(found: CardGrid, shape: tuple[int, int], page: Point) -> bool:
    """A last page has fewer cards than the grid has places."""
    return found.shape == shape or all(
        ours <= count and count * side < room
        for ours, count, side, room in zip(found.shape, shape, found.size, page, strict=True)
    )


def _resized(found: CardGrid, size: Point | None) -> CardGrid | None:
    """Cells that are that card at another scale, or with a bleed, or less a white border."""
    if not size:
        return found
    for width, height in (size, size[::-1]):
        across, down = found.size[0] - width, found.size[1] - height
        has_room = all(
            count == 1 or step > side - 1
            for count, step, side in zip(found.shape, found.pitch, (width, height), strict=True)
        )
        leeway = 0.4 if scaled_to(found.size, size) else 2
        if has_room and max(abs(across), abs(down)) < 13 and abs(across - down) < leeway:
            middles = ((x + wide / 2, y + high / 2) for x, y, wide, high in found.cells)
            return found._replace(cells=[(x - width / 2, y - height / 2, width, height) for x, y in middles])
    return found if found.cells[1:] and scaled_to(found.size, size) else None


def _spread(
    block: Box | None, page: Point, sizes: Sequence[Point], shape: tuple[int, int] | None
) -> Iterator[tuple[float, list[Interval], list[Interval]]]:
    """For each way that a card may lie: how ill it fits, and its columns and rows.

    They fill the block, or without one they touch in the middle of the page.
    """
    for size in sizes:
        misfit, axes = 0.0, []
        for axis, side in enumerate(size):
            start, room = (block[axis], block[axis + 2]) if block else (0, page[axis])
            slack = 0.15 * side if block else -2 * _LEAST_MARGIN
            count = shape[axis] if shape else max(int((room + slack) / side), 1)
            spare = room - count * side
            gap = spare / (count - 1) if block and spare > 1 and count > 1 else 0
            first = start + (spare - gap * (count - 1)) / 2
            axes.append(
                [(first + at * (side + gap), first + at * (side + gap) + side) for at in range(count)]
            )
            misfit += abs(spare)
        yield misfit, axes[0], axes[1]
