import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from printkit.building.starter import DESIGN_FILE, refuse_if_used, write_design
from printkit.cli import options
from printkit.cli.console import print_json, printable, progress_bar, report_findings, typed_path
from printkit.core import limits, units
from printkit.core.errors import Finding, faults_at, shorten
from printkit.design.shapes.basic import parse_rect_size
from printkit.importing.backs import MODES
from printkit.importing.decks import Overrules, design_text
from printkit.importing.from_pdf import import_pdf
from printkit.importing.from_pictures import import_pictures

_OTHER_WORDS = {"fold": "folded", "duplex": "mirrored", "mirror": "mirrored"}
_MOST_ACROSS = 30


def _parsed(parse: Callable[[str], Any]) -> Callable[[click.Context, click.Parameter, str | None], Any]:
    def callback(_: click.Context, option: click.Parameter, value: str | None) -> Any:
        with faults_at(f"--{option.name}"):
            return None if value is None else parse(value.strip().lower())

    return callback


def _grid(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,2})\s*[x×,]\s*(\d{1,2})", text)
    if not found or not all(1 <= int(count) <= _MOST_ACROSS for count in found.groups()):
        raise ValueError(f'"{shorten(text)}" is not a grid. Give the columns and the rows, such as 3x3.')
    return int(found[1]), int(found[2])


def _pages(text: str) -> list[range]:
    spans = []
    for word in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,4})\s*(?:([-–])\s*(\d{0,4}))?\s*", word)
        first, last = (
            (int(found[1]), int(found[3] or (limits.PIECES if found[2] else found[1]))) if found else (0, 0)
        )
        if not 1 <= first <= last:
            raise ValueError(f'"{shorten(word)}" is not a page or a range. Write them as in 2-5,8,10-.')
        spans.append(range(first, last + 1))
    return spans


def _backs(word: str) -> str:
    return word if re.fullmatch(r"\d{1,4}", word) else units.choice(_OTHER_WORDS.get(word, word), MODES)


@click.command("import")
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--size", metavar="SIZE", callback=_parsed(parse_rect_size), help="Of a cut card: poker, or 63x88mm."
)
@click.option(
    "--grid", metavar="CxR", callback=_parsed(_grid), help="Columns and rows on a page, such as 3x3."
)
@click.option(
    "--pages", metavar="LIST", callback=_parsed(_pages), help="The pages with cards, such as 2-5,8."
)
@click.option(
    "--backs",
    metavar="HOW",
    callback=_parsed(_backs),
    help="mirrored (or long, short), folded, last, a page's number, or none.",
)
@options.as_json
def command(source: Path, folder: Path, as_json: bool, **overrules: Any) -> None:
    """Make a design in DIR from a PDF of card sheets, or from a folder of card pictures.

    It says what it found. The options overrule that.
    """
    refuse_if_used(folder)
    asked = Overrules(**overrules)
    with progress_bar("Importing") as progress:
        result = (import_pictures if source.is_dir() else import_pdf)(source, asked, progress)
    title = source.resolve().name if source.is_dir() else source.stem
    write_design(folder, {DESIGN_FILE: design_text(title, result.decks).encode(), **result.files})
    result.found.append(f"The box will say 2 to 4 players. If that is wrong, correct it in {DESIGN_FILE}.")
    doubts = [Finding("warning", str(source), doubt, "import-guess") for doubt in result.doubts]
    report_findings(doubts)
    if as_json:
        decks = [
            {key: value for key, value in deck._asdict().items() if key != "source"} for deck in result.decks
        ]
        findings = [doubt.as_json() for doubt in doubts]
        print_json({"folder": str(folder), "components": decks, "found": result.found, "findings": findings})
    else:
        click.echo("\n".join(map(printable, result.found)))
        click.echo(f"Wrote {folder}. Look at it before you print: printkit preview {typed_path(folder)}")
