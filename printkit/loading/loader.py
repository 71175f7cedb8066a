"""A name, a folder or a TOML file → a `Design`."""

import os
from pathlib import Path

from printkit import resources
from printkit.design.components import DEVICES
from printkit.design.model import Design, assemble, read_player_range
from printkit.errors import InputError, shorten, suggest
from printkit.files.reading import find_file, read_toml
from printkit.loading.overrides import Overrides, apply_overrides, parse_overrides
from printkit.loading.validation import validate

DesignSource = str | os.PathLike[str] | Design


def load(design: str | os.PathLike[str], *, players: int | None = None, overrides: Overrides = ()) -> Design:
    """Read a bundled design by name, a folder that holds `design.toml`, or a TOML file.

    `overrides` are `KEY=VALUE` texts as `--set` takes them, or a mapping from dotted keys to values.
    """
    path, file = locate(design)
    raw = apply_overrides(read_toml(path, file), parse_overrides(overrides))
    document = validate(raw, file)
    least, most = read_player_range(document.game, file)
    where = "--players" if players is not None else f"{file}, game.default_players"
    if players is None:
        players = most if document.game.default_players is None else document.game.default_players
    if not least <= players <= most:
        raise InputError(
            where,
            f"this game is for {least} to {most} players, not {players}. Change that, or game.players.",
        )
    name = path.parent.name if path.name.lower() == "design.toml" else path.stem
    name = name.strip(". ") or "design"
    # Windows keeps these names for devices.
    name += "-game" if DEVICES.fullmatch(name) else ""
    return assemble(name, path.parent, file, document, players)


def as_design(design: DesignSource) -> Design:
    return design if isinstance(design, Design) else load(design)


def locate(design: str | os.PathLike[str]) -> tuple[Path, str]:
    """The TOML file, and what messages call it. A design at that path wins over a bundled name."""
    given, bundled = Path(design), resources.bundled_names()
    try:
        if given.is_file():
            if given.suffix.lower() != ".toml":
                raise InputError(
                    str(given), "this is not a design. Give the design's folder or its .toml file."
                )
            if given.is_symlink():
                find_file(given.parent, given.name)
            return given.parent.resolve() / given.name, str(given)
        if (given / "design.toml").exists():
            find_file(given, "design.toml")
            return given.resolve() / "design.toml", str(given / "design.toml")
        if str(design).lower() in bundled:
            name = str(design).lower()
            return resources.DESIGNS / name / "design.toml", f"{name}/design.toml"
        if given.is_dir():
            hidden = (given / "design.toml.txt").exists()
            remedy = "Rename design.toml.txt to it." if hidden else "Start one with: printkit new DIR"
            raise InputError(str(given), f"this folder has no design.toml. {remedy}")
    except (OSError, ValueError) as error:
        raise InputError(shorten(given), f"cannot be opened: {error}") from None
    raise InputError(
        str(given), f"there is no such folder, file or bundled design. {suggest(design, bundled)}"
    )
