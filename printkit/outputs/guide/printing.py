"""The guide's section on printing: which file goes on which paper, and the printer's settings."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from printkit.booklet.blocks import Block
from printkit.outputs.guide.wording import Wording, bullets, words
from printkit.outputs.pack.plan import PackFile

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
    say, settings = guide.say, guide.job.settings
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
