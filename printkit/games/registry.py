"""Finds the engine that a design names, and the examples that it plays for a booklet."""

import contextlib
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from printkit.core.errors import InputError, Place, Where, fail_on_errors, shorten, suggest
from printkit.design.model import Design
from printkit.games.engine import Engine, OddsOption

GROUP = "printkit.engines"


def script_name(design: Design) -> str | None:
    """The file that `rules.engine` names, if the design brings its own rules."""
    name = str(design.rules.get("engine") or "").strip()
    return name if name.lower().endswith(".py") else None


def has_installed_engine(design: Design) -> bool:
    """Does it name an engine from another package, whose code printkit cannot watch?"""
    name = str(design.rules.get("engine") or "").strip().lower()
    return bool(name) and not script_name(design) and name not in _bundled()


def engine_of(design: Design) -> Engine:
    """A design's own rules are never run from here, so their engine has no variants."""
    if script_name(design):
        return Engine({})
    where = Place(design.file).at("rules", "engine")
    name = str(design.rules.get("engine") or "").strip().lower()
    known = _engines()
    if not name:
        raise InputError(
            where,
            "the design names no engine to play it. Write its rules in a file, and set this key to "
            f'"game.py"; or set it to one of: {", ".join(sorted(known))}.',
        )
    if name not in known:
        raise InputError(
            where,
            f'there is no engine "{shorten(name)}". {suggest(name, known)} '
            "An engine from another package must be installed first.",
        )
    return _load(known[name], where)


def odds_options() -> list[OddsOption]:
    """What the engines that are installed add to `odds`, each name once."""
    options: dict[str, OddsOption] = {}
    for point in _engines().values():
        # A broken engine is named when a design asks for it.
        with contextlib.suppress(InputError):
            options |= {option.name: option for option in _load(point, "").odds_options}
    return list(options.values())


def _engines() -> dict[str, str]:
    """Where each is, as `module:name`."""
    from importlib.metadata import entry_points

    installed = {
        point.name.lower(): point.value.partition("[")[0].replace(" ", "")
        for point in entry_points(group=GROUP)
    }
    return installed | {name: f"{__package__}.{name}.engine:ENGINE" for name in _bundled()}


def _bundled() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob("*/engine.py"))


def _load(point: str, where: Where) -> Engine:
    try:
        engine = resolve_name(point)
    except Exception as error:
        raise InputError(where, f"{point} cannot be loaded: {error}. Reinstall its package.") from error
    if not isinstance(engine, Engine) or not engine.variants:
        raise InputError(where, f"{point} is not an Engine with variants. Update its package.")
    return engine


# The examples that an engine plays for a booklet.


def booklet_values(design: Design) -> dict[str, Any]:
    """The worked examples that a booklet sees as `engine`. Raises `CheckFailed` if it is unplayable."""
    if not design.rules.get("engine"):
        return {}
    engine = engine_of(design)
    if engine.examples is None:
        return {}
    main = next(iter(engine.variants.values()))
    fail_on_errors(main(main.seated(design)).findings())
    try:
        return engine.examples(design)
    except InputError as error:
        raise InputError(error.place, f"the booklet's examples cannot be played: {error.message}") from None
