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
    writer = _TabletopWriter(build, folder)
    first = build.piece_languages[0]
    made: dict[str, dict[str, list[tuple[State, float]]]] = {}
    for faces in distinct_faces(build):
        made.setdefault(faces.lang, {})[faces.component.name] = writer.objects_for(faces)
        build.advance(sum(variant.copies for variant in faces.variants))
    for lang, own in made.items():
        by_component = made.get(first, {}) | own
        things = list(itertools.chain.from_iterable(by_component.values()))
        name = writer.names.new(build.design.name + ("" if lang == first else f"-{lang}"), ".json")
        folder.write(name, tabletop_objects.saved_object(build.design.title(lang), things))


class _TabletopWriter:
    """Turns components into the game's objects, and writes each of their images once."""

    def __init__(self, build: BuildPlan, folder: OutputFolder) -> None:
        self.names = FileNames("tts")
        self._build = build
        self._folder = folder
        self._written: set[str] = set()
        self._sheet_keys = itertools.count(1)

    def objects_for(self, faces: DistinctFaces) -> list[tuple[State, float]]:
        """A deck or some bags, each with the width that it takes on the table."""
        component, shape = faces.component, faces.component.shape
        title = component_title(self._build.design, component, faces.lang)
        if shape.tabletop in tabletop_objects.CARD_TYPES and is_deck(component):
            return [(tabletop_objects.deck(title, self._cards(faces), shape), shape.width)]
        states = self._dice(faces) if shape.faces else self._tiles(faces)
        heaps = [[state] * variant.copies for variant, state in zip(faces.variants, states, strict=True)]
        if 1 < len(heaps) <= _MOST_BAGS and all(len(heap) > 1 for heap in heaps):
            bags: list[tuple[State, float]] = []
            for variant, heap in zip(faces.variants, heaps, strict=True):
                bags.append((tabletop_objects.bag(f"{title} {_nickname(faces, variant)}", heap), 0))
            return bags
        pieces = list(itertools.chain.from_iterable(heaps))
        if len(pieces) == 1:
            return [(pieces[0], shape.width)]
        return [(tabletop_objects.bag(title, pieces), 0)]

    def _cards(self, faces: DistinctFaces) -> list[tabletop_objects.DeckCard]:
        """Every card of a deck, with its slot on one of the deck's images."""
        size = (faces.component.shape.width, faces.component.shape.height)
        distinct = list({variant.fingerprints: variant for variant in faces.variants}.values())
        own_backs = len(faces.sides) > 1 and not faces.one_back
        back = "" if own_backs else self._common_back(faces, size)
        # Sheets that are equally full keep every card equally sharp.
        room = tabletop_objects.SHEET_COLUMNS * tabletop_objects.SHEET_ROWS
        sheets = math.ceil(len(distinct) / room)
        on_a_sheet = math.ceil(len(distinct) / sheets)
        grid = _grid(on_a_sheet, size)
        slots: dict[tuple[str, ...], tuple[tabletop_objects.DeckSheet, int]] = {}
        for start in range(0, len(distinct), on_a_sheet):
            variants = distinct[start : start + on_a_sheet]
            front = self._deck_image(faces, variants, 0, grid)
            if own_backs:
                back = self._deck_image(faces, variants, 1, grid)
            sheet = tabletop_objects.DeckSheet(next(self._sheet_keys), front, back, *grid, own_backs)
            for slot, variant in enumerate(variants):
                slots[variant.fingerprints] = (sheet, slot)
        cards = []
        for variant in faces.variants:
            card = tabletop_objects.DeckCard(_nickname(faces, variant), *slots[variant.fingerprints])
            cards += [card] * variant.copies
        return cards

    def _common_back(self, faces: DistinctFaces, size: tuple[float, float]) -> str:
        """The address of the deck's one back. The game needs one, so a deck with none gets a plain one."""
        back: Face = (Shape(geometry.rect_path((-1, -1, size[0] + 2, size[1] + 2)), _PLAIN_BACK),)
        if faces.one_back:
            back = faces.draw(faces.variants[0], 1)
        return self._write_grid([_cell(back, size, self._pixels(size))], [(0, 0)], (1, 1))

    def _deck_image(self, faces: DistinctFaces, variants: Sequence[Variant], side: int, grid: Size) -> str:
        size = (faces.component.shape.width, faces.component.shape.height)
        pixels, columns = self._pixels(size, grid), grid[0]
        pages = (_cell(faces.draw(variant, side), size, pixels) for variant in variants)
        cells = [(slot % columns, slot // columns) for slot in range(len(variants))]
        return self._write_grid(pages, cells, grid)

    def _tiles(self, faces: DistinctFaces) -> list[State]:
        """A tile, a token or a figurine for each variant."""
        shape, distinct = faces.component.shape, faces.distinct()
        pages = (self._tile_page(faces, variant, side) for variant, side in distinct.values())
        files = png.files(pages, _ONE_TO_ONE, transparent=shape.tabletop == "token", stated_dpi=72)
        urls = {fingerprint: self._write(data) for fingerprint, data in zip(distinct, files, strict=True)}
        thickness = self._build.settings.thickness(faces.component)
        states = []
        for variant in faces.variants:
            name = _nickname(faces, variant)
            images = [urls[fingerprint] for fingerprint in variant.fingerprints]
            if shape.tabletop == "figurine":
                states.append(tabletop_objects.figurine(name, images, shape))
            elif shape.tabletop == "token":
                states.append(tabletop_objects.token(name, images, shape, thickness))
            else:
                states.append(tabletop_objects.tile(name, images, shape, thickness))
        return states

    def _tile_page(self, faces: DistinctFaces, variant: Variant, side: int) -> Page:
        shape, face = faces.component.shape, faces.draw(variant, side)
        size = tabletop_objects.tile_size(shape)
        width, height = self._pixels(size)
        if shape.tabletop != "token":
            return _cell(face, size, (width, height), (size[1] - shape.height) / 2)
        scale = min((width - 2 * _TOKEN_BORDER) / size[0], (height - 2 * _TOKEN_BORDER) / size[1])
        place = (scale, 0, 0, scale, (width - scale * size[0]) / 2, (height - scale * size[1]) / 2)
        return face_page(face, width, height, place, faces.sides[side].outline.path)

    def _dice(self, faces: DistinctFaces) -> list[State]:
        """A cube goes on the game's own template. Any other die is a model, with its faces in a grid."""
        shape = faces.component.shape
        solid = shape.solid
        sides = range(len(faces.sides))
        columns = math.ceil(math.sqrt(len(sides)))
        cells: Sequence[Size] = tabletop_objects.DIE_CELLS
        upside_down: Sequence[int] = tabletop_objects.DIE_UPSIDE_DOWN
        if solid:
            cells = [(side % columns, side // columns) for side in sides]
            upside_down = ()
        grid = (columns, cells[-1][1] + 1)
        pixels = self._pixels((shape.width, shape.height), grid)
        places = [_in_die_cell(shape, pixels, side in upside_down) for side in sides]
        urls: dict[tuple[str, ...], str] = {}
        for variant in faces.variants:
            if variant.fingerprints not in urls:
                pages = [face_page(faces.draw(variant, side), *pixels, places[side]) for side in sides]
                urls[variant.fingerprints] = self._write_grid(pages, cells, grid)
        named = [(_nickname(faces, variant), urls[variant.fingerprints]) for variant in faces.variants]
        if not solid:
            return [tabletop_objects.die(name, image, shape) for name, image in named]
        corners = [(x / pixels[0], y / pixels[1]) for x, y in geometry.moved(shape.corners, places[0])]
        pictured = []
        for left, top in cells:
            pictured.append([((left + x) / grid[0], (top + y) / grid[1]) for x, y in corners])
        model = self._write(solid_obj(solid, pictured).encode(), ".obj")
        return [tabletop_objects.model_die(name, image, model, shape, solid) for name, image in named]

    def _pixels(self, size: tuple[float, float], grid: Size = (1, 1)) -> Size:
        """Of one cell: the build's resolution, as far as the game's largest image allows."""
        scale = max(self._build.settings.dpi / 25.4, _LEAST_PIXELS / max(size))
        for count, side in zip(grid, size, strict=True):
            scale = min(scale, tabletop_objects.MOST_PIXELS // count / side)
        return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)

    def _write_grid(self, pages: Iterable[Page], cells: Sequence[Size], grid: Size) -> str:
        return self._write(mosaic(pages, _ONE_TO_ONE, cells, grid))

    def _write(self, data: bytes, suffix: str = ".png") -> str:
        url, name = tabletop_objects.cached_file(data, suffix)
        if url not in self._written:
            self._written.add(url)
            self._folder.write(f"tts/{name}", data)
        return url


def _nickname(faces: DistinctFaces, variant: Variant) -> str:
    """What the game shows when a player points at the piece."""
    name = variant.item.name_in(faces.lang)
    return faces.language.show(variant.item.id if name == "" else name)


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
