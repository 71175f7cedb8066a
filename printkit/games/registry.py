"""`rules.engine` → an `Engine`: a package beside this file, or another project's entry point."""

from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

from printkit.design.model import Design
from printkit.errors import InputError, shorten, suggest
from printkit.games.engine import Engine

GROUP = "printkit.engines"


def engine_of(design: Design) -> Engine:
    where = f"{design.file}, rules.engine"
    name = str(design.rules.get("engine") or "").strip().lower()
    bundled = [path.parent.name for path in Path(__file__).parent.glob("*/__init__.py")]
    if name in bundled:
        engine: Engine = import_module(f"{__package__}.{name}").ENGINE
        return engine
    # Reading the installed packages' metadata takes longer than a small build's checks.

    installed = {point.name.lower(): point for point in entry_points(group=GROUP)}
    if not name:
        known = ", ".join(sorted({*bundled, *installed}))
        raise InputError(where, f"the design names no engine to play it. Set this key to one of: {known}.")
    if name not in installed:
        raise InputError(
            where,
            f'there is no engine "{shorten(name)}". {suggest(name, [*bundled, *installed])} '
            "An engine from another package must be installed first.",
        )
    point = installed[name]
    try:
        engine = point.load()
    except Exception as error:
        raise InputError(where, f"{point.value} cannot be loaded: {error}. Reinstall its package.") from error
    if not isinstance(engine, Engine) or not engine.variants:
        raise InputError(where, f"{point.value} is not an Engine with variants. Update its package.")
    return engine
