"""The guide's easier ways: those that would save this build ink, work or a purchase."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from printkit.booklet.blocks import Block, Paragraph, Picture
from printkit.design.tableau import Placed, Tableau
from printkit.drawing.tableau import draw_tableau
from printkit.job.stacks import is_deck
from printkit.outputs.guide.cutting import duration, minutes
from printkit.outputs.guide.files import GuideFile
from printkit.outputs.guide.wording import PICTURE, Wording, bullets, words
from printkit.sheets.machines import MACHINES
from printkit.sheets.packing import pack

# Two layers of card, in millimetres.
_DOUBLED = 0.7
# Nobody keeps more of a die's meanings in mind.
_MOST_SWAPS = 6


def easier_ways(guide: Wording) -> list[Block]:
    pieces = guide.having("pieces")
    low_ink = [guide.say("easy_ink")] if pieces and guide.job.settings.ink == "full" else []
    folded = guide.steps(easy_fold=[file for file in pieces if _could_fold(file) and not file.mounted])
    return bullets([*low_ink, *folded, *_card_for_board(guide), *_doubled(guide), *_ordinary_dice(guide)])


def _could_fold(file: GuideFile) -> bool:
    """Has it backs of their own, and would each piece still fit on half a sheet?"""
    stack = file.stack
    if stack is None or stack.duplex not in ("long", "short") or stack.is_split:
        return False
    return pack(stack.pieces[0].outline, replace(stack.options, duplex="fold"), True, 1) is not None


def _card_for_board(guide: Wording) -> Iterator[str]:
    if boards := [file for file in guide.having("pieces") if file.stock == "board"]:
        before, after = (
            sum(minutes(file.effort(stock).seconds) for file in boards) for stock in ("board", "card")
        )
        line = guide.say("easy_card", files=guide.named(boards))
        if after < before and guide.marks not in (*MACHINES, "none"):
            line = guide.say("easy_saving", line=line, time=duration(guide, before - after))
        yield line


def _doubled(guide: Wording) -> Iterator[str]:
    """Tiles and counters of plain card, which are hard to pick up."""
    say, settings = guide.say, guide.job.settings
    tiles = [
        file
        for file in guide.having("pieces")
        if file.stock == "card" and not (is_deck(file.component) or file.is_scored or file.is_split)
    ]
    one_sided = [file for file in tiles if file.stack and file.stack.duplex == "none"]
    two_sided = [file for file in tiles if _could_fold(file)]
    for key, files in (("easy_double", one_sided), ("easy_double_fold", two_sided)):
        if files:
            line = say(key, files=guide.named(files))
            is_tight = guide.having("box") and any(settings.thickness(f.component) < _DOUBLED for f in files)
            yield say("easy_room", line=line) if is_tight else line


def _ordinary_dice(guide: Wording) -> Iterator[Paragraph]:
    say, edition = guide.say, guide.job.edition(guide.lang)
    for file in guide.having("stickers"):
        die, swaps = file.component, _swaps(file.component.shape.faces)
        # Dice of several kinds could no longer be told apart.
        if len(die.items) > 1 or len(swaps) > _MOST_SWAPS:
            continue
        dice = say(
            "plain_solids" if die.shape.solid else "plain_dice", n=die.pieces, faces=len(die.shape.faces)
        )
        drawn = (
            draw_tableau(edition, Tableau((Placed(die.name, die.items[0].id, 0, 0, face=face),)))
            for face in swaps.values()
        )
        meanings = say.listed(
            say("dice_swap", n=number, face=_face(guide, face)) for number, face in swaps.items()
        )
        yield words(
            say("easy_dice" if swaps else "easy_numbers", dice=dice, meanings=meanings),
            [Picture(each.node, each.width, each.height) for each in drawn],
        )


def _swaps(faces: Sequence[Any]) -> dict[int, Any]:
    """The numbers of an ordinary die that must stand for other faces. A number that the die has stays."""
    others, free = list(faces), []
    for number in range(1, len(faces) + 1):
        if number in others:
            others.remove(number)
        else:
            free.append(number)
    return dict(zip(free, others, strict=True))


def _face(guide: Wording, face: Any) -> str:
    """Its picture; and its name too, if that is a word of the guide's language."""
    is_word = isinstance(face, str) and face.replace(" ", "").isalpha()
    if is_word and guide.lang == guide.job.design.languages[0]:
        return guide.say("dice_face", name=guide.say.apart(face), picture=PICTURE)
    return PICTURE
