"""The guide's section on cutting: how long it takes, and a method for each kind of sheet."""

import math
from collections.abc import Iterator, Sequence

from printkit.booklet.blocks import Block, Table
from printkit.building.outputs.copy_plan import Batch, PlannedCut
from printkit.building.outputs.guide.diagrams import Diagrams
from printkit.building.outputs.guide.wording import Wording, bullets, figures, words
from printkit.language.catalogues import NO_BREAK
from printkit.sheets.machines import MARK_ARM, MARK_INSET, MARK_LINE
from printkit.sheets.sheet import Form

_PICTURES_ACROSS = 3
_ROUNDED_TO_MINUTES = 5


def cutting(guide: Wording, diagrams: Diagrams) -> Iterator[Block]:
    """What Silhouette's machine cuts, and then what is cut by hand. Cricut cuts as it prints."""
    plan, settings = guide.plan, guide.build.settings
    if plan.cut_files:
        yield from _silhouette(guide)
    to_cut = plan.having("pieces", "stickers", "nets", "leaflet")
    by_hand = [batch for batch in to_cut if not batch.is_machine_cut]
    if not by_hand:
        return
    if by_hand != to_cut:
        yield words(guide.say("cut_rest"))
    if settings.sheet_options().marks == "none":
        yield words(guide.advice("cut_unmarked", "choose_tool"))
    else:
        yield _workload(guide)
        yield from _methods(guide, diagrams, by_hand)
    if by_hand == to_cut and not plan.pack and {"svg", "dxf"} & set(settings.formats):
        yield words(guide.say("cut_files"))


def _silhouette(guide: Wording) -> Iterator[Block]:
    say = guide.say
    steps = [
        say("cut_studio_setup", length=MARK_ARM, thickness=MARK_LINE, inset=MARK_INSET),
        say("cut_studio_open"),
        say("cut_studio_send"),
    ]
    yield from bullets(steps, first=1)
    rows = [_cut_file_row(guide, cut) for cut in guide.plan.cut_files]
    yield guide.table(("cut_file", "printed", "page", "size_mm", "position"), rows)


def _cut_file_row(guide: Wording, cut: PlannedCut) -> tuple[str, ...]:
    left, top, width, height = (round(length, 1) for length in cut.cut_file.extent)
    return (
        guide.path(cut.path),
        guide.file(cut.file),
        guide.show(cut.page),
        guide.say("size_mm", width=width, height=height).replace(" ", NO_BREAK),
        guide.say("position_mm", left=left, top=top).replace(" ", NO_BREAK),
    )


def minutes(seconds: float) -> int:
    """An estimate, rounded to five minutes and never less than that."""
    return _ROUNDED_TO_MINUTES * max(1, round(seconds / 60 / _ROUNDED_TO_MINUTES))


def duration(guide: Wording, total_minutes: int) -> str:
    """In hours and minutes, on one line."""
    hours, rest = divmod(total_minutes, 60)
    if not hours:
        key = "time_minutes"
    elif not rest:
        key = "time_hours"
    else:
        key = "time_both"
    return guide.say(key, hours=hours, minutes=rest).replace(" ", NO_BREAK)


def _workload(guide: Wording) -> Table:
    say, plan = guide.say, guide.plan
    by_hand = [batch for batch in plan.at_home if batch.stack and not batch.is_machine_cut]
    rows = []
    total_cuts = total_minutes = 0
    for batch in by_hand:
        cuts, seconds = batch.effort()
        tools = say.listed(say(f"by_{method}") for method in batch.methods)
        rows.append((guide.name(batch), tools, guide.show(cuts), duration(guide, minutes(seconds))))
        # A die is either stickered or folded, so the total counts only its stickers.
        if batch.kind != "nets":
            total_cuts += cuts
            total_minutes += minutes(seconds)
    if len(rows) > 1:
        label = say("cut_total_stickers" if plan.having("nets") else "cut_total")
        rows.append((label, "", guide.show(total_cuts), duration(guide, total_minutes)))
    return guide.table(("what" if guide.names_things else "file", "tool", "cuts", "time"), rows)


def _methods(guide: Wording, diagrams: Diagrams, batches: Sequence[Batch]) -> Iterator[Block]:
    say, plan = guide.say, guide.plan
    along_ruler = [batch for batch in batches if {"ruler", "taped"} & set(batch.methods)]
    if plan.pack and plan.pack.panels:
        yield words(say("cut_panels"))
    if any("guillotine" in batch.methods for batch in batches):
        yield words(say("cut_guillotine"))
    if along_ruler:
        yield words(say("cut_knife"))
    # Straight after the words that speak of them, so that both stay on one page.
    yield from _pictures(guide, diagrams, batches)
    yield from bullets(guide.steps("cut"))
    if plan.tool == "knife" and any(batch.stock != "board" for batch in along_ruler):
        yield words(guide.advice("cut_guillotine_hint", "tool_guillotine"))


def _pictures(guide: Wording, diagrams: Diagrams, batches: Sequence[Batch]) -> Iterator[Block]:
    """Of each first sheet that is cut right across. Batches that are cut alike share one."""
    alike: dict[object, tuple[Form, list[Batch]]] = {}
    for batch in batches:
        assert batch.stack is not None
        form, method = batch.stack.sheets[0].form, batch.methods[0]
        # The small rules need no picture, unless nothing else shows the order of the cuts.
        is_obvious = batch.kind == "leaflet" and bool(alike)
        if form.cuts and method != "scissors" and not is_obvious:
            alike.setdefault((method, *form.cuts), (form, []))[1].append(batch)
    shown = []
    for form, same in alike.values():
        method = same[0].methods[0]
        key = "cut_caption_strips" if method == "guillotine" else "cut_caption"
        shown.append((diagrams.cuts(form, method), guide.say(key, files=guide.named(same), n=len(form.cuts))))
    rows = math.ceil(len(shown) / _PICTURES_ACROSS)
    for row in range(rows):
        yield figures(shown[len(shown) * row // rows : len(shown) * (row + 1) // rows])
