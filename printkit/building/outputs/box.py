"""The steps that make a build's box, its tuck boxes and the rules that fit in the box."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from printkit.booklet.theme import load_theme
from printkit.building.outputs.booklets import has_booklet
from printkit.building.outputs.leaflet import holds_booklet, leaflet_stack
from printkit.building.outputs.sheet_files import ExtraStep, left_out
from printkit.building.plan import Boxing, BuildPlan
from printkit.building.stacks import Stack, imprinted, is_deck
from printkit.core.errors import Place, faults_at
from printkit.design.components import Component
from printkit.design.model import Design
from printkit.design.tableau import Placed, Tableau
from printkit.faces.drawing import RenderContext
from printkit.faces.emoji_credit import emoji_credit, pieces_show_openmoji
from printkit.faces.tableau import draw_tableau
from printkit.graphics.text.typesetter import TextStyle
from printkit.language.phrases import Phrases
from printkit.sheets.box.art import BoxArt, BoxWords
from printkit.sheets.box.net import Half
from printkit.sheets.box.parts import box_pieces
from printkit.sheets.box.plan import BoxPlan, NoBox, PieceSet, plan_box
from printkit.sheets.box.tuck import TuckBox, tuck_box, tuck_piece
from printkit.sheets.machines import MACHINES
from printkit.sheets.options import SheetOptions
from printkit.sheets.packing import pack, paper_to_hold

# The warning names the game's own age if that is lower, but never one under three.
_WARNING_AGES = (3, 6)
# A longer list of contents gives way to a total. Counted names read more easily.
_LISTED_CHARACTERS = 110
_COUNTED_CHARACTERS = 220
_MOST_FOLDS = 3
# What a tuck box's own card adds to it, in millimetres.
_WALLS = 1.0


class BoxStep(ExtraStep, frozen=True, kw_only=True):
    """The tray and the lid, in one language."""

    plan: BoxPlan

    kind = "box"

    def stack(self, build: BuildPlan, context: RenderContext) -> Stack:
        options = _for_folding(build.settings.sheet_options(), context)
        pieces = box_pieces(self.plan, _art(context), options)
        return Stack(self.name, self.kind, None, self.lang, "card", options, pieces).planned()


class TuckBoxStep(ExtraStep, frozen=True, kw_only=True):
    """A deck's tuck box, in one language."""

    box: TuckBox

    kind = "tuckbox"

    def stack(self, build: BuildPlan, context: RenderContext) -> Stack:
        deck = build.design.components[self.component or ""]
        return _tuck_stack(context, deck, self.name, self.box, build.settings.sheet_options(deck))


class LeafletStep(ExtraStep, frozen=True, kw_only=True):
    """The rules once more, small enough for the tray."""

    tray: Half

    kind = "leaflet"
    sets_rules = True

    def stack(self, build: BuildPlan, context: RenderContext) -> Stack | None:
        chosen = build.settings.sheet_options()
        duplex = "manual" if chosen.duplex == "manual" else "long"
        options = replace(_for_folding(chosen, context), layout="tight", bleed=0.0, duplex=duplex)
        if chosen.marks in MACHINES:
            # The rules are cut by hand. Whoever names a machine as their tool need not buy a knife for it.
            tool = "scissors" if build.settings.is_given("tool") else "knife"
            options = replace(options, marks="cut", tool=tool)
        # Another context, since the booklet reports the rules' findings.
        context = build.rules_context(self.lang)
        return leaflet_stack(context, self.tray, options)


# Runs steps, and gives the stacks of those that could be made.
MakeStacks = Callable[[Sequence[ExtraStep]], list[Stack]]


