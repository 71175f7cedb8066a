"""What to buy, and which tools to have, to make a build's files into a game."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from printkit.job.job import Job
from printkit.job.printouts import Printout
from printkit.language.phrases import Phrases
from printkit.outputs.guide.files import GuideFile, guide_files
from printkit.sheets.machines import MACHINES

_STOCKS = ("card", "light", "sticker", "paper")
# What the paper glued to its two faces adds to a board, in millimetres.
_FACINGS = 0.2


def shopping_list(
    job: Job, lang: str, booklets: Sequence[Printout], say: Phrases, saved: Mapping[str, int] | None = None
) -> list[str]:
    """`saved` gives, by a stack's name, how many of its sheets need no paper or board of their own."""
    files = [file for file in guide_files(job, lang, booklets) if not file.for_shop]
    return [*_materials(job, files, say, saved or {}), *_tools(job, files, say)]


def _materials(job: Job, files: list[GuideFile], say: Phrases, saved: Mapping[str, int]) -> Iterator[str]:
    usual = job.settings.paper.name

    def sheets(count: int, paper: str) -> str:
        counted = say("sheets", n=count)
        return counted if paper == usual else say("sheets_sized", sheets=counted, paper=say.apart(paper))

    def needed(file: GuideFile) -> int:
        """Of paper. A mounted sheet that is saved takes its sheet of backs with it."""
        return file.printout.sheets - (
            saved.get(file.stack.name, 0) * (1 + file.mounted) if file.stack else 0
        )

    rules = [file for file in files if file.kind == "booklet" and file.paper != usual]
    papers, boards = Counter[tuple[str, str]](), Counter[tuple[float, str]]()
    for file in files:
        if file.kind not in ("stickers", "nets", "leaflet") and file not in rules:
            papers["paper" if file.stock == "board" else file.stock, file.paper] += needed(file)
        if file.stock == "board":
            thickness = job.settings.thickness(file.component)
            bare = round(max(thickness - _FACINGS, thickness / 2), 1)
            boards[bare, file.paper] += needed(file) // (1 + file.mounted)
    for (stock, paper), count in sorted((+papers).items(), key=lambda entry: _STOCKS.index(entry[0][0])):
        yield say(f"buy_{stock}", sheets=sheets(count, paper))
    for file in rules:
        yield say("buy_rules", sheets=say("sheets", n=file.printout.sheets), paper=say.apart(file.paper))
    for file in files:
        if file.kind == "leaflet" and needed(file):
            yield say("buy_leaflet", sheets=sheets(needed(file), file.paper))
    for (thickness, paper), count in (+boards).items():
        yield say("buy_board", sheets=sheets(count, paper), thickness=thickness)
    dice = ([file for file in files if file.kind == kind] for kind in ("stickers", "nets"))
    for stickers, nets in zip(*dice, strict=True):
        shape = stickers.component.shape
        blanks = say(
            "blank_solids" if shape.solid else "blank_dice",
            n=nets.printout.pieces,
            size=round(shape.size, 1),
            faces=len(shape.faces),
        )
        yield say(
            "buy_dice" if needed(stickers) else "buy_dice_shared",
            dice=blanks,
            stickers=sheets(needed(stickers), stickers.paper),
            nets=sheets(nets.printout.sheets, nets.paper),
        )


def _tools(job: Job, files: list[GuideFile], say: Phrases) -> Iterator[str]:
    by_machine = job.settings.sheet_options().marks in MACHINES
    methods = {method for file in files for method in file.methods}
    folds = any(file.is_scored or file.printout.duplex == "fold" for file in files)
    needs = {
        "machine": by_machine and bool(methods),
        "knife": any(file.kind == "leaflet" for file in files) if by_machine else bool(methods),
        "scissors": not by_machine and "scissors" in methods,
        "removable": not by_machine and "taped" in methods,
        "scorer": folds,
        "glue": folds or any(file.stock == "board" for file in files),
        "tape": any(file.is_split and (file.is_scored or not file.is_labelled_beside) for file in files),
        "stapler": any(file.is_stapled for file in files),
    }
    if tools := [say(f"tool_{tool}") for tool, needed in needs.items() if needed]:
        yield say("buy_tools", tools=say.listed(tools))
