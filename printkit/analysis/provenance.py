"""Which design a result is about, and how it was changed."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypedDict

from printkit.design.model import Design
from printkit.errors import Finding


class Provenance(TypedDict):
    """`set` holds the `--set` values by key."""

    design: str
    version: str | None
    set: dict[str, Any]


def provenance(design: Design) -> Provenance:
    version = design.game.version
    return {
        "design": design.name,
        "version": None if version is None else str(version),
        "set": json.loads(json.dumps(dict(design.overrides), default=str)),
    }


def without_paths(design: Design, message: str) -> str:
    """A message as a report may hold it. Reports get passed on, so files go by their place in the design."""
    typed_folder = Path(design.file).parent
    for folder, stand_in in ((design.folder, ""), (typed_folder, ""), (Path.home(), "~/")):
        # The current folder and the root have no name to hide.
        if folder.name:
            # Python's own messages double the backslashes of a Windows path.
            names = [re.escape(name) for name in re.split(r"[\\/]", str(folder))]
            pattern = r"(?<![\w\\/.-])" + r"[\\/]+".join([*names, ""])
            message = re.sub(pattern, stand_in, message)
    return message


def reading_warnings(design: Design) -> list[Finding]:
    """What was noticed in reading it, such as a row left out. Translations bear on no figure."""
    notices = design.notices.get(design.languages[0], ())
    return unaccepted(design, (notice for notice in notices if not notice.code.startswith("translation")))


def unaccepted(design: Design, findings: Iterable[Finding]) -> list[Finding]:
    """Without the warnings that the design's `allow` lists accept."""
    # This loads every layer type, which a simulation's workers do not need.
    from printkit.proofing.summary import is_accepted

    return [finding for finding in findings if not is_accepted(design, finding)]


def setting(key: str, value: Any) -> str:
    """As `--set` takes it."""
    if value is None:
        return f"{key}="
    if isinstance(value, str) and re.fullmatch(r"(?!(?:true|false|inf|nan)$)[^\W\d][\w-]*", value):
        return f"{key}={value}"
    return f"{key}={json.dumps(value, ensure_ascii=False, separators=(',', '='), default=str)}"


def provenance_note(about: Provenance) -> str:
    version = f", version {about['version']}" if about["version"] else ""
    changes = ", ".join(setting(*pair) for pair in about["set"].items())
    return f"{about['design']}{version}{f', with {changes}' if changes else ''}."
