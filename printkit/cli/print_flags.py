"""The flags for the keys of `[print]`. A flag that is not given arrives as None."""

import click

from printkit.building.outputs.registry import FORMATS
from printkit.cli import options

print_flags = options.together(
    options.paper,
    click.option("--tool", metavar="NAME", help="knife, guillotine, scissors, silhouette or cricut. [knife]"),
    click.option(
        "--margin",
        metavar="LENGTHS",
        help="From the paper's edge to the nearest cut: one length, or TOP,RIGHT,BOTTOM,LEFT. [6mm]",
    ),
    click.option("--gap", metavar="LENGTHS", help="Between pieces, such as 3mm, or 3x0mm across and down."),
    click.option("--bleed", metavar="LENGTH", help="How far art runs past the cut. [2mm]"),
    click.option(
        "--layout",
        metavar="NAME",
        help="straight (ruler and knife), tight (scissors), machine, or single (one face a page).",
    ),
    click.option(
        "--duplex",
        metavar="MODE",
        help="long or short (edge to flip on), manual (turned by hand), fold, or none (no backs). [long]",
    ),
    click.option("--back-offset", metavar="RIGHT,DOWN", help="Move the backs, such as 3mm,-1mm."),
    click.option("--printer", metavar="NAME", help="Apply a profile saved by `printkit calibrate`."),
    click.option("--marks", metavar="KIND", help="cut, guillotine, silhouette, cricut or none. [cut]"),
    options.ink,
    click.option(
        "--only",
        multiple=True,
        callback=lambda _context, _option, given: given or None,
        metavar="PIECES",
        help="Reprint these, such as cards or cards:17,40-42.",
    ),
    click.option("--changed/--no-changed", default=None, help="Reprint what differs from the last build."),
    click.option("--since", metavar="N|VERSION", help="Reprint what differs from that earlier build."),
    click.option("--skip", metavar="N", help="Leave the first N places of a part-used sheet empty."),
    click.option("--format", metavar="LIST", help=f"Any of {','.join(FORMATS)}. [pdf]"),
    click.option("--dpi", metavar="N", help="Resolution of PNG files. [300]"),
    click.option("--preset", metavar="NAME", help="A print shop's pixel size for PNG files."),
    click.option("--thickness", metavar="LENGTH", help="Of one card, to size the box. [0.35mm]"),
    click.option("--box/--no-box", default=None, help="Make box.pdf, or leave it out. [box]"),
    click.option(
        "--pack/--no-pack", default=None, help="Add pack/: a PDF for each kind of paper, and a zip."
    ),
    click.option("--image-dpi", metavar="N", help="Cap the resolution of bitmaps in PDF files."),
    click.option("--cache/--no-cache", default=None, help="Keep prepared art between builds. [cache]"),
)
