"""Print-ready pieces, rules booklets, odds and simulations from one board game design."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from printkit.building.build import build, rules
    from printkit.building.check import check
    from printkit.building.translating.update import translate
    from printkit.core.errors import CheckFailed, Finding, InputError, PrintkitError
    from printkit.design.model import Design
    from printkit.faces.loading import load
    from printkit.games.analysis.odds import odds
    from printkit.games.analysis.stats import stats
    from printkit.games.live.terminal import play
    from printkit.games.simulation.comparison import compare
    from printkit.games.simulation.simulating import simulate
    from printkit.games.simulation.tuning import tune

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
    "CheckFailed": "printkit.core.errors",
    "Finding": "printkit.core.errors",
    "InputError": "printkit.core.errors",
    "PrintkitError": "printkit.core.errors",
    "Design": "printkit.design.model",
    "build": "printkit.building.build",
    "check": "printkit.building.check",
    "odds": "printkit.games.analysis.odds",
    "simulate": "printkit.games.simulation.simulating",
    "stats": "printkit.games.analysis.stats",
    "translate": "printkit.building.translating.update",
    "play": "printkit.games.live.terminal",
    "compare": "printkit.games.simulation.comparison",
    "tune": "printkit.games.simulation.tuning",
    "load": "printkit.faces.loading",
    "rules": "printkit.building.build",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'printkit' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
