"""The examples that an engine plays for a booklet."""

from typing import Any

from printkit.design.model import Design
from printkit.errors import InputError, fail_on_errors
from printkit.games.registry import engine_of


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
        raise InputError(error.where, f"the booklet's examples cannot be played: {error.message}") from None
