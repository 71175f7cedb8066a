"""The guide's section on cutting: how long it takes, and a method for each kind of sheet."""

from collections.abc import Iterator, Sequence

from printkit.booklet.blocks import Block, Table
from printkit.language.counting import NO_BREAK
from printkit.outputs.guide.diagrams import Diagrams
from printkit.outputs.guide.files import GuideFile
from printkit.outputs.guide.wording import Wording, bullets, figures, words
from printkit.sheets.form import Form
from printkit.sheets.machines import MACHINES

_PICTURES_ACROSS = 3
_ROUNDED_TO_MINUTES = 5


def cutting(guide: Wording, diagrams: Diagrams) -> Iterator[Block]:
    say, marks = guide.say, guide.marks
    files = guide.having("pieces", "stickers", "nets", "leaflet")
    if marks in MACHINES:
        yield words(say(f"cut_{marks}"))
        return
    if files and marks == "none":
        yield words(say("cut_unmarked"))
    elif files:
        yield _workload(guide)
        yield from _methods(guide, diagrams, files)
    if files and not guide.pack and {"svg", "dxf"} & set(guide.job.settings.formats):
        yield words(say("cut_files"))


def minutes(seconds: float) -> int:
    return _ROUNDED_TO_MINUTES * max(1, round(seconds / 60 / _ROUNDED_TO_MINUTES))


def duration(guide: Wording, total_minutes: int) -> str:
    hours, rest = divmod(total_minutes, 60)
    key = "time_minutes" if not hours else "time_both" if rest else "time_hours"
    return guide.say(key, hours=hours, minutes=rest).replace(" ", NO_BREAK)


def _workload(guide: Wording) -> Table:
    """A die is either stickered or folded, so the total counts only its stickers."""
    say, rows, cuts, time = guide.say, [], 0, 0
    for file in (each for each in guide.files if each.stack):
        made, seconds = file.effort()
        tools = say.listed(say(f"by_{method}") for method in file.methods)
        rows.append((guide.name(file), tools, guide.show(made), duration(guide, minutes(seconds))))
        if file.kind != "nets":
            cuts, time = cuts + made, time + minutes(seconds)
    if len(rows) > 1:
        label = say("cut_total_stickers" if guide.having("nets") else "cut_total")
        rows.append((label, "", guide.show(cuts), duration(guide, time)))
    return guide.table(("what" if guide.pack else "file", "tool", "cuts", "time"), rows)


def _methods(guide: Wording, diagrams: Diagrams, files: Sequence[GuideFile]) -> Iterator[Block]:
    def using(*methods: str) -> list[GuideFile]:
        return [file for file in files if set(methods) & set(file.methods)]

    say = guide.say
    if guide.pack and guide.pack.panels:
        yield words(say("cut_panels"))
    if using("ruler", "taped"):
        yield words(say("cut_knife"))
    if using("guillotine"):
        yield words(say("cut_guillotine"))
    # Straight after the words that speak of them, so that both stay on one page.
    yield from _pictures(guide, diagrams, [file for file in files if file.kind != "leaflet"])
    yield from bullets(
        guide.steps(
            cut_taped=using("taped"),
            cut_rows=using("ruler"),
            cut_edges=using("edges"),
            cut_scissors=using("scissors"),
        )
    )
    if guide.marks != "guillotine" and any(file.stock != "board" for file in using("ruler", "taped")):
        yield words(say("cut_guillotine_hint"))


def _pictures(guide: Wording, diagrams: Diagrams, files: Sequence[GuideFile]) -> Iterator[Block]:
    """Of each first sheet that is cut right across. Files that are cut alike share one."""
    alike: dict[object, tuple[Form, str, list[GuideFile]]] = {}
    for file in files:
        assert file.stack is not None
        form, method = file.stack.sheets[0].form, file.methods[0]
        if form.cuts:
            alike.setdefault((method, *form.cuts), (form, method, []))[2].append(file)
    shown = [
        (
            diagrams.cuts(form, method),
            guide.say(
                "cut_caption_strips" if method == "guillotine" else "cut_caption",
                files=guide.named(same),
                n=len(form.cuts),
            ),
        )
        for form, method, same in alike.values()
    ]
    rows = -(-len(shown) // _PICTURES_ACROSS)
    for row in range(rows):
        yield figures(shown[len(shown) * row // rows : len(shown) * (row + 1) // rows])