def plan_boxes(build: BuildPlan, make: MakeStacks) -> None:
    """Add tuck boxes, each language's box and its rules to `build.stacks`. One that fails is a warning."""
    tucked = _add_tuck_boxes(build, make)
    sets = _piece_sets(build, tucked) if build.settings.box else []
    if not sets:
        return
    options = _for_folding(build.settings.sheet_options(), build.context())
    with_rules = has_booklet(build.design)
    try:
        plan = _plan(sets, options, _oversized(build, options), with_rules)
    except NoBox as refusal:
        build.note(left_out("box", None, f"{refusal}. --no-box hides this warning."))
        build.boxing = Boxing(reason=refusal.reason)
        return
    steps: list[ExtraStep] = []
    first = build.piece_languages[0]
    for lang in build.piece_languages:
        # A language that has no guide has been told so, and leads nobody to a box.
        if lang == first or {"box", "guide"} & build.design.language(lang).phrases.keys():
            steps.append(BoxStep(lang=lang, name="box" if lang == first else f"box-{lang}", plan=plan))
    steps = [step for step in steps if _is_free(build, step)]
    if (
        with_rules
        and "pdf" in build.settings.formats
        and not holds_booklet(plan.tray, build.design, build.settings.paper)
    ):
        steps += [
            LeafletStep(lang=lang, name=f"rules-{lang}-box", tray=plan.tray) for lang in build.languages
        ]
    made = make(steps)
    if any(stack.kind == "box" for stack in made):
        build.stacks += made
        build.boxing = Boxing(plan)


def _is_free(build: BuildPlan, step: ExtraStep) -> bool:
    """Is the name of its file still free? If not, it is left out with a warning."""
    if any(other.name.casefold() == step.name.casefold() for other in build.stacks):
        build.note(left_out(step.name, step.component, "a component has that name. Rename the component."))
        return False
    return True


def component_title(design: Design, component: Component, lang: str) -> str:
    """Its name in that language, or else its key."""
    return design.name_of(component.name, lang) or component.name


def _for_folding(options: SheetOptions, context: RenderContext) -> SheetOptions:
    """A box is made at home, even if the pieces go to a print shop."""
    layout = "straight" if options.layout == "single" else options.layout
    return replace(imprinted(options, context), skip=0, gap=None, duplex="none", layout=layout)


def _add_tuck_boxes(build: BuildPlan, make: MakeStacks) -> dict[Component, TuckBox]:
    """One for each language that a deck is printed in. Gives the box of each deck that has one."""
    steps, boxes = [], {}
    for stack in build.stacks:
        component = stack.component
        if component is None or stack.kind == "nets" or not build.settings.tuckbox(component):
            continue
        name, shape = f"{component.name}-tuckbox{stack.name.removeprefix(component.name)}", component.shape
        is_flat = not shape.net and not stack.is_split
        # Asked of a whole design, it is meant for the decks.
        if component.print.tuckbox is None and not (is_flat and is_deck(component) and component.pieces > 1):
            continue
        if not is_flat:
            cause = "these pieces do not make a flat pile. Remove tuckbox from their print table."
            build.note(left_out(name, component.name, cause))
            continue
        try:
            depth = component.pieces * build.settings.thickness(component)
            boxes[component] = tuck_box(shape.width, shape.height, depth)
        except ValueError as error:
            build.note(left_out(name, component.name, error))
            continue
        steps.append(TuckBoxStep(lang=stack.lang, name=name, component=component.name, box=boxes[component]))
    made = make([step for step in steps if _is_free(build, step)])
    build.stacks += made
    return {deck: box for deck, box in boxes.items() if any(stack.component is deck for stack in made)}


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


def _plan(sets: list[PieceSet], options: SheetOptions, oversized: set[str], with_rules: bool) -> BoxPlan:
    """Oversized pieces are folded in half, the largest first, until their box fits the paper."""
    while True:
        try:
            return plan_box(sets, options, with_rules)
        except NoBox as refusal:
            foldable = [each for each in sets if each.name in oversized and each.folds < _MOST_FOLDS]
            if refusal.reason != "paper" or not foldable:
                raise
            name = max(foldable, key=lambda each: each.width * each.depth).name
            sets = [each.folded() if each.name == name else each for each in sets]


