"""`tts/`: the whole game as a saved object for Tabletop Simulator, with its images."""

import itertools
import math
from collections.abc import Iterable, Sequence

from printkit.building.outputs import tabletop_objects
from printkit.building.outputs.box import component_title
from printkit.building.outputs.distinct_faces import (
    DistinctFaces,
    FileNames,
    Variant,
    distinct_faces,
    face_page,
)
from printkit.building.outputs.tabletop_objects import State, solid_obj
from printkit.building.plan import BuildPlan
from printkit.building.stacks import is_deck
from printkit.core.colors import Color
from printkit.core.output_folder import OutputFolder
from printkit.design.shapes.base import PieceShape
from printkit.faces.drawing import Face
from printkit.graphics import geometry
from printkit.graphics.formats import png
from printkit.graphics.formats.png import Size, mosaic
from printkit.graphics.scene import Page, Shape

# Pages here are measured in pixels, so that cells are whole numbers of them.
_ONE_TO_ONE = 25.4
_LEAST_PIXELS = 256
_MOST_BAGS = 12
# The game traces a token's outline best with a clear border round it.
_TOKEN_BORDER = 4
_PLAIN_BACK = Color(70, 80, 100)


def write_tabletop(build: BuildPlan, folder: OutputFolder) -> None:
    """A later language whose pieces differ gets a saved object of its own."""
    table = _Layout(build, folder)
    first = build.piece_languages[0]
    made: dict[str, dict[str, list[tuple[State, float]]]] = {}
    for lot in distinct_faces(build):
        made.setdefault(lot.lang, {})[lot.component.name] = table.lay(lot)
        build.advance(sum(kind.copies for kind in lot.kinds))
    for lang, own in made.items():
        things = [thing for row in (made.get(first, {}) | own).values() for thing in row]
        name = table.names.new(build.design.name + ("" if lang == first else f"-{lang}"), ".json")
        folder.write(name, tabletop_objects.saved_object(build.design.title(lang), things))


