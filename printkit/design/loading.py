"""A name, a folder or a TOML file → a `Design`."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from printkit import resources
from printkit.design.components import DEVICES
from printkit.design.inheritance import resolve_components
from printkit.design.model import Design, assemble, read_player_range
from printkit.design.schema import DesignFile
from printkit.errors import Finding, InputError, shorten, suggest
from printkit.files.reading import find_file, parse_toml, read_decoded
from printkit.files.toml_lines import naming_lines
from printkit.loading.idle_overrides import idle_overrides
from printkit.loading.overrides import Overrides, apply_overrides, parse_overrides
from printkit.loading.validation import validate

DesignSource = str | os.PathLike[str] | Design


def load(design: str | os.PathLike[str], *, players: int | None = None, overrides: Overrides = ()) -> Design:
    """Read a bundled design by name, a folder that holds `design.toml`, or a TOML file.

    `overrides` are `KEY=VALUE` texts as `--set` takes them, or a mapping from dotted keys to values.
    A value of None removes its key.
    """
    return _read(*locate(design), players, parse_overrides(overrides))


def varied(design: Design, overrides: Overrides) -> Design:
    """The same design read again, with these changes after its own."""
    return reloaded(design, None, [*design.overrides, *parse_overrides(overrides)])


def reloaded(design: Design, players: int | None, overrides: Sequence[tuple[str, Any]]) -> Design:
    """The same design read again, with these options in place of its own."""
    path = design.folder / Path(design.file).name
    return _read(path, design.file, players, list(overrides))


def _read(path: Path, file: str, players: int | None, settings: list[tuple[str, Any]]) -> Design:
    with naming_lines(path, file):
        text, guess = read_decoded(path, file)
        raw = parse_toml(text, file)
        if guess and isinstance(game := raw.get("game"), dict) and isinstance(game.get("languages"), list):
            # Which code page is meant depends on the languages, which the file itself names.
            text, guess = read_decoded(path, file, languages=list(map(str, game["languages"])))
            raw = parse_toml(text, file)
        changes = apply_overrides(raw, settings, file)
        if "components" in raw:
            raw["components"] = resolve_components(raw["components"], file)
        loaded = _assembled(validate(raw, file), path, file, players)
    general = [*_component_notices(loaded), *idle_overrides(loaded, changes)]
    if guess:
        general.append(Finding("warning", file, f"{guess}. Save it as UTF-8 to be sure.", "code-page"))
    notices = {code: (*general, *loaded.notices.get(code, ())) for code in loaded.languages if general}
    return replace(
        loaded,
        notices={**loaded.notices, **notices},
        overrides=tuple(settings),
        players_given=players is not None,
    )


def _component_notices(design: Design) -> Iterator[Finding]:
    """What a component shares with the one that it extends is said once."""
    taken = {item.where for component in design.components.values() for item in component.items}
    for name, component in design.components.items():
        base = design.written.components[name].extends
        said = {_gist(notice, base) for notice in design.components[base].notices} if base else set()
        for notice in component.notices:
            is_taken = notice.code == "row-not-chosen" and notice.where in taken
            if not is_taken and _gist(notice, name) not in said:
                yield notice


def _gist(notice: Finding, component: str) -> str:
    return f"{notice.where}: {notice.message}".replace(f"components.{component}", "")


def _assembled(document: DesignFile, path: Path, file: str, players: int | None) -> Design:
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
