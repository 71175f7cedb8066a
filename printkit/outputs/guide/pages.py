"""`guide-<lang>.pdf`: how to turn this build's files into a game."""

import io
from collections.abc import Sequence

from msgspec.structs import replace

from printkit.booklet.blocks import Paragraph
from printkit.booklet.column import Column
from printkit.booklet.flow import flow
from printkit.booklet.pagination import paginate
from printkit.booklet.slices import Slice, placed, stack
from printkit.booklet.theme import load_theme
from printkit.errors import Finding
from printkit.formats.pdf import write_pdf
from printkit.geometry import scaling
from printkit.job.folder import OutputFolder
from printkit.job.job import Job
from printkit.job.printouts import Printout
from printkit.language.phrases import MissingPhrase
from printkit.outputs.box import Boxing
from printkit.outputs.guide.text import GuideText
from printkit.scene import Group, Page
from printkit.text.spans import Span

_ZOOM = 1.08
_SIDE, _TOP, _BOTTOM = 18.0, 15.0, 20.0
# Narrower or wider paper takes a page of this width, scaled to fit.
_WIDTHS = (170.0, 230.0)


def write_guides(job: Job, folder: OutputFolder, booklets: Sequence[Printout], boxing: Boxing) -> None:
    """A guide that cannot be worded or set is a warning, and the build goes on."""
    for lang in job.languages:
        name, edition = f"guide-{lang}.pdf", job.edition(lang)
        theme = load_theme(edition)
        theme = replace(theme, type=replace(theme.type, align="start", hyphenate=False), zoom=_ZOOM)
        paper = job.settings.paper
        scale = paper.width / min(max(paper.width, _WIDTHS[0]), _WIDTHS[1])
        column = Column(
            edition, theme, _SIDE, paper.width / scale - 2 * _SIDE, paper.height / scale - _TOP - _BOTTOM
        )
        try:
            text = GuideText(job, column, booklets, boxing)
            sheets = paginate(flow(column, text.blocks()), column.page_height).pages
            pages = [
                Page(paper.width, paper.height, (_page(column, slices, text.folio(at, len(sheets)), scale),))
                for at, slices in enumerate(sheets, 1)
            ]
        except MissingPhrase as missing:
            job.note(missing.finding(name))
        except ValueError as error:
            job.note(Finding("warning", name, f"left out, since {error}", "guide-left-out"))
        else:
            marks = [
                (part.bookmark[0], at, 0)
                for at, slices in enumerate(sheets)
                for part in slices
                if part.bookmark and part.bookmark[1] == 2
            ]
            file = io.BytesIO()
            write_pdf(pages, file, title=text.title, lang=lang, rtl=edition.language.rtl, bookmarks=marks)
            folder.write(name, file.getvalue())


def _page(column: Column, slices: Sequence[Slice], folio: str, scale: float) -> Group:
    style = column.style(0.8, color=column.theme.colors["quiet"], align="center")
    foot = column.whole(Paragraph(0, (Span(folio),)), style)
    nodes = (
        placed(stack(slices, column.page_height), 0, _TOP),
        placed(foot.nodes, 0, _TOP + column.page_height + 5),
    )
    return Group(nodes, scaling(scale))
