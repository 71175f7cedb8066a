"""The design format as written in `design.toml`. Values are still raw: any may be a template."""

from typing import Any

from msgspec import field

from printkit.tables.options import TableOptions
from printkit.values.keys import Keys, Length, Lengths, Text

FORMAT = 1

# A layer as it is written. `printkit.layers` knows the keys of each type.
LayerTable = dict[str, Any]


class Expectation(Keys, frozen=True, kw_only=True):
    count: int | str | list[int | str] | None = None
    unique: str | None = None
    every: str | None = None
    where: str | None = None
    draw: int | str | None = None
    roll: str | None = None
    need: list[str] | str | None = None
    chance: list[float | str] | float | str | None = None


class ComponentPrint(Keys, frozen=True, kw_only=True):
    """The print options that one component may set for itself."""

    bleed: Length | None = None
    layout: str | None = None
    duplex: str | None = None
    thickness: Length | None = None
    paper: str | None = None
    tuckbox: bool | None = None


class Print(ComponentPrint, frozen=True, kw_only=True):
    margin: Length | None = None
    back_offset: Lengths | None = None
    ink: str | None = None
    format: str | list[str] | None = None
    only: str | list[str] | None = None
    changed: bool | None = None
    skip: int | None = None
    marks: str | None = None
    printer: str | None = None
    dpi: int | None = None
    preset: str | None = None
    box: bool | None = None
    pack: bool | None = None
    image_dpi: int | None = None
    cache: bool | None = None


class ComponentTable(TableOptions, frozen=True, kw_only=True):
    shape: str
    size: Lengths | float
    name: Text | None = None
    stock: str | None = None
    radius: Length | None = None
    outline: str | None = None
    cells: list[list[int]] | str | None = None
    faces: list[int | float | str] | str | None = None
    extends: str | None = None
    table: str | None = None
    images: str | None = None
    items: list[dict[str, Any]] | None = None
    range: list[int | str] | str | None = None
    arrangements: list[str] | str | None = None
    where: str | None = None
    count: int | str = 1
    fields: dict[str, Any] = field(default_factory=dict)
    front: list[LayerTable] = field(default_factory=list)
    back: list[LayerTable] | str = field(default_factory=list)
    expect: list[Expectation] = field(default_factory=list)
    print: ComponentPrint = ComponentPrint()
    allow: list[str] = field(default_factory=list)


class GameTable(Keys, frozen=True, kw_only=True):
    name: Text | None = None
    players: list[int] | int = field(default_factory=lambda: [2, 4])
    default_players: int | None = None
    languages: list[str] = field(default_factory=lambda: ["en"])
    tagline: Text | None = None
    credit: Text | None = None
    age: int | None = None
    minutes: int | None = None
    cover: Text | None = None
    color: str | None = None
    version: str | int | float | None = None


class DesignFile(Keys, frozen=True, kw_only=True):
    format: int = FORMAT
    game: GameTable = field(default_factory=GameTable)
    palette: dict[str, str] = field(default_factory=dict)
    rules: dict[str, Any] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    styles: dict[str, LayerTable] = field(default_factory=dict)
    groups: dict[str, dict[str, Any]] = field(default_factory=dict)
    markup: dict[str, str | dict[str, str]] = field(default_factory=dict)
    print: Print = Print()
    components: dict[str, ComponentTable] = field(default_factory=dict)
