"""`guide-<lang>.pdf`: gathers the guide's sections, and sets them as pages."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from printkit.booklet.blocks import Block, Callout, Heading, Listing, Paragraph
from printkit.booklet.column import Column, load_theme
from printkit.booklet.flow import flow
from printkit.booklet.pagination import Slice, natural_height, paginate, placed, stack
from printkit.building.outputs.guide.files import COMMAND, Wording, bullets, figures, words
from printkit.building.outputs.guide.handwork import Diagrams
from printkit.building.outputs.guide.sections import cutting, easier_ways, printing, shopping_list
from printkit.building.outputs.leaflet import holds_booklet
from printkit.building.outputs.pack import plan_packs
from printkit.building.plan import Boxing, BuildPlan
from printkit.building.steps import StepFiles, StepResult
from printkit.core.errors import Finding
from printkit.faces.drawing import RenderContext
from printkit.graphics.formats.pdf.writer import write_pdf
from printkit.graphics.geometry import scaling
from printkit.graphics.scene import Group, Page
from printkit.graphics.text.markup import Span
from printkit.language.phrases import MissingPhrase
from printkit.sheets.box.plan import BoxPlan
from printkit.sheets.machines import MACHINES

# What a guide says: each sentence is chosen by what the build holds, and worded by the catalogue.


def guide_blocks(guide: Wording, title: str, diagrams: Diagrams, boxing: Boxing) -> list[Block]:
    say, build = guide.say, guide.build
    intro = say("intro", n=build.design.players, paper=say.apart(build.settings.paper.name))
    blocks: list[Block] = [Heading(0, 1, words(title)), words(intro)]
    shopping = shopping_list(build, guide.lang, guide.booklets, say, guide.pack.saved if guide.pack else None)
    for key, section in (
        ("buy", bullets(shopping)),
        ("easy", easier_ways(guide)),
        ("print", printing(guide)),
        ("prepare", _preparing(guide)),
        ("cut", cutting(guide, diagrams)),
        ("finish", _finishing(guide)),
        ("box", _box(guide, diagrams, boxing)),
    ):
        if made := list(section):
            blocks += [Heading(0, 2, words(say(f"{key}_heading"))), *made]
    return blocks


def _preparing(guide: Wording) -> list[Block]:
    pieces = guide.having("pieces")
    folded = [file for file in pieces if file.printout.duplex == "fold"]
    boards = [file for file in pieces if file.stock == "board"]
    steps = guide.steps(
        prepare_fold=[file for file in folded if file not in boards],
        prepare_fold_board=[file for file in folded if file in boards],
        prepare_board=[file for file in boards if file not in folded],
        prepare_parts=[file for file in guide.files if file.is_labelled_beside],
    )
    return bullets(steps)


def _finishing(guide: Wording) -> list[Block]:
    pieces, stickers, nets = guide.having("pieces"), guide.having("stickers"), guide.having("nets")
    rounded = [file for file in pieces if file.component.shape.radius]
    split = [file for file in guide.files if file.is_split]
    steps = guide.steps(
        finish_backs=[file for file in pieces if file.mounted],
        finish_corners=rounded if guide.marks not in MACHINES else [],
        finish_split=[file for file in split if not file.is_labelled_beside],
        finish_parts=[file for file in split if file.is_labelled_beside and not file.is_scored],
        finish_taped=[file for file in split if file.is_scored],
        finish_standees=[file for file in pieces if file.is_scored],
        finish_stickers=[file for file in stickers if not file.component.shape.solid],
        finish_nets=[file for file in nets if not file.component.shape.solid],
        finish_solid_stickers=[file for file in stickers if file.component.shape.solid],
        finish_solid_nets=[file for file in nets if file.component.shape.solid],
        finish_four=[file for file in stickers if len(file.component.shape.faces) == 4],
        finish_tuckbox=guide.having("tuckbox"),
        finish_booklet=[file for file in guide.having("booklet") if file.is_stapled],
        finish_leaflet=[file for file in guide.having("booklet") if not file.is_stapled],
        finish_small=[file for file in guide.having("leaflet") if file.is_stapled],
        finish_small_sheet=[file for file in guide.having("leaflet") if not file.is_stapled],
    )
    return bullets(steps)


def _box(guide: Wording, diagrams: Diagrams, boxing: Boxing) -> Iterator[Block]:
    say, (plan, reason) = guide.say, boxing
    if reason:
        yield Callout(0, "note", None, (words(say(f"box_none_{reason}")),))
    if plan is None or not guide.having("box"):
        return
    tray = plan.tray
    yield words(say("box_size", width=tray.width, depth=tray.depth, height=tray.height))
    yield figures(
        zip(diagrams.box(plan), (say(f"box_{key}") for key in ("lid", "tray", "whole")), strict=True)
    )
    steps = [say("box_cut_machine")] if guide.marks in MACHINES else [say("box_score"), say("box_cut")]
    if joins := len(tray.apart + plan.lid.apart):
        steps.append(say("box_join", n=joins))
    packed = list(_packing(guide, plan))
    rules = guide.having("booklet" if holds_booklet(tray, guide.build.settings.paper) else "leaflet")
    packed += guide.steps(box_rules=rules)
    items: list[tuple[Block, ...]] = [(words(step),) for step in (*steps, say("box_glue"))]
    yield Listing(0, 1, (*items, (words(say("box_fill")), *bullets(packed))))
    if guide.having("booklet") and not rules:
        yield words(say("box_no_rules"))


def _packing(guide: Wording, plan: BoxPlan) -> Iterator[str]:
    """Each name opens a line, since only its author knows whether it may lose its capital."""
    say, tucked = guide.say, {file.component.name for file in guide.having("tuckbox")}
    levels: dict[float, Counter[tuple[str, bool, int]]] = {}
    for goods, _, level, piles, _ in plan.contents.blocks:
        levels.setdefault(level, Counter())[goods.name, goods.loose, goods.folds] += piles
    for height, alike in enumerate(levels.values()):
        for place, ((name, loose, folds), piles) in enumerate(alike.items()):
            how = "box_tucked" if name in tucked else "box_loose" if loose else "box_piles"
            line = say(how, name=_title(guide, name), n=piles)
            is_board = guide.build.design.components[name].stock == "board"
            line = say("box_folded", line=line, n=folds) if folds and not is_board else line
            line = say("box_beside" if place else "box_above", line=line) if height or place else line
            yield say("box_halved", line=line, n=2**folds) if folds and is_board else line


def _title(guide: Wording, name: str) -> str:
    """Without a `name`, the file: a component's key is in no particular language."""
    if title := guide.build.design.name_of(name, guide.lang) or (guide.pack and name):
        return guide.say.apart(title)
    return guide.name(next(file for file in guide.listed if file.stack and file.component.name == name))


