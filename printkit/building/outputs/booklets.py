"""A design's rules → booklets for reading and for folding."""

import io
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from printkit.booklet.source import booklet_source
from printkit.building.plan import BuildPlan
from printkit.building.printouts import Printout
from printkit.building.steps import BookletStep, StepFiles, StepResult
from printkit.core.errors import CheckFailed, Finding, InputError
from printkit.design.model import Design
from printkit.faces.drawing import RenderContext
from printkit.faces.fingerprints import Fingerprints
from printkit.games.registry import booklet_values
from printkit.graphics.formats.pdf.writer import write_pdf
from printkit.graphics.geometry import scaling
from printkit.graphics.scene import Group, Page
from printkit.sheets.imposition import for_long_edge, impose, sheet_count
from printkit.sheets.options import PAPERS, Paper

# Type is set for half of A4 or Letter. Much larger pages are enlarged; much smaller ones would not hold it.
_ENLARGED_FROM = 1.25
_SMALLEST_PAGE = 0.85


class Booklet(NamedTuple):
    """`pages` are in reading order, without blanks. `paper` is what the folded form is printed on."""

    lang: str
    rtl: bool
    title: str
    paper: Paper
    pages: tuple[Page, ...]
    bookmarks: tuple[tuple[str, int, int], ...]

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
        sides = impose(self.pages, rtl=self.rtl)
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
        write_pdf(self.pages, reading, bookmarks=self.bookmarks, **about)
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
    booklet, findings = set_booklet(build.design, step.lang, build.settings.paper, context=context)
    if booklet is None:
        return StepResult(findings)
    duplex = build.settings.sheet_options().duplex
    if step.writes:
        for name, data in booklet.files(build.settings.image_dpi, duplex).items():
            files.write(name, data)
    fingerprint = Fingerprints().of(page.nodes for page in booklet.pages)
    return StepResult(findings, fingerprints=[fingerprint], printout=booklet.printout(duplex))


def has_booklet(design: Design) -> bool:
    return (design.folder / "rules").is_dir()


def booklet_paper(paper: Paper) -> Paper:
    return PAPERS["a4"] if _page_scale(paper) < _SMALLEST_PAGE else paper


def set_booklet(
    design: Design, lang: str, paper: Paper, ink: str = "full", context: RenderContext | None = None
) -> tuple[Booklet | None, list[Finding]]:
    """The booklet is None if the design has none, or if a finding is an error."""
    if not has_booklet(design):
        return None, []

    from printkit.booklet.rules import make_booklet  # Markdown is slow to load.

    try:
        source, where, findings = booklet_source(design, lang)
    except CheckFailed as failure:
        return None, list(failure.findings)
    if booklet_paper(paper) != paper:
        message = f"{paper.name} paper is too small for a booklet, so it is set for A4. Print it on A4."
        findings.append(Finding("warning", "rules", message, "booklet-paper"))
        paper = booklet_paper(paper)
    scale = _page_scale(paper) if _page_scale(paper) >= _ENLARGED_FROM else 1.0
    width, height = paper.height / 2, paper.width
    context = context or RenderContext(design, lang, ink)
    earlier = set(context.findings)
    try:
        values = source_values(design, source)
        document = make_booklet(source, where, context, (width / scale, height / scale), values)
    except InputError as error:
        return None, [*findings, Finding("error", error.place, error.message, "booklet-fault")]
    except CheckFailed as failure:
        return None, [*findings, *failure.findings]
    findings += [finding for finding in context.findings if finding not in earlier]
    if any(finding.level == "error" for finding in findings):
        return None, findings
    pages = document.pages
    if scale != 1:
        pages = tuple(Page(width, height, (Group(page.nodes, scaling(scale)),)) for page in pages)
    return Booklet(lang, context.language.rtl, document.title, paper, pages, document.bookmarks), findings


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
