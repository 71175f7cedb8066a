"""The guide's section on making the box, and on filling it."""

from collections import Counter
from collections.abc import Iterator

from printkit.booklet.blocks import Block, Callout, Listing
from printkit.building.outputs.guide.diagrams import Diagrams
from printkit.building.outputs.guide.wording import Wording, bullets, figures, words
from printkit.building.outputs.leaflet import holds_booklet
from printkit.sheets.box.plan import BoxPlan


def boxing(guide: Wording, diagrams: Diagrams) -> Iterator[Block]:
    """The box's steps, or why there is no box."""
    say, plan = guide.say, guide.plan
    box, reason = guide.build.boxing
    if reason:
        excuse = guide.advice("box_none_paper") if reason == "paper" else say(f"box_none_{reason}")
        yield Callout(0, "note", None, (words(excuse),))
    if box is None or not plan.steps["box"]:
        return
    yield words(say("box_size", width=box.tray.width, depth=box.tray.depth, height=box.tray.height))
    captions = (say("box_lid"), say("box_tray"), say("box_whole"))
    yield figures(zip(diagrams.box(box), captions, strict=True))
    joins = len(box.tray.apart + box.lid.apart)
    items: list[tuple[Block, ...]] = [(words(say(step.action, n=joins)),) for step in plan.steps["box"]]
    contents = list(_contents(guide, box))
    is_whole = holds_booklet(box.tray, guide.build.design, guide.build.settings.paper)
    rules = plan.having("booklet" if is_whole else "leaflet")
    if rules:
        contents.append(say("box_rules", files=guide.named(rules)))
    items.append((words(say("box_fill")), *bullets(contents)))
    yield Listing(0, 1, tuple(items))
    if plan.having("booklet") and not rules:
        yield words(say("box_no_rules"))


def _contents(guide: Wording, box: BoxPlan) -> Iterator[str]:
    """From the floor up. Each name opens a line, since only its author knows if it may lose its capital."""
    say = guide.say
    tucked = {batch.component.name for batch in guide.plan.having("tuckbox")}
    boards = {batch.component.name for batch in guide.plan.having("pieces") if batch.stock == "board"}
    levels: dict[float, Counter[tuple[str, bool, int]]] = {}
    for block in box.contents.blocks:
        piece_set = block.piece_set
        levels.setdefault(block.level, Counter())[piece_set.name, piece_set.loose, piece_set.folds] += (
            block.piles
        )
    for height, alike in enumerate(levels.values()):
        for place, ((name, loose, folds), piles) in enumerate(alike.items()):
            if name in tucked:
                key = "box_tucked"
            elif loose:
                key = "box_loose"
            else:
                key = "box_piles"
            line = say(key, name=_title(guide, name), n=piles)
            if folds and name not in boards:
                line = say("box_folded", line=line, n=folds)
            if place:
                line = say("box_beside", line=line)
            elif height:
                line = say("box_above", line=line)
            if folds and name in boards:
                line = say("box_halved", line=line, n=2**folds)
            yield line


def _title(guide: Wording, name: str) -> str:
    """Without a `name`, its file if the reader has that: a component's key is in no particular language."""
    title = guide.build.design.name_of(name, guide.lang)
    if title or guide.names_things:
        return guide.say.isolated(title or name)
    batches = (batch for batch in guide.plan.batches if batch.stack and batch.component.name == name)
    return guide.name(next(batches))
