"""A design → galleries: rows of tiles that are counted at once, but drawn only when asked for."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from printkit.design.components import Component
from printkit.drawing.edition import Edition
from printkit.errors import counted, fail_on_errors
from printkit.job.job import Job
from printkit.job.settings import Settings
from printkit.job.stacks import Stack
from printkit.outputs.booklets import set_booklet
from printkit.outputs.box import add_box
from printkit.preview import trim_lines
from printkit.scene import Page
from printkit.values.fields import plain


class GalleryTile(NamedTuple):
    """A piece or a sheet from every side, or a page. `sides` names each of the `pages`."""

    caption: str
    sides: Sequence[str]
    pages: Sequence[Page]


class Gallery(NamedTuple):
    """`length` tiles, each of `across` pictures no larger than `size`. `draw` takes a place and the lines."""

    name: str
    note: str
    length: int
    across: int
    size: tuple[float, float]
    draw: Callable[[int, Collection[str]], GalleryTile]
    rtl: bool = False


def piece_galleries(edition: Edition, settings: Settings) -> list[Gallery]:
    return [
        _pieces(edition, component, settings.sheet_options(component).bleed)
        for component in edition.design.components.values()
    ]


def _pieces(edition: Edition, component: Component, bleed: float) -> Gallery:
    faces, shape = edition.faces(component.name), component.shape
    shown = [
        (item, copy + 1)
        for item in component.items
        for copy in range(item.copies if faces.differ_by_copy else 1)
    ]
    if shape.kind == "die":
        sides = [f"face {plain(face)}" for face in shape.faces]
        outlines = [faces.outline] * len(sides)
    else:
        sides = ["front", "back"][: 2 if component.back else 1]
        outlines = [faces.outline, faces.back_outline]

    def draw(index: int, lines: Collection[str]) -> GalleryTile:
        item, copy = shown[index]
        copies = f", copy {copy}" if faces.differ_by_copy else f" × {item.copies}"
        pages = [
            trim_lines.face_page(face, outline, bleed, lines)
            for face, outline in zip(faces.draw_all(item, copy), outlines, strict=False)
        ]
        return GalleryTile(f"#{item.id}{copies if item.copies > 1 else ''}", sides, pages)

    note = f"{counted(component.pieces, 'piece')} · {shape.width:.4g} × {shape.height:.4g} mm"
    return Gallery(
        component.name, note, len(shown), len(sides), trim_lines.face_size(faces.outline, bleed), draw
    )


def sheet_galleries(edition: Edition, settings: Settings) -> list[Gallery]:
    return [
        _sheets(stack, f"{edition.design.name} · {stack.name}") for stack in planned(edition, settings).stacks
    ]


def planned(edition: Edition, settings: Settings) -> Job:
    """The sheets of a build in one language, its box included."""
    job = Job.of(edition, settings)
    job.stacks = [stack.planned() for stack in job.full_set()]
    add_box(job)
    return job


def _sheets(stack: Stack, label: str) -> Gallery:
    sheets = stack.sheets

    def draw(index: int, lines: Collection[str]) -> GalleryTile:
        pages = trim_lines.sheet_pages(sheets[index], label, lines)
        return GalleryTile(f"Sheet {index + 1}", ["front", "back"][: len(pages)], pages)

    size = max(sheet.form.width for sheet in sheets), max(sheet.form.height for sheet in sheets)
    note = f"{counted(len(sheets), 'sheet')} of {stack.options.paper.name}"
    across = max(sheet.page_count for sheet in sheets)
    return Gallery(f"{stack.name}.pdf", note, len(sheets), across, size, draw)


def booklet_galleries(edition: Edition, settings: Settings) -> list[Gallery]:

    # An edition of its own, since one that has met a fault already would not report it again.
    fresh = Edition(edition.design, edition.lang, edition.ink, beside=edition)
    booklet, findings = set_booklet(edition.design, edition.lang, settings.paper, edition=fresh)
    fail_on_errors(findings)
    if booklet is None:
        return []
    pages = booklet.pages

    def draw(index: int, _: Collection[str]) -> GalleryTile:
        return GalleryTile(f"Page {index + 1}", [""], [pages[index]])

    note = f"{counted(len(pages), 'page')} on {counted(booklet.sheets, 'folded sheet')}"
    size = pages[0].width, pages[0].height
    return [Gallery(f"rules-{edition.lang}.pdf", note, len(pages), 1, size, draw, booklet.rtl)]


TABS = {"pieces": piece_galleries, "sheets": sheet_galleries, "booklet": booklet_galleries}
