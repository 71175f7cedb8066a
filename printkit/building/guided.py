"""A build with no `--lang` writes a guide in every language, and each guide needs pieces in its own."""

from printkit.building.plan import BuildPlan
from printkit.core.errors import Finding, InputError
from printkit.faces.drawing import RenderContext


def add_guided_languages(build: BuildPlan) -> None:
    """Extend `build.piece_languages`. A language that nobody asked for must not stop the build."""
    # Findings come in the order of the editions, and the first language's should lead.
    build.context()
    for lang in _wanted(build):
        build.piece_languages = [*build.piece_languages, lang]
        if fault := _first_fault(build.context(lang)):
            build.leave_out(lang)
            message = (
                f'{fault.message} Until then the "{lang}" pieces and box are left out, '
                f'and that guide leads to the "{build.languages[0]}" ones.'
            )
            build.note(Finding("warning", fault.place, message, "language-left-out"))
        else:
            build.note(*build.design.notices.get(lang, ()))


def _wanted(build: BuildPlan) -> list[str]:
    """A reprint has no guide, but `--changed` keeps up with the languages of the build before it."""
    settings = build.settings
    if settings.changed or ("pdf" in settings.formats and not settings.only):
        return [lang for lang in build.languages if lang not in build.piece_languages]
    return []


def _first_fault(context: RenderContext) -> Finding | InputError | None:
    try:
        for name, component in context.design.components.items():
            faces = context.faces(name)
            for item in component.items:
                for copy in faces.distinct_copies(item):
                    faces.draw_all(item, copy)
    except InputError as error:
        return error
    return next((finding for finding in context.findings if finding.level == "error"), None)
