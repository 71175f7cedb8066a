from pathlib import Path
from typing import Any

import click

from printkit import resources
from printkit.building.build import build
from printkit.cli import options
from printkit.cli.console import print_json, report_findings
from printkit.cli.summary import as_document, print_summary
from printkit.errors import InputError
from printkit.loading.loader import load


@click.command("build")
@click.argument("designs", nargs=-1, metavar="[DESIGN]...")
@options.output
@options.lang
@options.players
@options.overrides
@options.paper
@click.option("--margin", metavar="LENGTH", help="From the paper's edge to the nearest cut. [6mm]")
@click.option("--bleed", metavar="LENGTH", help="How far art runs past the cut. [2mm]")
@click.option("--layout", metavar="NAME", help="straight (ruler and knife), tight (scissors) or machine.")
@click.option(
    "--duplex", metavar="MODE", help="Flip on the long or short edge, fold, or none (no backs). [long]"
)
@click.option("--back-offset", metavar="RIGHT,DOWN", help="Move the backs, such as 3mm,-1mm.")
@click.option("--printer", metavar="NAME", help="Apply a profile saved by `printkit calibrate`.")
@click.option("--marks", metavar="KIND", help="cut, guillotine, silhouette, cricut or none. [cut]")
@options.ink
@click.option(
    "--only", multiple=True, metavar="PIECES", help="Reprint these, such as cards or cards:17,40-42."
)
@click.option("--changed/--no-changed", default=None, help="Reprint what differs from the last full build.")
@click.option("--skip", metavar="N", help="Leave the first N places of a part-used sheet empty.")
@click.option("--format", metavar="LIST", help="Any of pdf,svg,png,dxf,tts. [pdf]")
@click.option("--dpi", metavar="N", help="Resolution of PNG files. [300]")
@click.option("--preset", metavar="NAME", help="A print shop's pixel size for PNG files.")
@click.option("--thickness", metavar="LENGTH", help="Of one card, to size the box. [0.35mm]")
@click.option("--box/--no-box", default=None, help="Make box.pdf, or leave it out. [box]")
@options.as_json
def command(
    designs: tuple[str, ...],
    output: Path,
    lang: str | None,
    players: int | None,
    overrides: tuple[str, ...],
    as_json: bool,
    **print_options: Any,
) -> None:
    """Make everything needed for a copy of a game, in output/<design>/.

    With no DESIGN: ./design.toml if there is one, or else the bundled games.
    """

    sources = designs or ([options.HERE] if Path(options.HERE).exists() else resources.bundled_names())
    loaded = [load(source, players=players, overrides=overrides) for source in dict.fromkeys(sources)]
    names = [design.name.casefold() for design in loaded]
    for design in loaded:
        if names.count(design.name.casefold()) > 1:
            raise InputError(
                design.file, f"two designs would go into {output / design.name}. Build them apart."
            )
    print_options["only"] = print_options["only"] or None
    results = []
    for design in loaded:
        result = build(design, output, lang=lang, **print_options)
        report_findings(result.findings)
        results.append(as_document(design.name, result))
        if not as_json:
            print_summary(result)
    if as_json:
        print_json({"designs": results})
