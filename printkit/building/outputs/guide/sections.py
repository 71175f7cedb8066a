"""The guide's sections on what to buy, how to print, how to cut, and easier ways."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from printkit.booklet.blocks import Block, Paragraph, Picture, Table
from printkit.building.outputs.guide.files import (
    PICTURE,
    GuideFile,
    Wording,
    bullets,
    figures,
    guide_files,
    words,
)
from printkit.building.outputs.guide.handwork import Diagrams
from printkit.building.outputs.pack import PackFile
from printkit.building.plan import BuildPlan
from printkit.building.printouts import Printout
from printkit.building.stacks import is_deck
from printkit.design.tableau import Placed, Tableau
from printkit.faces.tableau import draw_tableau
from printkit.language.catalogues import NO_BREAK
from printkit.language.phrases import Phrases
from printkit.sheets.machines import MACHINES
from printkit.sheets.packing import pack
from printkit.sheets.sheet import Form

# What to buy, and which tools to have, to make a build's files into a game.


_STOCKS = ("card", "light", "sticker", "paper")
# What the paper glued to its two faces adds to a board, in millimetres.
_FACINGS = 0.2


def shopping_list(
    build: BuildPlan,
    lang: str,
    booklets: Sequence[Printout],
    say: Phrases,
    saved: Mapping[str, int] | None = None,
) -> list[str]:
    """`saved` gives, by a stack's name, how many of its sheets need no paper or board of their own."""
    files = [file for file in guide_files(build, lang, booklets) if not file.for_shop]
    return [*_materials(build, files, say, saved or {}), *_tools(build, files, say)]


def _materials(
    build: BuildPlan, files: list[GuideFile], say: Phrases, saved: Mapping[str, int]
) -> Iterator[str]:
    usual = build.settings.paper.name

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
            thickness = build.settings.thickness(file.component)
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


def _tools(build: BuildPlan, files: list[GuideFile], say: Phrases) -> Iterator[str]:
    by_machine = build.settings.sheet_options().marks in MACHINES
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


# The guide's section on printing: which file goes on which paper, and the printer's settings.


_COLUMNS = ("file", "holds", "paper", "sheets", "sides")


def printing(guide: Wording) -> Iterator[Block]:
    say = guide.say
    shop = [file for file in guide.listed if file.for_shop]
    if guide.pack:
        shop_paths = {file.printout.path for file in shop}
        at_shop = [file for file in guide.pack.files if shop_paths & file.holds.keys()]
        shop_names = say.listed(guide.path(file.path) for file in at_shop)
        rows = [_pack_row(guide, file) for file in guide.pack.files if file not in at_shop]
    else:
        shop_names = guide.named(shop)
        rows = [
            (
                guide.name(file),
                say(f"holds_{file.kind}", n=file.printout.pieces),
                say(f"paper_{file.stock}"),
                guide.show(file.printout.sheets),
                say(f"sides_{file.printout.duplex}"),
            )
            for file in guide.files
        ]
    if shop:
        yield words(say("print_shop", files=shop_names))
    if rows:
        yield guide.table(_COLUMNS, rows)
        yield from bullets(_settings(guide), first=1)


def _pack_row(guide: Wording, file: PackFile) -> tuple[str, str, str, str, str]:
    say, named = guide.say, {each.printout.path: guide.name(each) for each in guide.listed}
    held = (
        say("holds_pages", name=named[path], n=len(pages), pages=_page_ranges(guide, pages))
        for path, pages in file.holds.items()
    )
    _, stock, sides = file.feed
    return (
        guide.path(file.path),
        "\n".join(held),
        say(f"paper_{stock}"),
        guide.show(file.sheets),
        say(f"sides_{sides}"),
    )


def _page_ranges(guide: Wording, pages: Sequence[int]) -> str:
    numbered = groupby(enumerate(pages), lambda entry: entry[1] - entry[0])
    runs = ([page for _, page in run] for _, run in numbered)
    return guide.say.listed(
        guide.say("page_range", first=run[0], last=run[-1]) if run[1:] else guide.show(run[0]) for run in runs
    )


def _settings(guide: Wording) -> Iterator[str]:
    say, settings = guide.say, guide.build.settings
    usual = settings.paper.name
    yield say("print_scale", paper=say.apart(usual))
    for paper in dict.fromkeys(file.paper for file in guide.files if file.paper != usual):
        files = [file for file in guide.files if file.paper == paper]
        is_rules = guide.pack is None and all(file.kind == "booklet" for file in files)
        yield say(
            "print_rules" if is_rules else "print_paper", files=guide.named(files), paper=say.apart(paper)
        )
    if guide.pack:
        yield from guide.steps(print_nets=guide.having("nets") if guide.having("stickers") else [])
    if any(file.stock in ("card", "light") for file in guide.files):
        yield say("print_card")
    if guide.marks != "cricut":
        yield say("print_ruler")
    if any(file.stack and file.printout.duplex in ("long", "short") for file in guide.files):
        yield say("print_backs")
    if settings.printer:
        yield say("print_profile", printer=say.apart(settings.printer))


# The guide's section on cutting: how long it takes, and a method for each kind of sheet.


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
    if files and not guide.pack and {"svg", "dxf"} & set(guide.build.settings.formats):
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


# The guide's easier ways: those that would save this build ink, work or a purchase.


# Two layers of card, in millimetres.
_DOUBLED = 0.7
# Nobody keeps more of a die's meanings in mind.
_MOST_SWAPS = 6


def easier_ways(guide: Wording) -> list[Block]:
    pieces = guide.having("pieces")
    low_ink = [guide.say("easy_ink")] if pieces and guide.build.settings.ink == "full" else []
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
    say, settings = guide.say, guide.build.settings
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
    say, context = guide.say, guide.build.context(guide.lang)
    for file in guide.having("stickers"):
        die, swaps = file.component, _swaps(file.component.shape.faces)
        # Dice of several kinds could no longer be told apart.
        if len(die.items) > 1 or len(swaps) > _MOST_SWAPS:
            continue
        dice = say(
            "plain_solids" if die.shape.solid else "plain_dice", n=die.pieces, faces=len(die.shape.faces)
        )
        drawn = (
            draw_tableau(context, Tableau((Placed(die.name, die.items[0].id, 0, 0, face=face),)))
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
    if is_word and guide.lang == guide.build.design.languages[0]:
        return guide.say("dice_face", name=guide.say.apart(face), picture=PICTURE)
    return PICTURE
