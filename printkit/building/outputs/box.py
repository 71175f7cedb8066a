"""A build's pieces → the stacks of sheets that fold into their boxes."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msgspec.structs import replace

from printkit.booklet.column import load_theme
from printkit.building.outputs.booklets import has_booklet
from printkit.building.outputs.leaflet import holds_booklet, leaflet_stack
from printkit.building.plan import BuildPlan
from printkit.building.stacks import Stack, imprinted, is_deck
from printkit.core.errors import Finding, Place, faults_at
from printkit.design.components import Component
from printkit.design.model import Design
from printkit.design.tableau import Placed, Tableau
from printkit.faces.drawing import RenderContext
from printkit.faces.emoji_credit import emoji_credit, pieces_show_openmoji
from printkit.faces.tableau import draw_tableau
from printkit.graphics.text.typesetter import TextStyle
from printkit.language.phrases import MissingPhrase, Phrases
from printkit.sheets.box.art import BoxArt, BoxWords
from printkit.sheets.box.parts import box_pieces
from printkit.sheets.box.plan import BoxPlan, Goods, NoBox, plan_box
from printkit.sheets.box.tuck import TuckBox, tuck_box, tuck_piece
from printkit.sheets.options import SheetOptions
from printkit.sheets.packing import pack, paper_to_hold

# The warning names the game's own age if that is lower, but never one under three.
_WARNING_AGES = (3, 6)
_LISTED_CHARACTERS = 110
_MOST_FOLDS = 3
# What a tuck box's own card adds to it, in millimetres.
_WALLS = 1.0


class Boxing(NamedTuple):
    """The box's `plan`, or else the `reason` for having none, where the guide should give one."""

    plan: BoxPlan | None = None
    reason: str | None = None


def add_box(build: BuildPlan) -> Boxing:
    """Append tuck boxes, each language's box and its rules to `build.stacks`. One that fails is a warning."""
    tucked = _add_tuck_boxes(build)
    goods = _goods(build, tucked) if build.settings.box else []
    if not goods:
        return Boxing()
    options, with_rules = (
        _for_folding(build.settings.sheet_options(), build.context()),
        has_booklet(build.design),
    )
    try:
        plan = _plan(goods, options, _oversized(build, options), with_rules)
    except NoBox as refusal:
        message = f"left out, since {refusal}. --no-box hides this warning."
        build.note(Finding("warning", "box.pdf", message, "box-left-out"))
        return Boxing(reason=refusal.reason)
    first, *later = build.piece_languages
    # A language that has no guide has been told so, and leads nobody to a box.
    for lang in (
        first,
        *(each for each in later if {"box", "guide"} & build.context(each).language.phrases.keys()),
    ):
        _add_box_in(build, plan, build.context(lang), "box" if lang == first else f"box-{lang}")
    if not any(stack.kind == "box" for stack in build.stacks):
        return Boxing()
    if with_rules and "pdf" in build.settings.formats and not holds_booklet(plan.tray, build.settings.paper):
        for context in map(build.context, build.languages):
            if stack := leaflet_stack(context, plan.tray, _for_folding(options, context)):
                build.stacks.append(stack)
    return Boxing(plan)


def _add_box_in(build: BuildPlan, plan: BoxPlan, context: RenderContext, name: str) -> None:
    with _or_left_out(build, f"{name}.pdf"):
        _refuse_if_taken(build, name)
        options = _for_folding(build.settings.sheet_options(), context)
        pieces = box_pieces(plan, _art(context), options)
        build.stacks.append(Stack(name, "box", None, context.lang, "card", options, pieces).planned())


def _refuse_if_taken(build: BuildPlan, name: str) -> None:
    if any(other.name.casefold() == name.casefold() for other in build.stacks):
        raise ValueError("a component has that name. Rename the component.")


def component_title(design: Design, component: Component, lang: str) -> str:
    return design.name_of(component.name, lang) or component.name


@contextmanager
def _or_left_out(build: BuildPlan, file: str, key: str = "") -> Iterator[None]:
    try:
        yield
    except MissingPhrase as missing:
        build.note(missing.finding(file))
    except ValueError as error:
        build.note(Finding("warning", file, f"left out, since {error}", "box-left-out", key=key))


def _for_folding(options: SheetOptions, context: RenderContext) -> SheetOptions:
    """A box is made at home, even if the pieces go to a print shop."""
    layout = "straight" if options.layout == "single" else options.layout
    return replace(imprinted(options, context), skip=0, duplex="none", layout=layout)


def _add_tuck_boxes(build: BuildPlan) -> dict[Component, TuckBox]:
    """One for each language that a deck is printed in."""
    made = {}
    for stack in list(build.stacks):
        component = stack.component
        if component is None or stack.kind == "nets" or not build.settings.tuckbox(component):
            continue
        name, shape = f"{component.name}-tuckbox{stack.name.removeprefix(component.name)}", component.shape
        is_flat = not shape.net and not stack.is_split
        # Asked of a whole design, it is meant for the decks.
        if component.print.tuckbox is None and not (is_flat and is_deck(component) and component.pieces > 1):
            continue
        with _or_left_out(build, f"{name}.pdf", f"components.{component.name}.print.tuckbox"):
            if not is_flat:
                raise ValueError(
                    "these pieces do not make a flat pile. Remove tuckbox from their print table."
                )
            _refuse_if_taken(build, name)
            box = tuck_box(shape.width, shape.height, component.pieces * build.settings.thickness(component))
            build.stacks.append(_tuck_stack(build.context(stack.lang), component, name, box, stack.options))
            made[component] = box
    return made


