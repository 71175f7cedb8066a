import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from printkit.cli import options
from printkit.cli.console import complain, printable, report_findings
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
    with _progress_bar() as progress:
        result = simulate(loaded, progress=progress, **run)
    report_findings(Finding("warning", "", warning) for warning in result["warnings"])
    if run["picture"]:
        complain(f"Wrote {run['picture']}")
    story, title = result.get("trace", []), loaded.title(loaded.pick_languages(run["lang"])[0])
    save_report(report, f"{title}: simulation", simulation_sections(result), story)
    if story and not as_json:
        click.echo("\n".join(map(printable, story)) + "\n")
    print_result(result, simulation_sections(result, spreads=False), as_json)


@contextlib.contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Playing", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
