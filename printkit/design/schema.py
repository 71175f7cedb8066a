"""The design format as written in `design.toml`. Values are still raw: any may be a template."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta, field

from printkit.core.errors import InputError, Place
from printkit.core.keys import Keys, Length, Lengths, Text, about
from printkit.design.shapes.basic import NAMED_SIZES
from printkit.design.shapes.registry import KINDS
from printkit.design.tables.grid import TableOptions

FORMAT = 1
STOCKS = ("card", "board", "sticker", "paper")

# A layer as it is written. `printkit.faces.layers` knows the keys of each type.
LayerTable = dict[str, Any]


class Expectation(Keys, frozen=True, kw_only=True):
    count: Annotated[
        int | str | list[int | str] | None,
        about("How many pieces there must be: a number, or [least, most]."),
    ] = None
    unique: Annotated[str | None, about("A field in which no two items may agree.")] = None
    every: Annotated[str | None, about("An expression that must hold for each item.")] = None
    where: Annotated[str | None, about("An expression that picks the items to judge. Default: all.")] = None
    draw: Annotated[int | str | None, about("How many pieces are drawn, for `need` and `chance`.")] = None
    roll: Annotated[
        str | None, about("The dice that are thrown, as NAME or NAME:N, for `need` and `chance`.")
    ] = None
    need: Annotated[
        list[str] | str | None, about("What the draw or the throw must hold, each as COUNT: EXPRESSION.")
    ] = None
    chance: Annotated[
        list[float | str] | float | str | None,
        about("How likely the needs must be: the least, or [least, most], from 0 to 1."),
    ] = None


class ComponentPrint(Keys, frozen=True, kw_only=True):
    """The print options that one component may set for itself."""

    bleed: Annotated[Length | None, about("How far art runs past the cut. Default: 2mm.")] = None
    margin: Annotated[
        Lengths | float | None,
        about("From the paper's edge to the nearest cut: one, two or four lengths, as in CSS. Default: 6mm."),
    ] = None
    gap: Annotated[
        Lengths | float | None, about("Between pieces: one length, or [across, down]. Default: the layout's.")
    ] = None
    layout: Annotated[
        str | None,
        about(
            "straight for a knife (default), tight for scissors, machine for a cutter, or single.",
            ("straight", "tight", "machine", "single"),
        ),
    ] = None
    duplex: Annotated[
        str | None,
        about(
            "Flip on the long edge (default) or the short one, turn by hand, fold and glue, or print none.",
            ("long", "short", "manual", "fold", "none"),
        ),
    ] = None
    thickness: Annotated[Length | None, about("Of one finished piece, to size the box.")] = None
    paper: Annotated[
        str | None,
        about(
            "A name, or a size such as 200x280mm. Default: a4.",
            suggestions=("a4", "letter", "a2", "a3", "a5", "a6", "legal", "tabloid"),
        ),
    ] = None
    tuckbox: Annotated[
        bool | None, about("Whether to make a one-piece box for the deck. Default: false.")
    ] = None


class Print(ComponentPrint, frozen=True, kw_only=True):
    tool: Annotated[
        str | None,
        about(
            "What the pieces are cut with. It sets the layout, the marks and the guide. Default: knife.",
            ("knife", "guillotine", "scissors", "silhouette", "cricut"),
        ),
    ] = None
    back_offset: Annotated[
        Lengths | None, about("[right, down]: moves the backs, as seen on the back page.")
    ] = None
    ink: Annotated[str | None, about("full (default) or low.", ("full", "low"))] = None
    format: Annotated[
        str | list[str] | None,
        about(
            "The kinds of file to write: any of pdf (default), svg, png, dxf, tts and html.",
            suggestions=("pdf", "svg", "png", "dxf", "tts", "html"),
        ),
    ] = None
    only: Annotated[str | list[str] | None, about("Reprint only these pieces, such as cards:17,40-42.")] = (
        None
    )
    changed: Annotated[bool | None, about("Reprint only what differs from the last build.")] = None
    since: Annotated[
        str | int | float | None,
        about("Reprint what differs from the build with this number, or this game version."),
    ] = None
    skip: Annotated[int | None, about("Leave this many places of a part-used sheet empty.")] = None
    marks: Annotated[
        str | None,
        about("The marks to cut by. Default: cut.", ("cut", "guillotine", "silhouette", "cricut", "none")),
    ] = None
    printer: Annotated[str | None, about("A profile saved by `printkit calibrate`.")] = None
    dpi: Annotated[int | None, about("The resolution of PNG files. Default: 300.")] = None
    preset: Annotated[str | None, about("A print shop's pixel size for PNG files.")] = None
    box: Annotated[bool | None, about("Whether to make box.pdf. Default: true.")] = None
    pack: Annotated[
        bool | None,
        about("Whether to add pack/, with one PDF for each kind of paper and a zip. Default: false."),
    ] = None
    image_dpi: Annotated[
        int | None, about("Caps the resolution of bitmaps in PDF files. Default: no cap.")
    ] = None
    cache: Annotated[bool | None, about("Whether to keep prepared art between builds. Default: true.")] = None


class ComponentTable(TableOptions, frozen=True, kw_only=True):
    shape: Annotated[str, about("The outline of each piece.", KINDS)]
    size: Annotated[
        Lengths | float,
        about(
            "[width, height] or a name; across a hex's flats; a circle's diameter; a die's edge.",
            suggestions=NAMED_SIZES,
        ),
    ]
    name: Annotated[Text | None, about("What booklets call these pieces, as text or by language.")] = None
    counted: Annotated[
        str | list[str] | dict[str, str | list[str]] | None,
        about(
            'What follows their number on the box, in each plural form: ["card", "cards"]. Or by language.'
        ),
    ] = None
    stock: Annotated[
        str | None, about("What the pieces are printed on. Default: card, or sticker for a die.", STOCKS)
    ] = None
    radius: Annotated[Length | None, about("Rounds the corners of a rect or a die.")] = None
    outline: Annotated[str | None, about("A path shape's outline, as SVG path data or an SVG file.")] = None
    cells: Annotated[list[list[int]] | str | None, about("A polyhex's cells, as [q, r] pairs.")] = None
    faces: Annotated[
        list[int | float | str] | str | None,
        about("What each of a die's 4, 6, 8, 10, 12 or 20 sides shows. Default: 1 to 6."),
    ] = None
    extends: Annotated[
        str | None, about("Another component, whose keys this one takes unless it gives its own.")
    ] = None
    table: Annotated[str | None, about("A CSV, TSV, XLSX or ODS file with one item a row.")] = None
    images: Annotated[
        str | None,
        about("A pattern such as art/cards/*.png: one item for each picture, with `file` and `name`."),
    ] = None
    items: Annotated[list[dict[str, Any]] | None, about("The items, each a table of fields.")] = None
    range: Annotated[list[int | str] | str | None, about("[first, last]: one item for each `number`.")] = None
    arrangements: Annotated[
        list[str] | str | None,
        about("Colours: one item for each order of them round the piece that no rotation repeats."),
    ] = None
    where: Annotated[str | None, about("An expression. Only the items for which it holds are kept.")] = None
    count: Annotated[
        int | str, about("Copies of each item, multiplied by the item's own count field. Default: 1.")
    ] = 1
    fields: Annotated[
        dict[str, Any], about("Computed fields, each a template over the item's other fields.")
    ] = field(default_factory=dict)
    front: Annotated[
        list[LayerTable], about("The front's layers, bottom first. A die draws them once for each `face`.")
    ] = field(default_factory=list)
    back: Annotated[
        list[LayerTable] | str, about('The back\'s layers, or "front" to repeat the front. Default: no back.')
    ] = field(default_factory=list)
    expect: Annotated[
        list[Expectation],
        about("What must be true of these pieces. A design that breaks a rule is not printed."),
    ] = field(default_factory=list)
    print: Annotated[ComponentPrint, about("Print options for this component alone.")] = ComponentPrint()
    allow: Annotated[
        list[str], about("Codes of warnings that are accepted on purpose for this component.")
    ] = field(default_factory=list)


class GameTable(Keys, frozen=True, kw_only=True):
    name: Annotated[
        Text | None, about("The game's title, as text or by language. Default: the folder's name.")
    ] = None
    players: Annotated[list[int] | int, about("[least, most], or one number. Default: [2, 4].")] = field(
        default_factory=lambda: [2, 4]
    )
    default_players: Annotated[
        int | None, about("How many players to print for without --players. Default: the most.")
    ] = None
    languages: Annotated[
        list[str], about('Language codes. Pieces are printed in the first. Default: ["en"].')
    ] = field(default_factory=lambda: ["en"])
    tagline: Annotated[Text | None, about("A line under the title on the booklet's cover.")] = None
    credit: Annotated[Text | None, about("Who made the game, for the booklet's cover.")] = None
    age: Annotated[int | None, about("The youngest age, in years.")] = None
    minutes: Annotated[int | None, about("How long a game takes.")] = None
    cover: Annotated[
        Text | None, about("An image file for the booklet's cover. Default: some of the pieces.")
    ] = None
    color: Annotated[str | None, about("The colour of the booklet's cover and headings.")] = None
    version: Annotated[
        str | int | float | None, about("The design's version, shown in footers and reports.")
    ] = None


class BookletTable(Keys, frozen=True, kw_only=True):
    size: Annotated[
        Lengths | float | None,
        about(
            "A page's [width, height], or a paper's name. Default: half of the paper.",
            suggestions=("a4", "a5", "a6", "letter"),
        ),
    ] = None
    columns: Annotated[int, Meta(ge=1, le=2), about("Columns of text on a page: 1 (default) or 2.")] = 1


class BoxTable(Keys, frozen=True, kw_only=True):
    """Layers in place of the box's usual art. A part with none keeps that art."""

    top: Annotated[list[LayerTable], about("The layers of the lid's top.")] = field(default_factory=list)
    bottom: Annotated[list[LayerTable], about("The layers of the tray's underside.")] = field(
        default_factory=list
    )
    side: Annotated[list[LayerTable], about("The layers of each wall of the lid and the tray.")] = field(
        default_factory=list
    )

    def layer_lists(self) -> dict[str, list[LayerTable]]:
        """Each list by its key."""
        return {"top": self.top, "bottom": self.bottom, "side": self.side}


