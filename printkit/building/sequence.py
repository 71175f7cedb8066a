"""Which steps a build has, and in what order. `build`, `check` and the preview all come through here.

First the pieces and the booklets; then the boxes, whose size follows from the pieces; and last the
guides, which describe all the rest.
"""

from collections.abc import Sequence
from functools import cache, partial

from msgspec.structs import replace

from printkit.building.outputs.booklets import has_booklet
from printkit.building.outputs.sheet_files import ExtraStep
from printkit.building.plan import BuildPlan
from printkit.building.printouts import stack_printout
from printkit.building.runner import Runner
from printkit.building.selection import parse_only, selected
from printkit.building.stacks import Stack, imprinted
from printkit.building.steps import BookletStep, GuideStep, SheetsStep, StepResult
from printkit.core.errors import Finding, InputError
from printkit.faces.drawing import Face
from printkit.sheets.pieces import Piece

# A larger stack is made in runs of about this many pieces, so that several cores can share it.
_LARGEST_STACK = 1500
_RUN_PIECES = 630


def piece_stacks(build: BuildPlan, lang: str) -> list[Stack]:
    """One language's stacks of the whole set, or of what `--only` picks, with their sheets.

    A stack that does not fit the paper has none, and its fault is in `build.misfits`.
    """
    selection = parse_only(build.design, build.settings.only) if build.settings.only else None
    stacks = []
    for component in build.design.components.values():
        for stack in build.component_stacks(component, lang):
            # `--changed` compares whole sets, and applies `--only` afterwards.
            chosen = None
            if selection is not None and not build.settings.changed:
                chosen = selected(stack, selection)
            if chosen == []:
                continue
            try:
                stacks.append(stack.planned(chosen))
            except InputError as error:
                build.misfits[stack.name] = error
                stacks.append(stack)
    return stacks


def make_pieces_and_booklets(
    build: BuildPlan, runner: Runner, *, booklets: bool, must_fit: bool = True, writes: bool = True
) -> None:
    """Fill `build.stacks` and `build.booklets`. A later language keeps only the stacks that differ."""
    stacks = {lang: piece_stacks(build, lang) for lang in build.asked_languages}
    if must_fit and build.misfits:
        raise next(iter(build.misfits.values()))
    for lang in _guided_languages(build):
        try:
            stacks[lang] = piece_stacks(build, lang)
        except InputError as error:
            _leave_out(build, lang, error)
    steps: list[SheetsStep] = []
    for language_stacks in stacks.values():
        for stack in language_stacks:
            steps += _sheets_steps(build, stack, writes)
    booklet_steps = _booklet_steps(build, writes) if booklets else []
    results = runner.run([*steps, *booklet_steps])

    for step, result in zip(steps, results, strict=False):
        build.results.setdefault(step.name, []).append(result)
    build.piece_languages = []
    for lang, language_stacks in stacks.items():
        language_results: list[StepResult] = []
        for stack in language_stacks:
            language_results += build.results[stack.name]
        _take_language(build, lang, language_results)
    build.stacks = _differing_stacks(build, stacks)
    _take_booklets(build, results[len(steps) :])


def make_booklets(build: BuildPlan, runner: Runner) -> None:
    """Run the booklets' steps alone, and fill `build.booklets`."""
    _take_booklets(build, runner.run(_booklet_steps(build, writes=True)))


def remake_pieces(build: BuildPlan, runner: Runner, stacks: Sequence[Stack]) -> None:
    """Print stacks that have been cut down to the pieces that changed. They have been proofed already."""
    for stack in stacks:
        build.results[stack.name] = runner.run(_sheets_steps(build, stack, writes=True))


def make_boxes(build: BuildPlan, runner: Runner, *, writes: bool = True) -> None:
    """Add the tuck boxes, each language's box and the rules for the box to `build.stacks`."""
    settings = build.settings
    if not settings.box and not any(map(settings.tuckbox, build.design.components.values())):
        return
    from printkit.building.outputs.box import plan_boxes  # Many builds have none.

    def make(steps: Sequence[ExtraStep]) -> list[Stack]:
        made = []
        results = runner.run([replace(step, writes=writes) for step in steps])
        for step, result in zip(steps, results, strict=True):
            build.take(result)
            if result.shape:
                build.results[step.name] = [result]
                made.append(_extra_stack(build, step, result))
        return made

    plan_boxes(build, make)


