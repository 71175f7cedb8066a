from pathlib import Path
from typing import Any

import click

from printkit.cli import options
from printkit.cli.console import complain, printable, report_findings
from printkit.cli.progress import progress_bar
from printkit.cli.tables import print_result, report_option, save_report
from printkit.errors import Finding
from printkit.loading.loader import load
from printkit.reports.sections import simulation_sections
from printkit.simulation.runner import simulate


@click.command("simulate")
@options.design
@click.option("--variant", metavar="NAME", help="Which of the game's variants. By default, the main one.")
@options.players
@click.option("--bots", metavar="A[,B...]", help="One bot for all seats, or one for each.")
@click.option("--games", type=int, metavar="N", help="Games to play: 1000, or 1 with --trace or --picture.")
@click.option("--seed", type=int, default=1, metavar="S", help="The same seed plays the same games.")
@click.option(
    "--jobs", type=int, default=0, metavar="N", help="Processes. By default, a long run uses all cores."
)
@click.option("--trace", is_flag=True, help="Tell the first game move by move.")
@click.option(
    "--picture",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Draw the first game's final table, as .png, .svg or .pdf.",
)
@options.lang
@options.overrides
@report_option
@options.as_json
def command(design: str, overrides: tuple[str, ...], report: Path | None, as_json: bool, **run: Any) -> None:
    """Let bots play whole games, and show who wins and how long it takes."""
    loaded = load(design, overrides=overrides)
    with progress_bar("Playing") as progress:
        result = simulate(loaded, progress=progress, **run)
    report_findings(Finding("warning", "", warning) for warning in result["warnings"])
    if run["picture"]:
        complain(f"Wrote {run['picture']}")
    story, title = result.get("trace", []), loaded.title(loaded.pick_languages(run["lang"])[0])
    save_report(report, f"{title}: simulation", simulation_sections(result), story)
    if story and not as_json:
        click.echo("\n".join(map(printable, story)) + "\n")
    print_result(result, simulation_sections(result, spreads=False), as_json)