# `guide-<lang>.pdf`: how to turn this build's files into a game.


# Type is made smaller in these steps where that saves a page.
_ZOOMS = (1.08, 1.0, 0.94)
_SIDE, _TOP, _BOTTOM = 18.0, 15.0, 20.0
# Narrower or wider paper takes a page of this width, scaled to fit.
_WIDTHS = (170.0, 230.0)


def make_guide(build: BuildPlan, context: RenderContext, files: StepFiles) -> StepResult:
    """Run a `GuideStep`. A guide that cannot be worded or set is a warning, and the build goes on."""
    lang, name = context.lang, f"guide-{context.lang}.pdf"
    pack = plan_packs(build)[lang] if build.settings.pack else None
    try:
        data = _guide(build, context, Wording(build, lang, build.booklets, pack), build.boxing)
    except MissingPhrase as missing:
        return StepResult([missing.finding(name)])
    except ValueError as error:
        return StepResult([Finding("warning", name, f"left out, since {error}", "guide-left-out")])
    files.write(name, data)
    return StepResult(context.findings)


def _guide(build: BuildPlan, context: RenderContext, guide: Wording, boxing: Boxing) -> bytes:
    paper = build.settings.paper
    theme = load_theme(context)
    theme = replace(theme, type=replace(theme.type, align="start", hyphenate=False), zoom=_ZOOMS[0])
    scale = paper.width / min(max(paper.width, _WIDTHS[0]), _WIDTHS[1])
    column = Column(
        context, theme, _SIDE, paper.width / scale - 2 * _SIDE, paper.height / scale - _TOP - _BOTTOM
    )
    title = guide.say("title", game=build.design.title(guide.lang)).replace(COMMAND, "")
    sheets = _paginated(column, guide_blocks(guide, title, Diagrams(column), boxing))
    folios = (guide.say("folio", page=at + 1, pages=len(sheets)) for at in range(len(sheets)))
    marks = [
        (part.bookmark[0], at, 0)
        for at, slices in enumerate(sheets)
        for part in slices
        if part.bookmark and part.bookmark[1] == 2
    ]
    file = io.BytesIO()
    write_pdf(
        [
            Page(paper.width, paper.height, (_page(column, slices, folio, scale),))
            for slices, folio in zip(sheets, folios, strict=True)
        ],
        file,
        title=title,
        lang=guide.lang,
        rtl=context.language.rtl,
        bookmarks=marks,
        image_dpi=build.settings.image_dpi,
    )
    return file.getvalue()


def _paginated(column: Column, blocks: Sequence[Block]) -> list[Sequence[Slice]]:
    slices = flow(column, blocks)
    pages, filled = paginate(slices, column.page_height).pages, natural_height(slices) / column.page_height
    for zoom in _ZOOMS[1:]:
        if filled * (zoom / _ZOOMS[0]) ** 2 < len(pages) - 1:
            smaller = flow(replace(column, theme=column.theme.zoomed(zoom)), blocks)
            pages = min(pages, paginate(smaller, column.page_height).pages, key=len)
    return pages


def _page(column: Column, slices: Sequence[Slice], folio: str, scale: float) -> Group:
    style = column.style(0.8, color=column.theme.colors["quiet"], align="center")
    foot = column.whole(Paragraph(0, (Span(folio),)), style)
    nodes = (
        placed(stack(slices, column.page_height), 0, _TOP),
        placed(foot.nodes, 0, _TOP + column.page_height + 5),
    )
    return Group(nodes, scaling(scale))
