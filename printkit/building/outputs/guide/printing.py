"""The guide's section on printing: which file goes on which paper, and the printer's settings."""

from collections.abc import Iterator, Sequence

from printkit.booklet.blocks import Block
from printkit.building.outputs.copy_plan import PrintFile
from printkit.building.outputs.guide.wording import Wording, bullets, words
from printkit.language.catalogues import NO_BREAK


def printing(guide: Wording) -> Iterator[Block]:
    """The PDFs and how to print them. Cricut's images come first, since its own program prints those."""
    say, plan = guide.say, guide.plan
    images = [file for file in plan.files if file.image]
    for_shop = [file for file in plan.files if file.is_for_shop]
    pdfs = [file for file in plan.files if not file.image and not file.is_for_shop]
    if for_shop:
        yield words(say("print_shop", files=guide.files(for_shop)))
    if images:
        yield words(say("print_cricut"))
        yield from bullets(_cricut_steps(guide), first=1)
        yield guide.table(("file", "holds", "paper", "size"), [_image_row(guide, file) for file in images])
    if images and pdfs:
        yield words(say("print_rest"))
    if pdfs:
        yield guide.table(
            ("file", "holds", "paper", "sheets", "sides"), [_pdf_row(guide, file) for file in pdfs]
        )
        yield from bullets([*_settings(guide, pdfs), *_both_sides(guide, pdfs)], first=1)
    if plan.rules and guide.in_zip:
        yield words(say("print_screen", file=guide.path(plan.rules)))


def _cricut_steps(guide: Wording) -> Iterator[str]:
    say, nets = guide.say, guide.plan.having("nets")
    yield say("print_cricut_upload")
    yield say("print_cricut_size")
    yield say("print_cricut_make")
    if nets:
        yield say("print_cricut_nets", files=guide.named(nets))


def _image_row(guide: Wording, file: PrintFile) -> tuple[str, ...]:
    assert file.image is not None
    say = guide.say
    held = guide.named(file.holds)
    if file.image.is_backs:
        held = say("holds_backs", name=held)
    paper = say("sheets_sized", sheets=say(f"paper_{file.stock}"), paper=say.isolated(file.paper))
    width, height = file.image.size
    centimetres = say("size_cm", width=round(width / 10, 2), height=round(height / 10, 2))
    inches = say("size_in", width=round(width / 25.4, 3), height=round(height / 25.4, 3))
    size = "\n".join(line.replace(" ", NO_BREAK) for line in (centimetres, inches))
    return guide.file(file), held, paper, size


def _pdf_row(guide: Wording, file: PrintFile) -> tuple[str, ...]:
    say = guide.say
    held = []
    for batch, pages in file.holds.items():
        if guide.plan.pack:
            held.append(say("holds_pages", name=guide.name(batch), n=len(pages), pages=_ranges(guide, pages)))
        else:
            held.append(say(f"holds_{batch.kind}", n=batch.printout.pieces))
    if file.sides == "manual":
        fronts = _ranges(guide, range(1, file.sheets + 1))
        backs = _ranges(guide, range(file.sheets + 1, 2 * file.sheets + 1))
        sides = say("sides_manual", n=file.sheets, fronts=fronts, backs=backs)
    else:
        sides = say(f"sides_{file.sides}")
    return guide.file(file), "\n".join(held), say(f"paper_{file.stock}"), guide.show(file.sheets), sides


def _ranges(guide: Wording, pages: Sequence[int]) -> str:
    """Sorted page numbers as a list, with each run as its first and its last."""
    runs: list[list[int]] = []
    for page in pages:
        if runs and runs[-1][-1] == page - 1:
            runs[-1].append(page)
        else:
            runs.append([page])
    shown = []
    for run in runs:
        if len(run) == 1:
            shown.append(guide.show(run[0]))
        else:
            shown.append(guide.say("page_range", first=run[0], last=run[-1]))
    return guide.say.listed(shown)


def _has_cut_sheets(file: PrintFile) -> bool:
    """Only such sheets have a footer, and take a printer's correction. A booklet's do not."""
    return any(batch.stack for batch in file.holds)


def _settings(guide: Wording, pdfs: Sequence[PrintFile]) -> Iterator[str]:
    say, plan, settings = guide.say, guide.plan, guide.build.settings
    usual = settings.paper.name
    yield say("print_scale", paper=say.isolated(usual))
    for paper in dict.fromkeys(file.paper for file in pdfs if file.paper != usual):
        files = [file for file in pdfs if file.paper == paper]
        key = "print_paper" if any(map(_has_cut_sheets, files)) else "print_rules"
        yield say(key, files=guide.files(files), paper=say.isolated(paper))
    if plan.pack and plan.having("nets") and plan.tool != "cricut":
        yield say("print_nets", files=guide.named(plan.having("nets")))
    if any(file.stock in ("card", "light") for file in pdfs):
        yield say("print_card")
    if any(map(_has_cut_sheets, pdfs)):
        yield say("print_ruler")
        if settings.printer:
            yield say("print_profile", printer=say.isolated(settings.printer))
    labels = [batch for batch in plan.at_home if batch.stack and batch.stack.options.is_label_sheet]
    if labels:
        yield say("print_labels", files=guide.named(labels))


def _both_sides(guide: Wording, pdfs: Sequence[PrintFile]) -> Iterator[str]:
    say = guide.say
    by_hand = [file for file in pdfs if file.sides == "manual"]
    by_printer = [file for file in pdfs if file.sides in ("long", "short")]
    has_backs = any(batch.is_two_sided for batch in guide.plan.having("pieces"))
    if by_hand:
        trial = next(filter(_has_cut_sheets, by_hand), by_hand[0])
        yield say("print_trial", file=guide.file(trial), front=1, back=trial.sheets + 1)
        yield say("print_trial_sheets" if _has_cut_sheets(trial) else "print_trial_rules")
        yield say("print_by_hand")
    if by_hand and has_backs:
        yield guide.advice("print_drift")
    elif any(map(_has_cut_sheets, by_printer)):
        yield guide.advice("print_backs")
    if by_printer and not has_backs:
        # Only the rules are two-sided, so nothing says that this printer can turn a sheet.
        yield say("print_odd_even", files=guide.files(by_printer))
