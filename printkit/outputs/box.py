"""A build's pieces → the stack of sheets that folds into their box."""

from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from printkit.booklet.theme import load_theme
from printkit.design.components import Component
from printkit.design.model import Design
from printkit.drawing.edition import Edition
from printkit.errors import Finding, InputError
from printkit.job.job import Job
from printkit.job.stacks import Stack
from printkit.language.phrases import MissingPhrase, Phrases
from printkit.sheets.box.art import BoxArt, BoxWords
from printkit.sheets.box.contents import Goods
from printkit.sheets.box.parts import box_pieces
from printkit.sheets.box.plan import BoxPlan, NoBox, plan_box

# The warning names the game's own age if that is lower, but never one under three.
_WARNING_AGES = (3, 6)
_LISTED_CHARACTERS = 110
_FILE = "box.pdf"


class Boxing(NamedTuple):
    """The box's `plan`, or else the `reason` for having none, where the guide should give one."""

    plan: BoxPlan | None = None
    reason: str | None = None


def add_box(job: Job) -> Boxing:
    """Append the box to `job.stacks`. A box that cannot be made is a warning, and the build goes on."""
    goods = _goods(job) if job.settings.box else []
    if not goods:
        return Boxing()
    edition = job.edition()
    options = replace(job.settings.sheet_options(), skip=0, duplex="none")
    try:
        plan = plan_box(goods, options)
        pieces = box_pieces(plan, _art(edition), options)
    except NoBox as refusal:
        job.note(Finding("warning", _FILE, f"left out, since {refusal}. --no-box hides this warning."))
        return Boxing(reason=refusal.reason)
    except MissingPhrase as missing:
        job.note(missing.finding(_FILE))
        return Boxing()
    except ValueError as error:
        job.note(Finding("warning", _FILE, f"left out, since {error}"))
        return Boxing()
    job.stacks.append(Stack("box", "box", None, edition.lang, "card", options, pieces).planned())
    return Boxing(plan)


def component_title(design: Design, component: Component, lang: str) -> str:
    key = f"components.{component.name}.name"
    return design.text(component.title, lang, key) if component.title else component.name


def _goods(job: Job) -> list[Goods]:
    """One set as it is cut: a split board in its parts, and dice as nets, their larger form."""
    goods = []
    for stack in job.stacks:
        component = stack.component
        if component is None or stack.lang != job.piece_languages[0]:
            continue
        if stack.kind == "nets" and (net := component.shape.net):
            goods.append(Goods(component.name, *net.folded, component.pieces, cube=True))
        elif stack.kind == "pieces":
            sizes: Counter[tuple[float, float]] = Counter()
            for outline, count in Counter(piece.outline for piece in stack.pieces).items():
                sides = round(outline.width, 3), round(outline.height, 3)
                sizes[max(sides), min(sides)] += count
            thickness = job.settings.thickness(component)
            goods += [Goods(component.name, *size, thickness, count) for size, count in sizes.items()]
    return goods


def _art(edition: Edition) -> BoxArt:
    design, lang, theme = edition.design, edition.lang, load_theme(edition)
    game, say = design.game, Phrases(edition.language, "box")
    least, most = design.player_range
    facts = [say("players", n=most) if least == most else say("player_range", least=least, n=most)]
    facts += [say(key, n=value) for key, value in (("age", game.age), ("minutes", game.minutes)) if value]
    youngest, oldest = _WARNING_AGES
    tagline, credit, cover = (
        design.text(value, lang, f"game.{key}") if (value := getattr(game, key)) else ""
        for key in ("tagline", "credit", "cover")
    )
    words = BoxWords(
        design.title(lang),
        tagline,
        tuple(facts),
        _contents(design, lang, say),
        credit,
        say("warning", n=max(youngest, min(game.age or oldest, oldest))),
        say("tray"),
        say("lid"),
        say("glue"),
        theme.type.font,
    )
    try:
        if cover:
            edition.art(cover)
    except ValueError as error:
        raise InputError(f"{design.file}, game.cover", str(error)) from None
    return BoxArt(edition, words, theme.accent, cover)


def _contents(design: Design, lang: str, say: Phrases) -> str:
    """Only the total, if the list is long or would show names from the design's first language."""
    components = [each for each in design.components.values() if each.pieces]
    listed = say.listed(
        say("item", name=say.apart(component_title(design, each, lang)), n=each.pieces) for each in components
    )
    named = lang == design.languages[0] or all(each.title for each in components)
    if len(listed) > _LISTED_CHARACTERS or not named:
        listed = say("pieces", n=sum(each.pieces for each in components))
    contents = say("contents", list=listed)
    full_set = design.for_players(design.player_range[1]).components.values()
    if any(each.pieces > design.components[each.name].pieces for each in full_set):
        return say("smaller_set", contents=contents, n=design.players)
    return contents
