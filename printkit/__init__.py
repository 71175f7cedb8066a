"""Print-ready pieces, rules booklets, odds and simulations from one board game design."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from printkit.errors import CheckFailed, Finding, InputError, PrintkitError

if TYPE_CHECKING:
    from printkit.analysis.odds import odds
    from printkit.analysis.stats import stats
    from printkit.building.build import build, rules
    from printkit.building.check import check
    from printkit.design.model import Design
    from printkit.loading.loader import load
    from printkit.simulation.comparison import compare
    from printkit.simulation.playing import play
    from printkit.simulation.runner import simulate
    from printkit.simulation.tuning import tune
    from printkit.translating.update import translate

__all__ = [
    "CheckFailed",
    "Design",
    "Finding",
    "InputError",
    "PrintkitError",
    "build",
    "check",
    "compare",
    "load",
    "odds",
    "play",
    "rules",
    "simulate",
    "stats",
    "translate",
    "tune",
]

# Imported on first use, so that a command loads only the libraries it needs.
_HOMES = {
    "Design": "printkit.design.model",
    "build": "printkit.building.build",
    "check": "printkit.building.check",
    "odds": "printkit.analysis.odds",
    "simulate": "printkit.simulation.runner",
    "stats": "printkit.analysis.stats",
    "translate": "printkit.translating.update",
    "play": "printkit.simulation.playing",
    "compare": "printkit.simulation.comparison",
    "tune": "printkit.simulation.tuning",
    "load": "printkit.loading.loader",
    "rules": "printkit.building.build",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'printkit' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
