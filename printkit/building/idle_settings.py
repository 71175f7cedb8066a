"""Warns of print options that have no effect in this build, or cannot do what they ask."""

from collections.abc import Iterator, Sequence

from printkit.building.settings import Settings
from printkit.building.stacks import Stack
from printkit.core.errors import Finding
from printkit.sheets.options import FLIPS

_PAPER_FLAGS = ("back_offset", "printer", "marks", "skip", "gap")
_SHEET_FLAGS = ("margin", "layout", "duplex", "tool", *_PAPER_FLAGS)


def setting_findings(settings: Settings, stacks: Sequence[Stack]) -> Iterator[Finding]:
    """Warnings about the options, once the stacks have their sheets."""
    for key, cause in _idle(settings, stacks):
        if settings.is_flag(key):
            yield Finding("warning", settings.place(key), f"this has no effect, since {cause}", "no-effect")
    if {"pdf", "svg"} & set(settings.formats):
        for stack in stacks:
            yield from _short_bleed(settings, stack)
            yield from _lost_backs(settings, stack)


def _idle(settings: Settings, stacks: Sequence[Stack]) -> Iterator[tuple[str, str]]:
    """Each option that would have no effect, with the reason."""
    formats, options = set(settings.formats), settings.sheet_options()
    if not formats & {"png", "tts"} and options.marks != "cricut":
        yield "dpi", "no PNG file is made. Add png to --format, or did you mean --image-dpi?"
    if "pdf" not in formats:
        yield "image_dpi", "no PDF file is made. Add pdf to --format, or did you mean --dpi?"
    if not settings.box and "tts" not in formats and all(stack.stock != "board" for stack in stacks):
        yield "thickness", "no box is made. Leave out --no-box."
    if formats <= {"png", "tts", "html"} and options.marks != "cricut":
        for key in _SHEET_FLAGS:
            yield key, "no sheets are made. Add pdf to --format."
    elif stacks and all(stack.options.layout == "single" for stack in stacks):
        for key in _PAPER_FLAGS:
            yield key, "--layout single puts each face on a page of its own size."
    elif stacks and not any(stack.duplex in FLIPS for stack in stacks):
        yield "back_offset", "no sheet is printed on both sides. Leave it out, or check --duplex."
        # A booklet is turned by hand too.
        if options.duplex not in ("none", "manual") and all(stack.duplex == "none" for stack in stacks):
            yield "duplex", 'none of these pieces has a back. Leave it out, or give them a "back".'


def _short_bleed(settings: Settings, stack: Stack) -> Iterator[Finding]:
    """Warn if a bleed was asked for, but the pieces touch and so have none between them."""
    sheet, bleed = stack.sheets[0], stack.options.bleed
    asked = stack.kind == "pieces" and bleed and settings.is_given("bleed", stack.component)
    if asked and sheet.form.grid.touching and stack.options.gap is None and len(sheet.pieces) > 1:
        yield Finding(
            "warning",
            settings.place("bleed", stack.component),
            f"{stack.name}.pdf has a bleed of {bleed:g} mm only round the outside, since its pieces "
            "share their edges to fill the sheet. Did you mean --layout machine, which gives each its own?",
            "no-effect",
            key=f"components.{stack.component.name}" if stack.component else "",
        )


def _lost_backs(settings: Settings, stack: Stack) -> Iterator[Finding]:
    """Warn if `--back-offset` moves the backs off the paper."""
    right, down = stack.options.back_offset
    if not (right or down) or stack.duplex not in FLIPS:
        return
    over = 0.0
    for form in {sheet.form for sheet in stack.sheets}:
        for slot in form.backs:
            for x, y in slot.outline:
                over = max(over, -x - right, x + right - form.width, -y - down, y + down - form.height)
    if over > 0:
        yield Finding(
            "warning",
            settings.place("back_offset"),
            f"the backs of {stack.name}.pdf leave the paper by {over:.1f} mm. Printers drift 4 mm or "
            "less: check the unit and the flip edge, or widen --margin.",
            "backs-off-paper",
        )
