"""Draws a stack of sheets as pages, and writes them as a PDF."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from msgspec.structs import replace

from printkit.building.plan import BuildPlan
from printkit.building.printouts import stack_printout
from printkit.building.stacks import Stack
from printkit.building.steps import SheetsStep, StackShape, Step, StepFiles, StepResult
from printkit.core.errors import Finding
from printkit.core.output_folder import OutputFolder
from printkit.faces.drawing import RenderContext
from printkit.faces.fingerprints import Fingerprints
from printkit.faces.proofing.proofreader import Proofreader
from printkit.graphics.formats.pdf.writer import join_parts, write_part, write_pdf
from printkit.graphics.scene import Page
from printkit.language.phrases import MissingPhrase
from printkit.sheets.options import Imprint
from printkit.sheets.pieces import draw_pieces, fingerprints_of
from printkit.sheets.sheet import Sheet

_LARGE_BYTES = 50_000_000


class ExtraStep(Step, frozen=True, kw_only=True):
    """A stack that goes with the pieces: a box, a tuck box or the rules for the box.

    If it cannot be made, it is left out with a warning, and its result has no `shape`.
    """

    name: str
    component: str | None = None

    kind: ClassVar[str]
    maker = "sheet_files:make_extra"

    def stack(self, build: BuildPlan, context: RenderContext) -> Stack | None:
        raise NotImplementedError


def make_sheets(step: SheetsStep, build: BuildPlan, context: RenderContext, files: StepFiles) -> StepResult:
    """Run a `SheetsStep`: draw and proof its pieces, and write its sheets."""
    settings, component = build.settings, build.design.components[step.component]
    options = settings.sheet_options(component)
    bleeding = {component.name} if settings.preset or options.bleed else set()
    for_shop = bool(settings.preset) or settings.sheet_options().layout == "single"
    proofreader = Proofreader(build.design, bleeding, for_shop=for_shop)
    context.proofreader = proofreader

    # A step holds no pieces, since a worker may run it. So its stack is planned again here.
    stacks = build.component_stacks(component, step.lang, context)
    stack = next(each for each in stacks if each.kind == step.kind)._replace(name=step.name)
    if not step.sheets:
        result = StepResult(fingerprints=fingerprints_of(stack.pieces, Fingerprints()))
    else:
        chosen = None if step.chosen is None else stack.pieces_of(step.chosen)
        stack = stack.planned(chosen)
        sheets = [stack.sheets[index] for index in step.sheets]
        result = _draw_and_write(build, stack, sheets, files if step.writes else None, step.is_whole)
    result.findings = context.findings
    result.layer_use = proofreader.layers
    return result


def make_extra(step: ExtraStep, build: BuildPlan, context: RenderContext, files: StepFiles) -> StepResult:
    """Run an `ExtraStep`."""
    name = f"{step.name}.pdf"
    try:
        stack = step.stack(build, context)
    except MissingPhrase as missing:
        return StepResult([*context.findings, missing.finding(name)])
    except ValueError as error:
        return StepResult([*context.findings, left_out(step.name, step.component, error)])
    if stack is None:
        return StepResult(context.findings)
    result = _draw_and_write(build, stack, stack.sheets, files if step.writes else None, is_whole=True)
    pieces = [(piece.id, piece.outline, piece.two_sided) for piece in stack.pieces]
    result.shape = StackShape(stack.stock, replace(stack.options, imprint=Imprint()), pieces)
    result.findings = context.findings
    return result


def left_out(name: str, component: str | None, cause: object) -> Finding:
    """The warning for a box, or for a component's tuck box."""
    key = f"components.{component}.print.tuckbox" if component else ""
    return Finding("warning", f"{name}.pdf", f"left out, since {cause}", "box-left-out", key=key)


def _draw_and_write(
    build: BuildPlan, stack: Stack, sheets: Sequence[Sheet], files: StepFiles | None, is_whole: bool
) -> StepResult:
    """Draw some sheets of a stack, and write them unless there are no `files`.

    If they are not the whole stack they become a part, which `add_sheet_files` joins to the others.
    """
    fingerprints: list[str] = []
    bitmap_sizes: list[int] = []
    pages = _pages(build, stack, sheets, fingerprints)
    pictures: dict[str, Any] = {"image_dpi": build.settings.image_dpi, "on_bitmap": bitmap_sizes.append}
    if files is None:
        # Drawing the pages is what proofs them.
        for _ in pages:
            pass
    else:
        with files.open(f"{stack.name}.pdf") as file:
            if is_whole:
                write_pdf(pages, file, **_pdf_properties(build, stack), **pictures)
            else:
                write_part(pages, file, **pictures)
    return StepResult(fingerprints=fingerprints, bitmap_bytes=sum(bitmap_sizes))


def _pages(
    build: BuildPlan, stack: Stack, sheets: Sequence[Sheet], fingerprints: list[str]
) -> Iterator[Page]:
    """Draw each page when it is asked for. Each piece's fingerprint is added to `fingerprints`."""
    method = Fingerprints()
    label = stack.label(build.design)
    for sheet in sheets:
        faces = draw_pieces(sheet.pieces)
        for piece, sides in zip(sheet.pieces, faces, strict=True):
            fingerprints.append(method.of(sides, piece.outline))
        yield from sheet.pages(label, faces)
        build.advance(len(faces) if stack.is_pieces else 0)


def _pdf_properties(build: BuildPlan, stack: Stack) -> dict[str, Any]:
    # Backs that have sheets of their own come last too.
    duplex = "manual" if stack.duplex == "manual" else stack_printout(stack).duplex
    return {
        "title": f"{build.design.title(stack.lang)}: {stack.name}",
        "lang": stack.lang,
        "duplex": duplex,
    }


def add_sheet_files(build: BuildPlan, folder: OutputFolder) -> None:
    """Move each stack's PDF from its steps into the output folder."""
    for stack in build.stacks:
        name, results = f"{stack.name}.pdf", build.results[stack.name]
        parts = [result.files[name] for result in results]
        if len(parts) == 1:
            folder.add(name, parts[0])
        else:
            with folder.open(name) as file:
                join_parts(parts, file, **_pdf_properties(build, stack))
        build.note(*size_findings(build, stack, folder.staged(name).stat().st_size))


def size_findings(build: BuildPlan, stack: Stack, size: int) -> list[Finding]:
    """A warning if the stack's PDF of `size` bytes is very large, and mostly bitmaps."""
    bitmap_bytes = sum(result.bitmap_bytes for result in build.results[stack.name])
    if size <= _LARGE_BYTES or bitmap_bytes <= size / 2 or build.settings.image_dpi:
        return []
    message = (
        f"at {size / 1e6:,.0f} MB this file is hard to send, and slow to print. "
        "--image-dpi 300 caps the resolution of its pictures."
    )
    return [Finding("warning", f"{stack.name}.pdf", message, "large-pdf")]
