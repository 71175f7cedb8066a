"""The `calibrate` command."""

from pathlib import Path
from typing import Any

import click

from printkit.cli import options
from printkit.cli.console import print_json, report_findings
from printkit.core.errors import Finding, InputError
from printkit.sheets import calibration, printers
from printkit.sheets.options import Flip


@click.command("calibrate")
@options.output
@options.paper
@click.option(
    "--duplex",
    "flip",
    type=click.Choice(["long", "short"], case_sensitive=False),
    default="long",
    help="The edge that sheets are flipped on. [long]",
)
@click.option("--save", metavar="NAME", help="Save the readings as this printer's profile.")
@click.option("--across", metavar="LENGTH", help="What the line across the sheet measures.")
@click.option("--down", metavar="LENGTH", help="What the line down the sheet measures.")
@click.option("--gauges", metavar="A,B,...,H", help="What the eight gauges read.")
@click.option(
    "--printer", metavar="NAME", help="The sheet is printed with this profile, to check or refine it."
)
@click.option("--list", "listing", is_flag=True, help="List the saved profiles.")
@options.as_json
def command(
    output: Path,
    paper: str | None,
    flip: Flip,
    save: str | None,
    across: str | None,
    down: str | None,
    gauges: str | None,
    printer: str | None,
    listing: bool,
    as_json: bool,
) -> None:
    """Write a test sheet to output/calibration.pdf, or save what it reads as a printer's profile.

    The sheet says how to read it. `printkit build --printer NAME` applies a profile.
    """
    if save is None and (across, down, gauges) != (None, None, None):
        raise InputError("--save", "the readings need a printer's name. Add --save NAME.")
    if save is not None:
        calibration.save_readings(save, flip, across, down, gauges, printer)
    if listing or save is not None:
        profiles = [calibration.describe(save)] if save and not listing else _readable_profiles()
        if as_json:
            print_json({"printers": profiles})
        else:
            click.echo("\n".join(map(_in_words, profiles)) or "No printer has a profile yet.")
        return
    path = calibration.write_test_sheet(output, paper, flip, printer)
    if as_json:
        print_json({"file": str(path)})
    else:
        click.echo(
            f"{path}\n  Print on both sides at 100% (actual size), flipped on the {flip} edge.\n"
            f"  Read it as it says, then run:\n  {calibration.save_command(flip, printer)}"
        )


def _readable_profiles() -> list[dict[str, Any]]:
    found = []
    for name in printers.profile_names():
        try:
            found.append(calibration.describe(name))
        except (InputError, ValueError) as error:
            report_findings([Finding("warning", "", str(error))])
    return found


def _in_words(profile: dict[str, Any]) -> str:
    across, down = profile["scale"]
    lines = [
        f"{profile['name']} ({profile['file']})",
        f"  Prints at {across:.2%} across and {down:.2%} down.",
    ]
    for flip, back in profile["backs"].items():
        x, y = back["offset"]
        skew = back["skew"]
        sideways = f"{abs(x):g} mm {'left' if x < 0 else 'right'}"
        upright = f"{abs(y):g} mm {'up' if y < 0 else 'down'}"
        turn = f"{abs(skew):g} degrees {'anticlockwise' if skew < 0 else 'clockwise'}"
        lines.append(
            f"  Flipped on the {flip} edge, backs are moved {sideways} and {upright}, and turned {turn}."
        )
    return "\n".join(lines)
