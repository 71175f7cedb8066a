"""Where the bundled designs, the shared templates and the user's own settings are."""

import os
from pathlib import Path

from platformdirs import user_config_path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package; a checkout keeps them beside it, where edits show at once.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

DESIGNS = _ROOT / "designs"
EXAMPLES = _ROOT / "examples"
TEMPLATES = _ROOT / "templates"


def bundled_names() -> list[str]:
    """The games that come with printkit."""
    return sorted(path.parent.name for path in DESIGNS.glob("*/design.toml"))


def example_names() -> list[str]:
    """The examples that a new design can start from."""
    return sorted(path.parent.name for path in EXAMPLES.glob("*/design.toml"))


def config_folder() -> Path:
    """Where the user's printer profiles are kept."""
    chosen = os.environ.get("PRINTKIT_CONFIG_DIR")
    return Path(chosen) if chosen else user_config_path("printkit", appauthor=False)