def _tuck_stack(
    context: RenderContext, deck: Component, name: str, box: TuckBox, options: SheetOptions
) -> Stack:
    design, lang, options = context.design, context.lang, _for_folding(options, context)
    turn = 90 if deck.shape.width > deck.shape.height else 0
    front, back = (
        draw_tableau(context, Tableau((Placed(deck.name, deck.items[0].id, 0, 0, turn, side=side),)))
        for side in ("front", "back" if deck.back else "front")
    )
    is_named = lang == design.languages[0] or design.name_of(deck.name, lang)
    title = component_title(design, deck, lang) if is_named else ""
    piece = tuck_piece(box, _art(context), title, (front, back), options.bleed)
    if not pack(piece.outline, options, False, 1):
        outline, paper = piece.outline, paper_to_hold(piece.outline, options, False).name.lower()
        raise ValueError(
            f"it measures {outline.width:.0f} × {outline.height:.0f} mm unfolded, too large for "
            f'{options.paper.name} paper. Add paper = "{paper}" to that print table, or divide the deck.'
        )
    return Stack(name, "tuckbox", deck, lang, "card", options, [piece]).planned()


def _oversized(build: BuildPlan, options: SheetOptions) -> set[str]:
    """The components whose pieces are larger than the box's own paper."""
    flat = (each for each in build.design.components.values() if not each.shape.net)
    return {each.name for each in flat if not pack(each.shape.outline, options, False, 1)}


def _plan(goods: list[Goods], options: SheetOptions, oversized: set[str], with_rules: bool) -> BoxPlan:
    """Oversized pieces are folded in half, the largest first, until their box fits the paper."""
    while True:
        try:
            return plan_box(goods, options, with_rules)
        except NoBox as refusal:
            foldable = [each for each in goods if each.name in oversized and each.folds < _MOST_FOLDS]
            if refusal.reason != "paper" or not foldable:
                raise
            name = max(foldable, key=lambda each: each.width * each.depth).name
            goods = [each.folded() if each.name == name else each for each in goods]


def _goods(build: BuildPlan, tucked: dict[Component, TuckBox]) -> list[Goods]:
    """One set as it is made: a split board in its parts, dice as nets, and decks in their tuck boxes."""
    goods = []
    for stack in build.stacks:
        component = stack.component
        if (
            component is None
            or stack.lang != build.piece_languages[0]
            or stack.kind not in ("pieces", "nets")
        ):
            continue
        if net := component.shape.net:
            length, width, height = sorted(net.folded, reverse=True)
            goods.append(Goods(component.name, length, width, height, component.pieces, cube=True))
        elif box := tucked.get(component):
            goods.append(
                Goods(component.name, box.height + _WALLS, box.width + _WALLS, box.depth + _WALLS, 1)
            )
        else:
            sizes: Counter[tuple[float, float]] = Counter()
            for outline, count in Counter(piece.outline for piece in stack.pieces).items():
                sides = round(outline.width, 3), round(outline.height, 3)
                sizes[max(sides), min(sides)] += count
            thickness = build.settings.thickness(component)
            goods += [Goods(component.name, *size, thickness, count) for size, count in sizes.items()]
    return goods


def _art(context: RenderContext) -> BoxArt:
    design, lang, theme = context.design, context.lang, load_theme(context)
    game, say = design.game, Phrases(context.language, "box")
    least, most = design.served_players()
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
    if pieces_show_openmoji(context) or _shows_openmoji(context, words):
        words = words._replace(emoji_credit=emoji_credit(context.language))
    with faults_at(Place(design.file).at("game", "cover")):
        if cover:
            context.art(cover)
    return BoxArt(context, words, theme.accent, cover)


def _shows_openmoji(context: RenderContext, words: BoxWords) -> bool:
    text = " ".join((words.title, words.tagline, words.contents, words.credit))
    block = context.typesetter.block(text, TextStyle(3, font=words.font), None)
    return any(pen.font.is_openmoji for pen in block.pens)


def _contents(design: Design, lang: str, say: Phrases) -> str:
    """Only the total, if the list is long or would show names from the design's first language."""
    components = [each for each in design.components.values() if each.pieces]
    listed = say.listed(
        say("item", name=say.apart(component_title(design, each, lang)), n=each.pieces) for each in components
    )
    named = lang == design.languages[0] or all(design.name_of(each.name, lang) for each in components)
    if len(listed) > _LISTED_CHARACTERS or not named:
        listed = say("pieces", n=sum(each.pieces for each in components))
    contents = say("contents", list=listed)
    if design.served_players() != design.player_range:
        return say("smaller_set", contents=contents, n=design.players)
    return contents