def _piece_sets(build: BuildPlan, tucked: dict[Component, TuckBox]) -> list[PieceSet]:
    """One set as it is made: a split board in its parts, dice as nets, and decks in their tuck boxes."""
    sets = []
    for stack in build.stacks:
        if stack.lang == build.piece_languages[0] and stack.kind in ("pieces", "nets"):
            sets += _piece_sets_of(build, stack, tucked)
    return sets


def _piece_sets_of(build: BuildPlan, stack: Stack, tucked: dict[Component, TuckBox]) -> list[PieceSet]:
    component = stack.component
    assert component is not None
    name = component.name
    if component.shape.net:
        length, width, height = sorted(component.shape.net.folded, reverse=True)
        return [PieceSet(name, length, width, height, component.pieces, cube=True)]
    if component in tucked:
        box = tucked[component]
        return [PieceSet(name, box.height + _WALLS, box.width + _WALLS, box.depth + _WALLS, pieces=1)]
    sizes: Counter[tuple[float, float]] = Counter()
    for outline, count in Counter(piece.outline for piece in stack.pieces).items():
        short, long = sorted((round(outline.width, 3), round(outline.height, 3)))
        sizes[long, short] += count
    thickness = build.settings.thickness(component)
    return [PieceSet(name, *size, thickness, count) for size, count in sizes.items()]


def _art(context: RenderContext) -> BoxArt:
    design, lang, theme = context.design, context.lang, load_theme(context)
    game, say = design.game, Phrases(context.language, "box")
    youngest, oldest = _WARNING_AGES
    words = BoxWords(
        title=design.title(lang),
        tagline=_game_text(design, "tagline", lang),
        facts=_facts(design, say),
        contents=_contents(design, lang, say),
        credit=_game_text(design, "credit", lang),
        warning=say("warning", n=max(youngest, min(game.age or oldest, oldest))),
        tray=say("tray"),
        lid=say("lid"),
        glue=say("glue"),
        font=theme.type.font,
    )
    cover = _game_text(design, "cover", lang)
    if pieces_show_openmoji(context) or _shows_openmoji(context, words):
        words = words._replace(emoji_credit=emoji_credit(context.language))
    with faults_at(Place(design.file).at("game", "cover")):
        if cover:
            context.art(cover)
    return BoxArt(context, words, theme.accent, cover)


def _game_text(design: Design, key: str, lang: str) -> str:
    value = getattr(design.game, key)
    return design.text(value, lang, f"game.{key}") if value else ""


def _facts(design: Design, say: Phrases) -> tuple[str, ...]:
    """The players, and the age and the time if the design gives them."""
    least, most = design.served_players()
    facts = [say("players", n=most) if least == most else say("player_range", least=least, n=most)]
    if design.game.age:
        facts.append(say("age", n=design.game.age))
    if design.game.minutes:
        facts.append(say("minutes", n=design.game.minutes))
    return tuple(facts)


def _shows_openmoji(context: RenderContext, words: BoxWords) -> bool:
    text = " ".join((words.title, words.tagline, words.contents, words.credit))
    block = context.typesetter.block(text, TextStyle(3, font=words.font), None)
    return any(pen.font.is_openmoji for pen in block.pens)


def _contents(design: Design, lang: str, say: Phrases) -> str:
    """Only the total, if the list is long or would show names from the design's first language."""
    components = [each for each in design.components.values() if each.pieces]
    counted = [design.counted(each.name, lang) for each in components]
    entries = []
    is_named = True
    for component, entry in zip(components, counted, strict=True):
        if not entry:
            is_named &= lang == design.languages[0] or bool(design.name_of(component.name, lang))
            name = component_title(design, component, lang)
            entry = say("item", name=say.isolated(name), n=component.pieces)
        entries.append(entry)
    listed = say.listed(entries)
    most = _COUNTED_CHARACTERS if all(counted) else _LISTED_CHARACTERS
    if len(listed) > most or not is_named:
        listed = say("pieces", n=sum(each.pieces for each in components))
    contents = say("contents", list=listed)
    if design.served_players() != design.player_range:
        return say("smaller_set", contents=contents, n=design.players)
    return contents
