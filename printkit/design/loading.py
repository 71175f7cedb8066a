"""Finds a design's TOML file, validates it and reads it into a `Design`."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from printkit.core import resources
from printkit.core.errors import Finding, InputError, Place, shorten, suggest
from printkit.core.files import find_file, parse_toml, read_decoded
from printkit.core.keys import convert
from printkit.core.toml_lines import naming_lines
from printkit.design import schema
from printkit.design.cell_changes import CellChange, is_cell_key, locate_cell
from printkit.design.components import DEVICES
from printkit.design.extends import resolve_components
from printkit.design.model import Design, assemble, read_player_range
from printkit.design.overrides import apply_overrides, idle_overrides
from printkit.design.schema import DesignFile


def read_design(
    path: Path,
    file: str,
    players: int | None,
    settings: list[tuple[str, Any]],
    check_layers: Callable[[DesignFile, str], None],
) -> Design:
    """Read the design in a TOML file. The caller gives `check_layers`, as only `faces` knows the layers."""
    with naming_lines(path, file):
        raw, guessed_encoding = _read_toml(path, file)
        changes = apply_overrides(raw, settings, file)
        if "components" in raw:
            raw["components"] = resolve_components(raw["components"], file)
        document = validate(raw, file)
        check_layers(document, file)
        design = assemble(_output_name(path), path.parent, file, document, _players(document, file, players))
        design = _with_changed_cells(design, settings)
    in_any_language = [*_component_findings(design), *idle_overrides(design, changes)]
    if guessed_encoding:
        message = f"{guessed_encoding}. Save it as UTF-8 to be sure."
        in_any_language.append(Finding("warning", file, message, "code-page"))
    findings = dict(design.findings)
    if in_any_language:
        for code in design.languages:
            findings[code] = (*in_any_language, *findings.get(code, ()))
    return replace(design, findings=findings, overrides=tuple(settings), players_given=players is not None)


def _read_toml(path: Path, file: str) -> tuple[dict[str, Any], str]:
    """The file's tables, and what was guessed of its encoding, if anything."""
    text, guess = read_decoded(path, file)
    raw = parse_toml(text, file)
    game = raw.get("game")
    if guess and isinstance(game, dict) and isinstance(game.get("languages"), list):
        # Which code page is meant depends on the languages, which the file itself names.
        text, guess = read_decoded(path, file, languages=list(map(str, game["languages"])))
        raw = parse_toml(text, file)
    return raw, guess


def _players(document: DesignFile, file: str, asked: int | None) -> int:
    """The number of players to print for."""
    least, most = read_player_range(document.game, file)
    players = asked
    where = Place("--players")
    if players is None:
        players = document.game.default_players
        where = Place(file).at("game", "default_players")
    if players is None:
        return most
    if not least <= players <= most:
        message = f"this game is for {least} to {most} players, not {players}. Change that, or game.players."
        raise InputError(where, message)
    return players


def _output_name(path: Path) -> str:
    """The name of the design's folder under `output/`."""
    name = path.parent.name if path.name.lower() == "design.toml" else path.stem
    name = name.strip(". ") or "design"
    # Windows keeps these names for devices.
    if DEVICES.fullmatch(name):
        name += "-game"
    return name


def _component_findings(design: Design) -> Iterator[Finding]:
    """What was found in reading the items. What a component inherits is reported only for its base."""
    printed: set[Place] = set()
    if any(component.findings for component in design.components.values()):
        for component in design.components.values():
            printed.update(item.place for item in component.items)
    for name, component in design.components.items():
        base = design.written.components[name].extends
        said_of_base = set()
        if base:
            said_of_base = {_without_name(finding, base) for finding in design.components[base].findings}
        for finding in component.findings:
            prints_elsewhere = finding.code == "row-not-chosen" and finding.place in printed
            if not prints_elsewhere and _without_name(finding, name) not in said_of_base:
                yield finding


def _without_name(finding: Finding, component: str) -> str:
    return str(finding).replace(f"components.{component}", "")


def _with_changed_cells(design: Design, settings: list[tuple[str, Any]]) -> Design:
    """Apply each `--set` that names a cell.

    Ids are looked up before any cell changes, since a count of 0 renumbers the items below it.
    """
    cells = [(key, value) for key, value in settings if is_cell_key(key)]
    if not cells:
        return design
    labels = {
        name: component.row_labels(design.languages[0]) for name, component in design.components.items()
    }
    changes: list[CellChange] = []
    for key, value in cells:
        changes += locate_cell(key, value, design.source, labels)
    return assemble(
        design.name, design.folder, design.file, design.source, design.players, cell_changes=tuple(changes)
    )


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


def validate(raw: dict[str, Any], file: str) -> schema.DesignFile:
    """Parsed TOML as the schema's structs. Raises `InputError`, which names the key."""
    version = raw.get("format", schema.FORMAT)
    if version != schema.FORMAT or isinstance(version, bool):
        raise InputError(
            Place(file).at("format"),
            f"this printkit reads format {schema.FORMAT}, not {shorten(repr(version))}. "
            f"Upgrade printkit, or write format = {schema.FORMAT}.",
        )
    # msgspec's path hides the keys of tables, so faults are looked for from the inside out.
    _find_fault(raw, file)
    return convert(raw, schema.DesignFile, Place(file))


def _find_fault(raw: dict[str, Any], file: str) -> None:
    for key, kind in (("game", schema.GameTable), ("print", schema.Print)):
        if key in raw:
            convert(raw[key], kind, Place(file).at(key))
    for key, layers in _entries(raw.get("box")):
        if isinstance(layers, list):
            schema.check_tables(layers, Place(file).at("box", key))
        elif isinstance(layers, dict):
            raise InputError(Place(file).at("box", key), f"this is a list. Write [[box.{key}]].")
    for name, color in _entries(raw.get("palette")):
        if not isinstance(color, str):
            raise InputError(
                Place(file).at("palette", name), 'a colour is text in quotes, such as "#BE4628".'
            )
    for key, example in (("styles", "size = 9"), ("groups", "layers = […]")):
        for name, table in _entries(raw.get(key)):
            if not isinstance(table, dict):
                message = f"this is a table. Write [{key}.{name}], with keys such as {example} under it."
                raise InputError(Place(file).at(key, name), message)
    for name, component in _entries(raw.get("components")):
        place = Place(file).at("components", name)
        for key, value in _entries(component):
            if key == "print":
                convert(value, schema.ComponentPrint, place.at("print"))
            elif key in ("front", "back", "expect") and isinstance(value, dict):
                raise InputError(place.at(key), f"this is a list. Write [[{place.dotted_key}.{key}]].")
            elif key == "expect" and isinstance(value, list):
                for index, entry in enumerate(value):
                    convert(entry, schema.Expectation, place.at("expect", index))
            elif key in ("front", "back") and isinstance(value, list):
                schema.check_tables(value, place.at(key))
        convert(component, schema.ComponentTable, place)


def _entries(table: object) -> list[tuple[str, Any]]:
    return list(table.items()) if isinstance(table, dict) else []