class DesignFile(Keys, frozen=True, kw_only=True):
    format: Annotated[int, about("The version of the design format: 1.")] = FORMAT
    game: Annotated[GameTable, about("The game's name, players and languages.")] = field(
        default_factory=GameTable
    )
    palette: Annotated[
        dict[str, str], about("Names for colours, each a CSS name, #rrggbb or an earlier name.")
    ] = field(default_factory=dict)
    rules: Annotated[
        dict[str, Any],
        about("Values for templates, the booklet and the simulator. `engine` names a rules engine."),
    ] = field(default_factory=dict)
    values: Annotated[
        dict[str, Any], about("Values for templates that are not rules, such as shared sizes and phrases.")
    ] = field(default_factory=dict)
    styles: Annotated[
        dict[str, LayerTable], about("Sets of layer keys, by name. A layer takes one with `style`.")
    ] = field(default_factory=dict)
    groups: Annotated[
        dict[str, dict[str, Any]], about("Lists of `layers`, by name. A group layer draws one with `use`.")
    ] = field(default_factory=dict)
    markup: Annotated[
        dict[str, str | dict[str, str]],
        about("Replacements for every text with markup = true. May be given by language."),
    ] = field(default_factory=dict)
    booklet: Annotated[BookletTable, about("The pages of the rules booklet.")] = BookletTable()
    print: Annotated[Print, about("How the design is printed. A command-line flag wins over its key.")] = (
        Print()
    )
    box: Annotated[BoxTable, about("Art of your own for the box.")] = BoxTable()
    components: Annotated[
        dict[str, ComponentTable], about("The kinds of piece, by name. Each is printed to <name>.pdf.")
    ] = field(default_factory=dict)


def check_tables(tables: Sequence[Any], where: Place) -> None:
    """Refuse a list of layers that holds anything but tables."""
    for index, table in enumerate(tables):
        if not isinstance(table, dict):
            example = '{ type = "fill", fill = "red" }'
            raise InputError(where.at(index), f"a layer is a table, such as {example}.")