def make_guides(build: BuildPlan, runner: Runner) -> None:
    """Run a guide's step for each language, once all that it describes is known."""
    contents = ([stack_printout(stack) for stack in build.stacks], build.booklets, build.boxing)
    languages = (build.languages, build.piece_languages)
    steps = [GuideStep(lang=lang, contents=(contents, languages)) for lang in build.languages]
    build.guides = runner.run(steps)
    for result in build.guides:
        build.take(result)


def _guided_languages(build: BuildPlan) -> list[str]:
    """The languages whose pieces nobody asked for, but which their guides need.

    A build with no `--lang` writes a guide in every language. A reprint has no guide, but `--changed`
    keeps up with the languages of the build before it.
    """
    settings = build.settings
    if settings.changed or ("pdf" in settings.formats and not settings.only):
        return [lang for lang in build.languages if lang not in build.asked_languages]
    return []


def _sheets_steps(build: BuildPlan, stack: Stack, writes: bool) -> list[SheetsStep]:
    """One step for a stack, or one for each run of a large stack's sheets.

    The runs depend on the stack alone, so the files are the same on any number of cores.
    """
    assert stack.component is not None
    total = len(stack.sheets)
    runs = [range(total)]
    if total and len(stack.pieces) > _LARGEST_STACK:
        length = max(1, _RUN_PIECES * total // len(stack.pieces))
        runs = [range(start, min(start + length, total)) for start in range(0, total, length)]
    chosen = None
    if stack.is_reprint:
        chosen = tuple(dict.fromkeys((piece.id, piece.copy) for piece in stack.pieces))
    return [
        SheetsStep(
            lang=stack.lang,
            writes=writes and "pdf" in build.settings.formats,
            optional=stack.lang not in build.asked_languages,
            component=stack.component.name,
            kind=stack.kind,
            name=stack.name,
            chosen=chosen,
            sheets=run,
            is_whole=len(runs) == 1,
            piece_count=sum(len(stack.sheets[index].pieces) for index in run),
        )
        for run in runs
    ]


def _booklet_steps(build: BuildPlan, writes: bool) -> list[BookletStep]:
    return [BookletStep(lang=lang, writes=writes) for lang in build.languages if has_booklet(build.design)]


def _take_booklets(build: BuildPlan, results: Sequence[StepResult]) -> None:
    for result in results:
        build.take(result)
        if result.printout:
            build.booklets.append(result.printout)
            build.results[result.printout.path] = [result]


def _take_language(build: BuildPlan, lang: str, results: Sequence[StepResult]) -> None:
    """Add a language's results to the build. One that nobody asked for is left out if it has an error."""
    if lang not in build.asked_languages:
        for result in results:
            errors = [finding for finding in result.findings if finding.level == "error"]
            if result.error or errors:
                _leave_out(build, lang, result.error or errors[0])
                return
        build.note(*build.design.findings.get(lang, ()))
    build.piece_languages = [*build.piece_languages, lang]
    for result in results:
        build.take(result)


def _leave_out(build: BuildPlan, lang: str, fault: Finding | InputError) -> None:
    message = (
        f'{fault.message} Until then the "{lang}" pieces and box are left out, '
        f'and that guide leads to the "{build.languages[0]}" ones.'
    )
    build.note(Finding("warning", fault.place, message, "language-left-out"))


def _differing_stacks(build: BuildPlan, stacks: dict[str, list[Stack]]) -> list[Stack]:
    """Component by component: the first language's stacks, and those of any language that looks different."""
    kept = []
    for component in build.design.components.values():
        first: list[list[str]] | None = None
        for lang in build.piece_languages:
            own = [stack for stack in stacks[lang] if stack.component is component]
            fingerprints = [build.fingerprints(stack.name) for stack in own]
            if fingerprints != first:
                kept += own
            if first is None:
                first = fingerprints
    return kept


def _extra_stack(build: BuildPlan, step: ExtraStep, result: StepResult) -> Stack:
    """The stack that an `ExtraStep` made, rebuilt from its result.

    Its pieces are drawn again only if the pack, an export or the preview asks for them.
    """
    assert result.shape is not None
    context = build.context(step.lang)

    @cache
    def drawn() -> Sequence[Piece]:
        stack = step.stack(build, context)
        assert stack is not None
        return stack.pieces

    def draw(index: int) -> Sequence[Face]:
        return drawn()[index].draw()

    pieces = [
        Piece(name, 1, outline, two_sided, partial(draw, index))
        for index, (name, outline, two_sided) in enumerate(result.shape.pieces)
    ]
    component = build.design.components[step.component] if step.component else None
    options = imprinted(result.shape.options, context)
    return Stack(step.name, step.kind, component, step.lang, result.shape.stock, options, pieces).planned()
