"""A build with no `--lang` writes a guide in every language, and each guide needs pieces in its own."""

from printkit.building.job import Job
from printkit.core.errors import Finding, InputError
from printkit.faces.drawing import Edition


def add_guided_languages(job: Job) -> None:
    """Extend `job.piece_languages`. A language that nobody asked for must not stop the build."""
    # Findings come in the order of the editions, and the first language's should lead.
    job.edition()
    for lang in _wanted(job):
        job.piece_languages = [*job.piece_languages, lang]
        if fault := _first_fault(job.edition(lang)):
            job.leave_out(lang)
            message = (
                f'{fault.message} Until then the "{lang}" pieces and box are left out, '
                f'and that guide leads to the "{job.languages[0]}" ones.'
            )
            job.note(Finding("warning", fault.where, message, "language-left-out"))
        else:
            job.note(*job.design.notices.get(lang, ()))


def _wanted(job: Job) -> list[str]:
    """A reprint has no guide, but `--changed` keeps up with the languages of the build before it."""
    settings = job.settings
    if settings.changed or ("pdf" in settings.formats and not settings.only):
        return [lang for lang in job.languages if lang not in job.piece_languages]
    return []


def _first_fault(edition: Edition) -> Finding | InputError | None:
    try:
        for name, component in edition.design.components.items():
            faces = edition.faces(name)
            for item in component.items:
                for copy in faces.distinct_copies(item):
                    faces.draw_all(item, copy)
    except InputError as error:
        return error
    return next((finding for finding in edition.findings if finding.level == "error"), None)
