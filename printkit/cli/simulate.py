from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from printkit.cli import options
from printkit.cli.console import complain, printable, progress_bar
from printkit.cli.options import bot_games, report_warnings
from printkit.cli.tables import print_result, report_option, save_report
from printkit.core.errors import InputError, PrintkitError
from printkit.design.model import Design
from printkit.faces.loading import load
from printkit.games.reports.balance import simulation_sections
from printkit.games.simulation.simulating import Simulation, simulate


def _tell(story: Iterable[str]) -> None:
    click.echo("\n".join(map(printable, story)) + "\n")


def _of_records(design: Design, folder: Path, run: dict[str, Any]) -> Simulation:
    from printkit.games.live.report import report_on_records

    taken = {name: run[name] for name in ("variant", "players", "by", "trust")}
    for name in run.keys() - {*taken, "lang"}:
        if click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT:
            raise InputError(f"--{name}", "--records plays no new games. Leave one of the two out.")
    return report_on_records(design, folder, **taken)


@click.command("simulate")
@options.design
@click.option(
    "--games",
    type=int,
    metavar="N",
    help="Games to play. By default 1,000, and more until it can tell whether the seats are fair. "
    "A slow game gets fewer.",
)
@click.option("--seconds", type=float, metavar="N", help="Stop after this long.")
@click.option("--skill", is_flag=True, help="Also measure the bots against each other, to see if skill pays.")
@click.option("--by", metavar="FIELD", help="Also pool the cards' figures by the values of this field.")
@bot_games
@click.option("--trace", is_flag=True, help="Tell the first game move by move.")
@click.option(
    "--picture",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Draw the first game's final table, as .png, .svg or .pdf.",
)
@click.option("--at", type=int, metavar="N", help="Draw the table before choice N instead. 1 is the set-up.")
@click.option(
    "--records",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Report on the games that play saved in this folder, in place of bots' games.",
)
@options.lang
@options.overrides
@report_option
@options.as_json
def command(
    design: str,
    overrides: tuple[str, ...],
    records: Path | None,
    report: Path | None,
    as_json: bool,
    **run: Any,
) -> None:
    """Let bots play whole games, and say whether the game is fair, how long it takes and what is broken."""
    loaded = load(design, overrides=overrides)
    try:
        with progress_bar("Playing") as progress:
            result = (
                _of_records(loaded, records, run) if records else simulate(loaded, progress=progress, **run)
            )
    except PrintkitError as error:
        # Its notes are the trace, up to the fault.
        story = getattr(error, "__notes__", [])
        if story and not as_json:
            _tell(story)
        raise
    report_warnings(result["warnings"])
    if run["picture"]:
        complain(f"Wrote {run['picture']}")
    story = result.get("trace", [])
    lang = loaded.pick_languages(run["lang"])[0]
    title = loaded.title(lang)
    pictured = (loaded.for_players(result["players"]), lang)
    save_report(report, f"{title}: balance", simulation_sections(result), story, pictured=pictured)
    if story and not as_json:
        _tell(story)
    print_result(result, simulation_sections(result, is_page=False), as_json)
