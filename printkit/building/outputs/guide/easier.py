"""The guide's easier ways: those that would save this copy ink, work or a purchase."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from printkit.booklet.blocks import Block, Paragraph, Picture
from printkit.building.outputs.copy_plan import Batch
from printkit.building.outputs.guide.cutting import duration, minutes
from printkit.building.outputs.guide.wording import PICTURE, Wording, bullets, words
from printkit.building.stacks import is_deck
from printkit.design.tableau import Placed, Tableau
from printkit.faces.tableau import draw_tableau
from printkit.sheets.packing import pack

# Two layers of card, in millimetres.
_DOUBLED = 0.7
# Nobody keeps more of a die's meanings in mind.
_MOST_SWAPS = 6


def easier_ways(guide: Wording) -> list[Block]:
    """A list of the ways that apply, which may be empty."""
    return bullets([*_printing(guide), *_card_for_board(guide), *_doubled(guide), *_ordinary_dice(guide)])


def _printing(guide: Wording) -> Iterator[str]:
    pieces = guide.plan.having("pieces")
    if pieces and guide.build.settings.ink == "full":
        yield guide.advice("easy_ink", "ink_low")
    if any(batch.printout.duplex in ("long", "short") for batch in pieces):
        yield guide.advice("easy_manual", "duplex_manual")
    foldable = [batch for batch in pieces if _could_fold(batch)]
    if foldable:
        yield guide.advice("easy_fold", "duplex_fold", files=guide.named(foldable))


def _could_fold(batch: Batch) -> bool:
    """Is it printed on both sides and cut by hand, and would each piece still fit on half a sheet?"""
    if batch.stack is None or not batch.is_two_sided or batch.is_split or batch.is_machine_cut:
        return False
    folded = replace(batch.stack.options, duplex="fold")
    return pack(batch.stack.pieces[0].outline, folded, two_sided=True, count=1) is not None


def _card_for_board(guide: Wording) -> Iterator[str]:
    boards = [batch for batch in guide.plan.having("pieces") if batch.stock == "board"]
    if not boards:
        return
    on_board = sum(minutes(batch.effort("board").seconds) for batch in boards)
    on_card = sum(minutes(batch.effort("card").seconds) for batch in boards)
    line = guide.say("easy_card", files=guide.named(boards))
    if on_card < on_board and guide.build.settings.sheet_options().marks != "none":
        line = guide.say("easy_saving", line=line, time=duration(guide, on_board - on_card))
    yield line


def _doubled(guide: Wording) -> Iterator[str]:
    """For tiles and counters of plain card, which are hard to pick up. Only a knife cuts two layers well."""
    if guide.plan.tool not in ("knife", "guillotine"):
        return
    tiles = []
    for batch in guide.plan.having("pieces"):
        if batch.stock == "card" and not (is_deck(batch.component) or batch.is_scored or batch.is_split):
            tiles.append(batch)
    one_sided = [batch for batch in tiles if not batch.is_two_sided]
    two_sided = [batch for batch in tiles if _could_fold(batch)]
    for key, batches in (("easy_double", one_sided), ("easy_double_fold", two_sided)):
        if not batches:
            continue
        line = guide.say(key, files=guide.named(batches))
        thinnest = min(guide.build.settings.thickness(batch.component) for batch in batches)
        if guide.plan.having("box") and thinnest < _DOUBLED:
            line = guide.advice("easy_room", line=line)
        yield line


def _ordinary_dice(guide: Wording) -> Iterator[Paragraph]:
    say, context = guide.say, guide.build.context(guide.lang)
    for batch in guide.plan.having("stickers"):
        die = batch.component
        swaps = _swaps(die.shape.faces)
        # Dice of several kinds could no longer be told apart.
        if len(die.items) > 1 or len(swaps) > _MOST_SWAPS:
            continue
        meanings, pictures = [], []
        for number, value in swaps.items():
            meanings.append(say("dice_swap", n=number, face=_shown_value(guide, value)))
            figure = draw_tableau(context, Tableau((Placed(die.name, die.items[0].id, 0, 0, face=value),)))
            pictures.append(Picture(figure.node, figure.width, figure.height))
        kind = "plain_solids" if die.shape.solid else "plain_dice"
        dice = say(kind, n=die.pieces, faces=len(die.shape.faces))
        key = "easy_dice" if swaps else "easy_numbers"
        yield words(say(key, dice=dice, meanings=say.listed(meanings)), pictures)


def _swaps(values: Sequence[Any]) -> dict[int, Any]:
    """The numbers of an ordinary die that must stand for other values. A number that the die has stays."""
    others = list(values)
    free = []
    for number in range(1, len(values) + 1):
        if number in others:
            others.remove(number)
        else:
            free.append(number)
    return dict(zip(free, others, strict=True))


def _shown_value(guide: Wording, value: Any) -> str:
    """Its picture; and its name too, if that is a word of the guide's language."""
    is_word = isinstance(value, str) and value.replace(" ", "").isalpha()
    if is_word and guide.lang == guide.build.design.languages[0]:
        return guide.say("dice_face", name=guide.say.isolated(value), picture=PICTURE)
    return PICTURE
