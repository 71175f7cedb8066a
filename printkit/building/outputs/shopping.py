"""The shopping list: what to buy, and which tools to have, to carry out a copy's plan."""

from collections import Counter
from collections.abc import Iterator

from printkit.building.outputs.copy_plan import CopyPlan
from printkit.language.phrases import Phrases
from printkit.sheets.machines import MACHINES

_STOCKS = ("card", "light", "sticker", "paper")
# What the paper glued to its two sides adds to a board, in millimetres.
_FACINGS = 0.2


def shopping_list(plan: CopyPlan, say: Phrases) -> list[str]:
    """One line for each thing to get. `say` has the guide's phrases, in any language."""
    lines = [*_paper(plan, say), *_board(plan, say), *_dice(plan, say)]
    tools = [say(f"tool_{tool}") for tool in plan.tools]
    if tools:
        lines.append(say("buy_tools", tools=say.listed(tools)))
    return lines


def _sheets(plan: CopyPlan, say: Phrases, count: int, paper: str) -> str:
    """A number of sheets, with their size if that is not the build's own."""
    counted = say("sheets", n=count)
    if paper == plan.build.settings.paper.name:
        return counted
    return say("sheets_sized", sheets=counted, paper=say.isolated(paper))


def _paper(plan: CopyPlan, say: Phrases) -> Iterator[str]:
    counts: Counter[tuple[str, str]] = Counter()
    for_rules = []
    for batch in plan.having("pieces", "box", "tuckbox", "booklet", "leaflet"):
        paper, needed = batch.printout.paper, batch.paper_needed
        if not needed:
            continue
        if batch.kind == "leaflet":
            for_rules.append(say("buy_leaflet", sheets=_sheets(plan, say, needed, paper)))
        elif batch.kind == "booklet" and paper != plan.build.settings.paper.name:
            for_rules.append(say("buy_rules", sheets=say("sheets", n=needed), paper=say.isolated(paper)))
        else:
            stock = "paper" if batch.stock == "board" else batch.stock
            counts[stock, paper] += needed
    for stock, paper in sorted(counts, key=lambda key: _STOCKS.index(key[0])):
        # A machine cuts the two layers apart, so nothing is folded.
        key = "buy_light_glued" if stock == "light" and plan.tool in MACHINES else f"buy_{stock}"
        yield say(key, sheets=_sheets(plan, say, counts[stock, paper], paper))
    yield from for_rules


def _board(plan: CopyPlan, say: Phrases) -> Iterator[str]:
    counts: Counter[tuple[float, str]] = Counter()
    for batch in plan.at_home:
        if batch.stock != "board" or not batch.paper_needed:
            continue
        finished = plan.build.settings.thickness(batch.component)
        bare = round(max(finished - _FACINGS, finished / 2), 1)
        # Only the fronts are glued to board.
        fronts = batch.paper_needed // 2 if batch.has_separate_backs else batch.paper_needed
        counts[bare, batch.printout.paper] += fronts
    for (thickness, paper), count in counts.items():
        yield say("buy_board", sheets=_sheets(plan, say, count, paper), thickness=thickness)


def _dice(plan: CopyPlan, say: Phrases) -> Iterator[str]:
    """Each kind of die is either stickered or folded. A reprint has both forms too."""
    for stickers, nets in zip(plan.having("stickers"), plan.having("nets"), strict=True):
        shape = stickers.component.shape
        blanks = say(
            "blank_solids" if shape.solid else "blank_dice",
            n=nets.printout.pieces,
            size=round(shape.size, 1),
            faces=len(shape.faces),
        )
        yield say(
            "buy_dice" if stickers.paper_needed else "buy_dice_shared",
            dice=blanks,
            stickers=_sheets(plan, say, stickers.paper_needed, stickers.printout.paper),
            nets=_sheets(plan, say, nets.paper_needed, nets.printout.paper),
        )