class _Layout:
    def __init__(self, build: BuildPlan, folder: OutputFolder) -> None:
        self.names = FileNames("tts")
        self._build = build
        self._folder = folder
        self._written: set[str] = set()
        self._sheet_keys = itertools.count(1)

    def lay(self, lot: DistinctFaces) -> list[tuple[State, float]]:
        """A deck or some bags, each with the width that it takes on the table."""
        component, shape = lot.component, lot.component.shape
        title = component_title(self._build.design, component, lot.lang)
        if shape.tabletop in tabletop_objects.CARD_TYPES and is_deck(component):
            return [(tabletop_objects.deck(title, self._cards(lot), shape), shape.width)]
        states = self._dice(lot) if shape.faces else self._tiles(lot)
        heaps = [[state] * kind.copies for kind, state in zip(lot.kinds, states, strict=True)]
        if 1 < len(heaps) <= _MOST_BAGS and all(len(heap) > 1 for heap in heaps):
            return [
                (tabletop_objects.bag(f"{title} {_nickname(lot, kind)}", heap), 0)
                for kind, heap in zip(lot.kinds, heaps, strict=True)
            ]
        pieces = [state for heap in heaps for state in heap]
        return [(pieces[0], shape.width) if len(pieces) == 1 else (tabletop_objects.bag(title, pieces), 0)]

    def _cards(self, lot: DistinctFaces) -> list[tabletop_objects.DeckCard]:
        shape, room = lot.component.shape, tabletop_objects.SHEET_COLUMNS * tabletop_objects.SHEET_ROWS
        size = (shape.width, shape.height)
        distinct = list({kind.looks: kind for kind in lot.kinds}.values())
        own_backs = len(lot.sides) > 1 and not lot.one_back
        if not own_backs:
            plain = (Shape(geometry.rect_path((-1, -1, size[0] + 2, size[1] + 2)), _PLAIN_BACK),)
            face = lot.draw(distinct[0], 1) if lot.one_back else plain
            back = self._write_grid([_cell(face, size, self._pixels(size))], [(0, 0)], (1, 1))
        # Sheets that are equally full keep every card equally sharp.
        sheets = -(-len(distinct) // room)
        each = -(-len(distinct) // sheets)
        columns, rows = grid = _grid(each, size)
        pixels = self._pixels(size, grid)
        slots: dict[tuple[str, ...], tuple[tabletop_objects.DeckSheet, int]] = {}
        for start in range(0, len(distinct), each):
            kinds = distinct[start : start + each]
            cells = [(slot % columns, slot // columns) for slot in range(len(kinds))]
            urls = [
                self._write_grid((_cell(lot.draw(kind, side), size, pixels) for kind in kinds), cells, grid)
                for side in range(1 + own_backs)
            ]
            sheet = tabletop_objects.DeckSheet(
                next(self._sheet_keys), urls[0], urls[1] if own_backs else back, columns, rows, own_backs
            )
            slots |= {kind.looks: (sheet, slot) for slot, kind in enumerate(kinds)}
        return [
            tabletop_objects.DeckCard(_nickname(lot, kind), *slots[kind.looks])
            for kind in lot.kinds
            for _ in range(kind.copies)
        ]

    def _tiles(self, lot: DistinctFaces) -> list[State]:
        shape, distinct = lot.component.shape, lot.distinct()
        is_token = shape.tabletop == "token"
        pages = (self._tile_page(lot, kind, side) for kind, side in distinct.values())
        files = png.files(pages, _ONE_TO_ONE, transparent=is_token, stated_dpi=72)
        urls = {look: self._write(data) for look, data in zip(distinct, files, strict=True)}
        if shape.tabletop == "figurine":
            return [
                tabletop_objects.figurine(_nickname(lot, kind), [urls[at] for at in kind.looks], shape)
                for kind in lot.kinds
            ]
        make, thickness = (
            tabletop_objects.token if is_token else tabletop_objects.tile,
            self._build.settings.thickness(lot.component),
        )
        return [
            make(_nickname(lot, kind), [urls[look] for look in kind.looks], shape, thickness)
            for kind in lot.kinds
        ]

    def _tile_page(self, lot: DistinctFaces, kind: Variant, side: int) -> Page:
        shape, face = lot.component.shape, lot.draw(kind, side)
        size = tabletop_objects.tile_size(shape)
        width, height = self._pixels(size)
        if shape.tabletop != "token":
            return _cell(face, size, (width, height), (size[1] - shape.height) / 2)
        scale = min((width - 2 * _TOKEN_BORDER) / size[0], (height - 2 * _TOKEN_BORDER) / size[1])
        place = (scale, 0, 0, scale, (width - scale * size[0]) / 2, (height - scale * size[1]) / 2)
        return face_page(face, width, height, place, lot.sides[side].outline.path)

    def _dice(self, lot: DistinctFaces) -> list[State]:
        """A cube goes on the game's own template. Any other die is a model, with its faces in a grid."""
        shape, solid, sides = lot.component.shape, lot.component.shape.solid, range(len(lot.sides))
        columns = math.ceil(math.sqrt(len(sides)))
        cells = [(side % columns, side // columns) for side in sides] if solid else tabletop_objects.DIE_CELLS
        grid = (columns, cells[-1][1] + 1)
        pixels = self._pixels((shape.width, shape.height), grid)
        places = [
            _in_die_cell(shape, pixels, not solid and side in tabletop_objects.DIE_UPSIDE_DOWN)
            for side in sides
        ]
        urls: dict[tuple[str, ...], str] = {}
        for kind in lot.kinds:
            if kind.looks not in urls:
                pages = [face_page(lot.draw(kind, side), *pixels, places[side]) for side in sides]
                urls[kind.looks] = self._write_grid(pages, cells, grid)
        if not solid:
            return [tabletop_objects.die(_nickname(lot, kind), urls[kind.looks], shape) for kind in lot.kinds]
        corners = [(x / pixels[0], y / pixels[1]) for x, y in geometry.moved(shape.corners, places[0])]
        pictured = [[((left + x) / grid[0], (top + y) / grid[1]) for x, y in corners] for left, top in cells]
        model = self._write(solid_obj(solid, pictured).encode(), ".obj")
        return [
            tabletop_objects.model_die(_nickname(lot, kind), urls[kind.looks], model, shape, solid)
            for kind in lot.kinds
        ]

    def _pixels(self, size: tuple[float, float], grid: Size = (1, 1)) -> Size:
        """Of one cell: the build's resolution, as far as the game's largest image allows."""
        wanted = max(self._build.settings.dpi / 25.4, _LEAST_PIXELS / max(size))
        scale = min(
            wanted,
            *(tabletop_objects.MOST_PIXELS // count / side for count, side in zip(grid, size, strict=True)),
        )
        return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)

    def _write_grid(self, pages: Iterable[Page], cells: Sequence[Size], grid: Size) -> str:
        return self._write(mosaic(pages, _ONE_TO_ONE, cells, grid))

    def _write(self, data: bytes, suffix: str = ".png") -> str:
        url, name = tabletop_objects.cached_file(data, suffix)
        if url not in self._written:
            self._written.add(url)
            self._folder.write(f"tts/{name}", data)
        return url


def _nickname(lot: DistinctFaces, kind: Variant) -> str:
    """What the game shows when a player points at the piece."""
    name = kind.item.name_in(lot.lang)
    return lot.language.show(kind.item.id if name == "" else name)


def _cell(face: Face, size: tuple[float, float], pixels: Size, lower: float = 0) -> Page:
    across, down = pixels[0] / size[0], pixels[1] / size[1]
    return face_page(face, *pixels, (across, 0, 0, down, 0, lower * down))


def _in_die_cell(shape: PieceShape, pixels: Size, upside_down: bool) -> geometry.Matrix:
    """The gutter round a face holds its bleed."""
    width, height = pixels
    share = 1 - 2 * tabletop_objects.DIE_GUTTER
    return geometry.chain(
        geometry.scaling(share * width / shape.width, share * height / shape.height),
        geometry.translation(tabletop_objects.DIE_GUTTER * width, tabletop_objects.DIE_GUTTER * height),
        geometry.rotation(180 * upside_down, width / 2, height / 2),
    )


def _grid(count: int, size: tuple[float, float]) -> Size:
    """The columns and rows that give each card the most pixels. The game takes no fewer than two of each."""
    grids = itertools.product(
        range(2, tabletop_objects.SHEET_COLUMNS + 1), range(2, tabletop_objects.SHEET_ROWS + 1)
    )
    return min(
        ((columns, rows) for columns, rows in grids if columns * rows >= count),
        key=lambda grid: (max(grid[0] * size[0], grid[1] * size[1]), grid[0] * grid[1]),
    )
