"""`guide-<lang>.pdf`: gathers the guide's sections, and sets them as pages."""

import io
from collections.abc import Sequence

from msgspec.structs import replace

from printkit.booklet.blocks import Block, Heading, Paragraph
from printkit.booklet.column import Column
from printkit.booklet.flow import flow
from printkit.booklet.pagination import Slice, natural_height, paginate, placed, stack
from printkit.booklet.theme import load_theme
from printkit.building.outputs.copy_plan import CopyPlan, plan_copy
from printkit.building.outputs.guide.boxing import boxing
from printkit.building.outputs.guide.cutting import cutting
from printkit.building.outputs.guide.diagrams import Diagrams
from printkit.building.outputs.guide.easier import easier_ways
from printkit.building.outputs.guide.printing import printing
from printkit.building.outputs.guide.wording import COMMAND, Wording, bullets, words
from printkit.building.outputs.pack import plan_packs
from printkit.building.outputs.shopping import shopping_list
from printkit.building.plan import BuildPlan
from printkit.building.steps import GuideStep, StepFiles, StepResult
from printkit.core.errors import Finding, faults_at
from printkit.faces.drawing import RenderContext
from printkit.graphics.formats.pdf.writer import write_pdf
from printkit.graphics.geometry import scaling
from printkit.graphics.scene import Group, Page
from printkit.graphics.text.markup import Span
from printkit.language.phrases import MissingPhrase

# Type is made smaller in these steps where that saves a page.
_ZOOMS = (1.08, 1.0, 0.94)
# The margins, in millimetres.
_SIDE, _TOP, _BOTTOM = 18.0, 15.0, 20.0
# Narrower or wider paper takes a page of this width, scaled to fit.
_NARROWEST, _WIDEST = 170.0, 230.0


def make_guide(step: GuideStep, build: BuildPlan, context: RenderContext, files: StepFiles) -> StepResult:
    """Run a `GuideStep`. A guide that cannot be worded or set is a warning, and the build goes on."""
    name = f"guide-{context.lang}.pdf"
    pack = plan_packs(build)[context.lang] if build.settings.pack else None
    try:
        data = _guide_pdf(Wording(plan_copy(build, context.lang, pack), in_zip=False), context)
    except MissingPhrase as missing:
        return StepResult([missing.finding(name)])
    except ValueError as error:
        return StepResult([Finding("warning", name, f"left out, since {error}", "guide-left-out")])
    files.write(name, data)
    return StepResult(context.findings)


def zip_guide(plan: CopyPlan) -> bytes:
    """The guide that goes in the zip, and that the preview hands out. It names no flag."""
    with faults_at(f"guide-{plan.lang}.pdf"):
        return _guide_pdf(Wording(plan, in_zip=True), plan.build.context(plan.lang))


def _blocks(guide: Wording, title: str, diagrams: Diagrams) -> list[Block]:
    """The whole text. A section with nothing to say is left out."""
    say, build = guide.say, guide.build
    intro = say("intro", n=build.design.players, paper=say.isolated(build.settings.paper.name))
    sections = {
        "buy": bullets(shopping_list(guide.plan, say)),
        "easy": easier_ways(guide),
        "print": list(printing(guide)),
        "prepare": bullets(guide.steps("prepare")),
        "cut": list(cutting(guide, diagrams)),
        "finish": bullets(guide.steps("finish")),
        "box": list(boxing(guide, diagrams)),
    }
    blocks: list[Block] = [Heading(0, 1, words(title)), words(intro)]
    for key, section in sections.items():
        if section:
            blocks += [Heading(0, 2, words(say(f"{key}_heading"))), *section]
    return blocks


def _guide_pdf(guide: Wording, context: RenderContext) -> bytes:
    settings = guide.build.settings
    paper = settings.paper
    theme = load_theme(context)
    theme = replace(theme, type=replace(theme.type, align="start", hyphenate=False), zoom=_ZOOMS[0])
    scale = paper.width / min(max(paper.width, _NARROWEST), _WIDEST)
    width = paper.width / scale - 2 * _SIDE
    height = paper.height / scale - _TOP - _BOTTOM
    column = Column(context, theme, _SIDE, width, height)
    title = guide.say("title", game=guide.build.design.title(guide.lang)).replace(COMMAND, "")
    filled = _paginated(column, _blocks(guide, title, Diagrams(column)))
    pages, bookmarks = [], []
    for index, slices in enumerate(filled):
        folio = guide.say("folio", page=index + 1, pages=len(filled))
        pages.append(Page(paper.width, paper.height, (_page(column, slices, folio, scale),)))
        for part in slices:
            if part.bookmark and part.bookmark[1] == 2:
                bookmarks.append((part.bookmark[0], index, 0))
    file = io.BytesIO()
    write_pdf(
        pages,
        file,
        title=title,
        lang=guide.lang,
        rtl=context.language.rtl,
        bookmarks=bookmarks,
        image_dpi=settings.image_dpi,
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
