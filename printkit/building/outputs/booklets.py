"""Writes a design's rules as booklets for reading and for folding, and as a web page."""

import io
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar

from printkit.booklet.source import booklet_source
from printkit.building.plan import BuildPlan
from printkit.building.printouts import Printout
from printkit.building.steps import BookletStep, StepFiles, StepResult
from printkit.core import units
from printkit.core.errors import CheckFailed, Finding, InputError, Place, fail_on_errors, faults_at, shorten
from printkit.core.output_folder import OutputFolder
from printkit.core.templating.templates import evaluate
from printkit.design.model import Design
from printkit.faces.drawing import RenderContext
from printkit.faces.fingerprints import Fingerprints
from printkit.games.registry import booklet_values
from printkit.graphics.formats.pdf.writer import write_pdf
from printkit.graphics.geometry import Box, scaling
from printkit.graphics.scene import Group, Page
from printkit.sheets.imposition import centred_on, for_long_edge, impose, sheet_count
from printkit.sheets.options import PAPERS, Paper, smallest_paper

T = TypeVar("T")

# Type is set for half of A4 or Letter. Much larger pages are enlarged; much smaller ones would not hold it.
_ENLARGED_FROM = 1.25
_SMALLEST_PAGE = 0.85
# In millimetres: the least and the most that a side of a page of a chosen size may be.
_PAGE_SIDES = (70.0, 420.0)
# A page that is no more than this short of half the paper is made that size, so nothing needs trimming.
_NEARLY_HALF = 1.0


class PageFormat(NamedTuple):
    """A booklet's page, and the paper of its folding form. The text is set `scale` times smaller."""

    size: tuple[float, float]
    paper: Paper
    scale: float = 1.0

    @property
    def is_trimmed(self) -> bool:
        """Is the paper larger than two pages?"""
        return (2 * self.size[0], self.size[1]) != (self.paper.height, self.paper.width)


class Booklet(NamedTuple):
    """`pages` are in reading order, without blanks. `paper` is what the folded form is printed on."""

    lang: str
    rtl: bool
    title: str
    paper: Paper
    pages: tuple[Page, ...]
    bookmarks: tuple[tuple[str, int, int], ...]
    links: tuple[tuple[int, Box, int], ...]

    @property
    def sheets(self) -> int:
        """Sheets of paper in the folded form, each printed on both sides."""
        return sheet_count(len(self.pages))

    def printout(self, duplex: str) -> Printout:
        """Its folding form, in a build with this duplex mode."""
        path, sides = f"rules-{self.lang}-booklet.pdf", _sides(duplex)
        return Printout(path, "booklet", self.lang, "paper", self.sheets, 1, sides, self.paper.name)

    def folded(self, duplex: str = "short") -> list[Page]:
        """The front and the back of each sheet. Turned by hand, it flips on the long edge, as pieces do."""
        sides = [centred_on(self.paper, side) for side in impose(self.pages, rtl=self.rtl)]
        if duplex == "manual":
            sides[1::2] = map(for_long_edge, sides[1::2])
        return sides

    def files(self, image_dpi: int | None = None, duplex: str = "short") -> dict[str, bytes]:
        reading, folding = io.BytesIO(), io.BytesIO()
        about: dict[str, Any] = {
            "title": self.title,
            "lang": self.lang,
            "rtl": self.rtl,
            "image_dpi": image_dpi,
        }
        write_pdf(self.pages, reading, bookmarks=self.bookmarks, links=self.links, **about)
        write_pdf(self.folded(duplex), folding, duplex=_sides(duplex), **about)
        return {
            f"rules-{self.lang}.pdf": reading.getvalue(),
            f"rules-{self.lang}-booklet.pdf": folding.getvalue(),
        }


def _sides(duplex: str) -> str:
    """A booklet is printed on both sides, however the pieces are."""
    return "manual" if duplex == "manual" else "short"


def make_booklet_files(
    step: BookletStep, build: BuildPlan, context: RenderContext, files: StepFiles
) -> StepResult:
    """Run a `BookletStep`."""
    build.booklet_contexts[step.lang] = context
    booklet, findings = set_booklet(build.design, step.lang, build.settings.paper, context=context)
    if booklet is None:
        return StepResult(findings)
    duplex = build.settings.sheet_options().duplex
    if step.writes:
        for name, data in booklet.files(build.settings.image_dpi, duplex).items():
            files.write(name, data)
    fingerprint = Fingerprints().of(page.nodes for page in booklet.pages)
    return StepResult(findings, fingerprints=[fingerprint], printout=booklet.printout(duplex))


def write_web_pages(build: BuildPlan, folder: OutputFolder) -> None:
    """`rules-<lang>.html` in each language. Raises `CheckFailed` if the rules have a fault."""
    design = build.design
    if not has_booklet(design):
        message = f"there is no rules text for an HTML file. Write it in rules/{design.languages[0]}.md."
        if build.settings.formats == ("html",):
            raise InputError(design.file, message)
        build.note(Finding("warning", build.settings.place("format"), message, "no-effect"))
        return

    from printkit.booklet.web_page import make_web_page  # Markdown is slow to load.

    for lang in build.languages:
        # A screen needs no saving of ink.
        page, findings = _made(RenderContext(design, lang, beside=build.context(lang)), make_web_page)
        build.note(*findings)
        fail_on_errors(build.findings)
        assert page is not None
        folder.write(f"rules-{lang}.html", page.encode())


