"""Which of an earlier build's files a new build replaces. Other formats and other languages stay."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from printkit.building.plan import BuildPlan

# Each of these is written whole by its format, or not at all.
_EXPORT_FOLDERS = ("svg", "png", "tts", "cut")


def outdated_by(
    build: BuildPlan, written: Sequence[str], first_language_changed: bool
) -> Callable[[str], bool]:
    """Tells, for an earlier file that this build has not `written` again, whether it should go."""
    formats = build.settings.formats
    folders = {PurePosixPath(name).parts[0] for name in written} | set(formats)
    others = [lang for lang in build.design.languages if lang not in build.languages]
    alternatives = "|".join(map(re.escape, others))
    in_other_language = re.compile(rf"[^/]+-({alternatives})(-booklet|-box)?\.pdf")

    def is_outdated(name: str) -> bool:
        folder = PurePosixPath(name).parts[0]
        if folder in _EXPORT_FOLDERS:
            return folder in folders
        if name.endswith(".html"):
            return "html" in formats and name not in (f"rules-{lang}.html" for lang in others)
        if "pdf" not in formats:
            return False
        if build.settings.is_reprint or not others or not in_other_language.fullmatch(name):
            return True
        # The files that such a guide names now hold another language.
        return first_language_changed and name.startswith("guide-")

    return is_outdated


def is_printable(name: str) -> bool:
    """Is it a PDF, or does it go with them, and not part of an export?"""
    return PurePosixPath(name).parts[0] not in _EXPORT_FOLDERS and not name.endswith(".html")
