"""A design → galleries: rows of tiles that are counted at once, but drawn only when asked for."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from printkit.design.components import Component
from printkit.design.items import Item
from printkit.drawing.faces import Faces
from printkit.job.stacks import Stack
from printkit.language.phrases import Phrases
from printkit.outputs.box import component_title
from printkit.outputs.pack.plan import PackFile
from printkit.preview import trim_lines
from printkit.preview.planning import PlannedCopy
from printkit.scene import Page
from printkit.values.fields import plain


class GalleryTile(NamedTuple):
    """A piece or a sheet from every side, or a page. `sides` names each of the `pages`."""

    sides: Sequence[str]
    pages: Sequence[Page]


class Gallery(NamedTuple):
    """`length` tiles, each of `across` pictures no larger than `size`. `draw` takes a place and the lines.

    `name` is a component's, whose tiles have `ids`, or else a file's.
    """

    name: str
    title: str
    note: str
    length: int
    across: int
    size: tuple[float, float]
    caption: Callable[[int], str]
    draw: Callable[[int, Collection[str]], GalleryTile]
    rtl: bool = False
    ids: Sequence[str] = ()


def shown_pieces(faces: Faces) -> list[tuple[Item, int]]:
    """The item and the copy at each place of a component's gallery."""
    return [(item, copy) for item in faces.component.items for copy in faces.distinct_copies(item)]


def piece_galleries(copy: PlannedCopy, say: Phrases) -> list[Gallery]:
    return [_pieces(copy, component, say) for component in copy.edition.design.components.values()]


def _pieces(planned: PlannedCopy, component: Component, say: Phrases) -> Gallery:
    edition, bleed = planned.edition, planned.settings.sheet_options(component).bleed
    faces, shape = edition.faces(component.name), component.shape
    shown, sides = shown_pieces(faces), shape.sides(bool(component.back))
    names = [say(side.name) if side.face is None else say("face", face=plain(side.face)) for side in sides]

    def caption(place: int) -> str:
        item, copy = shown[place]
        name = f"#{item.id}"
        if item.copies == 1:
            return name
        return (
            say("copy", name=say.apart(name), n=copy) if faces.differ_by_copy else f"{name} × {item.copies}"
        )

    def draw(place: int, lines: Collection[str]) -> GalleryTile:
        drawn = zip(faces.draw_all(*shown[place]), sides, strict=True)
        return GalleryTile(
            names, [trim_lines.face_page(face, at.outline, bleed, lines) for face, at in drawn]
        )

    width, height = (float(f"{side:.4g}") for side in (shape.width, shape.height))
    return Gallery(
        component.name,
        component_title(edition.design, component, edition.lang),
        say("between").join(
            (say("piece_count", n=component.pieces), say("size", width=width, height=height))
        ),
        len(shown),
        len(sides),
        trim_lines.face_size(faces.outline, bleed),
        caption,
        draw,
        ids=[item.id for item, _ in shown],
    )


def sheet_galleries(copy: PlannedCopy, say: Phrases) -> list[Gallery]:
    return [_sheets(stack, stack.label(copy.job.design), say) for stack in copy.job.stacks]


def _sheets(stack: Stack, label: str, say: Phrases) -> Gallery:
    sheets, name = stack.sheets, f"{stack.name}.pdf"
    return Gallery(
        name,
        name,
        say("sheets_of", n=len(sheets), paper=say.apart(stack.options.paper.name)),
        len(sheets),
        max(sheet.page_count for sheet in sheets),
        (max(sheet.form.width for sheet in sheets), max(sheet.form.height for sheet in sheets)),
        lambda place: say("sheet", n=place + 1),
        lambda place, lines: _leaf(trim_lines.sheet_pages(sheets[place], label, lines), say),
    )


def _leaf(pages: Sequence[Page], say: Phrases) -> GalleryTile:
    return GalleryTile([say("front"), say("back")][: len(pages)], pages)


def pack_galleries(copy: PlannedCopy, say: Phrases) -> list[Gallery]:
    titles = {f"rules-{copy.edition.lang}-booklet.pdf": say("holds_booklet")}
    for stack in copy.job.stacks:
        name = component_title(copy.job.design, stack.component, stack.lang) if stack.component else ""
        titles[f"{stack.name}.pdf"] = say(f"holds_{stack.kind}", name=say.apart(name))
    return [_pack_file(file, titles, say) for file in copy.pack.files]


def _pack_file(file: PackFile, titles: Mapping[str, str], say: Phrases) -> Gallery:
    (paper, stock, sides), leaves = file.feed, file.leaves
    sheets = say("sheets_of", n=file.sheets, paper=say.apart(paper.name))

    def caption(place: int) -> str:
        held = say.listed(dict.fromkeys(titles[name] for name in leaves[place].holds))
        return say("between").join((say("sheet", n=place + 1), held))

    return Gallery(
        file.path,
        say.listed(dict.fromkeys(titles[name] for name in file.holds)),
        say("between").join((say(f"stock_{stock}"), sheets, say(f"sides_{sides}"))),
        len(leaves),
        max(leaf.page_count for leaf in leaves) if sides == "none" else 2,
        (paper.width, paper.height) if file.turned else leaves[0].size,
        caption,
        lambda place, _: _leaf(file.pages(leaves[place]), say),
    )


def booklet_galleries(copy: PlannedCopy, say: Phrases) -> list[Gallery]:
    if (booklet := copy.booklet) is None:
        return []
    pages, name = booklet.pages, f"rules-{booklet.lang}.pdf"
    gallery = Gallery(
        name,
        name,
        say("pages_on", pages=say("page_count", n=len(pages)), n=booklet.sheets),
        len(pages),
        1,
        (pages[0].width, pages[0].height),
        lambda place: say("page", n=place + 1),
        lambda place, _: GalleryTile([""], [pages[place]]),
        booklet.rtl,
    )
    return [gallery]


TABS = {
    "make": pack_galleries,
    "pieces": piece_galleries,
    "sheets": sheet_galleries,
    "booklet": booklet_galleries,
}