def web_page(context: RenderContext) -> str:
    """The rules as one HTML file. Raises `CheckFailed` if they have a fault."""
    from printkit.booklet.web_page import make_web_page  # Markdown is slow to load.

    page, findings = _made(RenderContext(context.design, context.lang, beside=context), make_web_page)
    fail_on_errors(findings)
    assert page is not None
    return page


def has_booklet(design: Design) -> bool:
    """Does the design have any rules text?"""
    return (design.folder / "rules").is_dir()


def page_format(design: Design, paper: Paper) -> PageFormat:
    """Half the paper, unless `booklet.size` chooses a size. Raises `InputError`."""
    written = design.written.booklet.size
    if written is None:
        scale = _page_scale(paper)
        if scale < _SMALLEST_PAGE:
            paper = PAPERS["a4"]
        return PageFormat((paper.height / 2, paper.width), paper, scale if scale >= _ENLARGED_FROM else 1.0)
    with faults_at(Place(design.file).at("booklet", "size")):
        width, height = _page_size(evaluate(written, design.scope()))
    choice = _paper_for(2 * width, height, paper)
    if 0 <= choice.height / 2 - width <= _NEARLY_HALF and 0 <= choice.width - height <= _NEARLY_HALF:
        width, height = choice.height / 2, choice.width
    return PageFormat((width, height), choice)


def _paper_for(width: float, height: float, usual: Paper) -> Paper:
    """The usual paper if two pages fit on it as it lies across, and otherwise a larger one of its kind."""
    larger = ["a3", "a2"]
    if usual in (PAPERS["letter"], PAPERS["legal"]):
        larger = ["legal", "tabloid", *larger]
    for paper in (usual, *(PAPERS[name] for name in larger)):
        if width <= paper.height and height <= paper.width:
            return paper
    return smallest_paper(width, height)


def _page_size(value: Any) -> tuple[float, float]:
    name = str(value).strip().lower()
    if name in PAPERS:
        size = PAPERS[name].width, PAPERS[name].height
    elif isinstance(value, int | float):
        size = units.length(value), units.length(value)
    elif isinstance(value, str) and "," not in value:
        typed = units.dimensions(value)
        if typed is None:
            raise ValueError(f'"{shorten(value)}" is not a size. Write [200, 200], or a paper such as "a4".')
        size = typed
    else:
        width, height = units.lengths(value, "width, height")
        size = width, height
    least, most = _PAGE_SIDES
    if min(size) < least or max(size) > most:
        raise ValueError(
            f"a page cannot be {size[0]:g} × {size[1]:g} mm. Give each side from {least:g} to {most:g} mm."
        )
    return size


def set_booklet(
    design: Design, lang: str, paper: Paper, ink: str = "full", context: RenderContext | None = None
) -> tuple[Booklet | None, list[Finding]]:
    """The booklet is None if the design has none, or if a finding is an error."""
    if not has_booklet(design):
        return None, []

    from printkit.booklet.pages import page_links
    from printkit.booklet.rules import make_booklet  # Markdown is slow to load.

    context = context or RenderContext(design, lang, ink)
    (width, height), printed_on, scale = page_format(design, paper)
    document, findings = _made(context, partial(make_booklet, size=(width / scale, height / scale)))
    if printed_on != paper and design.written.booklet.size is None:
        message = f"{paper.name} paper is too small for a booklet, so it is set for A4. Print it on A4."
        findings.append(Finding("warning", "rules", message, "booklet-paper"))
    if document is None:
        return None, findings
    pages = document.pages
    if scale != 1:
        pages = tuple(Page(width, height, (Group(page.nodes, scaling(scale)),)) for page in pages)
    booklet = Booklet(
        lang=lang,
        rtl=context.language.rtl,
        title=document.title,
        paper=printed_on,
        pages=pages,
        bookmarks=document.bookmarks,
        links=tuple(page_links(pages)),
    )
    return booklet, findings


def _made(context: RenderContext, make: Callable[..., T]) -> tuple[T | None, list[Finding]]:
    """What `make` makes of the rules in the context's language, or None if a finding is an error."""
    design = context.design
    earlier = set(context.findings)
    findings: list[Finding] = []
    try:
        source, where, findings = booklet_source(design, context.lang)
        made = make(source, where, context, values=source_values(design, source))
    except InputError as error:
        return None, [*findings, Finding("error", error.place, error.message, "booklet-fault")]
    except CheckFailed as failure:
        return None, [*findings, *failure.findings]
    findings += [finding for finding in context.findings if finding not in earlier]
    if any(finding.level == "error" for finding in findings):
        return None, findings
    return made, findings


def source_values(design: Design, source: str) -> Mapping[str, Any]:
    """What a booklet reads beside the design's values. An engine's examples take time to work out."""
    return {"engine": _engine_values(design)} if "engine" in source else {}


def _page_scale(paper: Paper) -> float:
    a4 = PAPERS["a4"]
    return min(paper.width / a4.width, paper.height / a4.height)


@lru_cache(maxsize=1)
def _engine_values(design: Design) -> Mapping[str, Any]:
    """Kept, since each language shows the same examples."""
    return booklet_values(design)
