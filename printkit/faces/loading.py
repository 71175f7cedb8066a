"""Loads a design: reads it with `printkit.design.loading`, and checks its layers on the way."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from printkit.design.loading import locate, read_design
from printkit.design.model import Design
from printkit.design.overrides import Overrides, parse_overrides
from printkit.faces.layers.checking import check_layers

DesignSource = str | os.PathLike[str] | Design


def load(design: str | os.PathLike[str], *, players: int | None = None, overrides: Overrides = ()) -> Design:
    """Read a bundled design by name, a folder that holds `design.toml`, or a TOML file.

    `overrides` are `KEY=VALUE` texts as `--set` takes them, or a mapping from dotted keys to values.
    A value of None removes its key.
    """
    return read_design(*locate(design), players, parse_overrides(overrides), check_layers)


def varied(design: Design, overrides: Overrides) -> Design:
    """The same design read again, with these changes after its own."""
    return reloaded(design, None, [*design.overrides, *parse_overrides(overrides)])


def reloaded(design: Design, players: int | None, overrides: Sequence[tuple[str, Any]]) -> Design:
    """The same design read again, with these options in place of its own."""
    return read(design.path, design.file, players, overrides)


def read(path: Path, file: str, players: int | None, overrides: Sequence[tuple[str, Any]]) -> Design:
    """The design in the TOML file at `path`, which messages call `file`."""
    return read_design(path, file, players, list(overrides), check_layers)


def as_design(design: DesignSource) -> Design:
    """The design itself, which is loaded first if it is given by its name or path."""
    return design if isinstance(design, Design) else load(design)
