"""The `import` command."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from printkit.building.starter import DESIGN_FILE
from printkit.cli import options
from printkit.cli.console import print_json, printable, progress_bar, report_findings, typed_path
from printkit.core import units, workers
from printkit.core.errors import Finding, counted, faults_at, shorten
from printkit.design.shapes.basic import parse_rect_size
from printkit.graphics.geometry import Point
from printkit.importing import repeating
from printkit.importing.backs import MODES
from printkit.importing.finding import Found, find_places
from printkit.importing.messages import warning
from printkit.importing.places import Options
from printkit.importing.sources import Sources, open_sources
from printkit.importing.writing import ImportedDeck, write_import

_OTHER_WORDS = {"fold": "folded", "duplex": "mirrored", "mirror": "mirrored"}
_MOST_ACROSS = 30
_SHAPES = {"rect": "card", "circle": "round piece", "hex": "hexagon"}


def _parsed(parse: Callable[[str], Any]) -> Callable[[click.Context, click.Parameter, str | None], Any]:
    """A callback for click that parses an option's value, and names the option in any error."""

    def callback(_: click.Context, option: click.Parameter, value: str | None) -> Any:
        with faults_at(f"--{option.name}"):
            return None if value is None else parse(value)

    return callback


def _grid(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,2})\s*[xX×,]\s*(\d{1,2})\s*", text)
    if not found or not all(1 <= int(count) <= _MOST_ACROSS for count in found.groups()):
        raise ValueError(f'"{shorten(text)}" is not a grid. Give the columns and the rows, such as 3x3.')
    return int(found[1]), int(found[2])


def _two_lengths(text: str, separator: str) -> Point:
    """One length for both, or two. The unit of the last is also that of a bare first."""
    parts = re.split(separator, text.strip().lower())
    if len(parts) > 2:
        raise ValueError(f'"{shorten(text)}" has too many parts. Give two lengths: across, then down.')
    unit = re.search(r'(mm|cm|in|pt|")$', parts[-1])
    across, down = (units.length(part, unit[1] if unit else "mm") for part in (parts[0], parts[-1]))
    if min(across, down) < 0:
        raise ValueError(f"{shorten(text)} is negative. Give zero or more.")
    return across, down


def _pages(text: str) -> list[tuple[int, int | None]]:
    ranges: list[tuple[int, int | None]] = []
    for word in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,4})\s*(?:([-–])\s*(\d{0,4}))?\s*", word)
        if not found or not 1 <= int(found[1]) <= int(found[3] or found[1]):
            raise ValueError(f'"{shorten(word)}" is not a page or a range. Write them as in 2-5,8,10-.')
        is_open = found[2] and not found[3]
        ranges.append((int(found[1]), None if is_open else int(found[3] or found[1])))
    return ranges


def _backs(text: str) -> str | Path:
    word = text.strip().lower()
    word = _OTHER_WORDS.get(word, word)
    if word in MODES or re.fullmatch(r"\d{1,4}", word):
        return word
    if Path(text).exists():
        return Path(text)
    if Path(text).suffix:
        raise ValueError(f'there is no file "{shorten(text)}". Check its name.')
    return units.choice(word, MODES)


@click.command("import")
@click.argument(
    "paths", metavar="SOURCE...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--size", metavar="SIZE", callback=_parsed(parse_rect_size), help="Of a cut piece: poker, or 63x88mm."
)
@click.option(
    "--grid", metavar="CxR", callback=_parsed(_grid), help="Columns and rows on a page, such as 3x3."
)
@click.option(
    "--gap",
    metavar="LENGTHS",
    callback=_parsed(lambda text: _two_lengths(text, "[x×]")),
    help="Between pieces, across and down: 4x4.5mm.",
)
@click.option(
    "--origin",
    metavar="X,Y",
    callback=_parsed(lambda text: _two_lengths(text, "[,x×]")),
    help="The first piece's top left corner: 9,16mm.",
)
@click.option(
    "--shape",
    metavar="SHAPE",
    callback=_parsed(lambda text: units.choice(text, _SHAPES)),
    help="rect, circle or hex.",
)
@click.option(
    "--pages", metavar="LIST", callback=_parsed(_pages), help="The pages with pieces, such as 2-5,8."
)
@click.option(
    "--backs",
    metavar="HOW",
    callback=_parsed(_backs),
    help="mirrored (or long, short), folded, last, a page's number, a file, or none.",
)
@options.as_json
def command(
    paths: tuple[Path, ...], folder: Path, backs: str | Path | None, as_json: bool, **given: Any
) -> None:
    """Make a design in DIR from PDFs of cards, pictures of cards, or folders of them.

    It says what it found. The options overrule that. Import into the same DIR again to correct it:
    your own changes to the design are kept.
    """
    backs_file = None
    if isinstance(backs, Path):
        backs_file = backs
        backs = None
    asked = Options(backs=backs, **given)
    with workers.pool(cache=False):
        with progress_bar("Opening") as progress:
            sources = open_sources(paths, backs_file, progress)
        found = _places(sources, asked, folder)
        with progress_bar("Cutting out") as progress:
            result = write_import(sources, found.plan, folder, progress)

    lines = [*map(_describe, result.decks), *found.summary]
    lines.append(f"The box will say 2 to 4 players. If that is wrong, correct it in {DESIGN_FILE}.")
    warnings = [*found.findings, *result.findings]
    findings = [Finding("warning", str(paths[0]), each.message, "import-guess") for each in warnings]
    report_findings(findings)
    if as_json:
        details = []
        for finding, each in zip(findings, warnings, strict=True):
            details.append({**finding.as_json(), "reason": each.code, "values": each.values})
        decks = [deck._asdict() for deck in result.decks]
        print_json({"folder": str(folder), "components": decks, "found": lines, "findings": details})
    else:
        click.echo("\n".join(map(printable, lines)))
        click.echo(f"Wrote {folder}. Look at it before you print: printkit preview {typed_path(folder)}")


def _places(sources: Sources, asked: Options, folder: Path) -> Found:
    """With no options, an import that is repeated takes the list in its folder, as the user has left it."""
    earlier = repeating.earlier_import(folder, sources)
    repeats = earlier if asked == Options() else None
    if repeats and repeating.has_same_files(repeats.plan, sources):
        return Found(repeats.plan, [], [f"The places are those of {repeating.PLAN_FILE}."])
    with progress_bar("Finding the pieces") as progress:
        found = find_places(sources, repeats.plan.options if repeats else asked, progress)
    if repeats and found.plan.places != repeats.plan.places:
        found.findings.append(warning("list-replaced", file=repeating.EARLIER_PLAN_FILE))
    return found


def _describe(deck: ImportedDeck) -> str:
    size = f"{deck.size[0]:g} × {deck.size[1]:g}" if deck.shape == "rect" else f"{min(deck.size):g}"
    text = (
        f"{deck.name}: {counted(deck.pieces, _SHAPES[deck.shape])}, {deck.distinct} different, of {size} mm"
    )
    text += ", with backs" if deck.has_backs else ", with no backs"
    if deck.dpi:
        text += f", at {deck.dpi} dpi or more"
    if deck.bleed:
        return f"{text}, with {deck.bleed:g} mm of their own bleed."
    return f"{text}, with a bleed mirrored from their edges."
