"""Which design a result is about, and how it was changed."""

import json
import re
from collections.abc import Iterable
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
