from pathlib import Path
from typing import Any

import click

from printkit.analysis.odds import odds
from printkit.cli import options
from printkit.cli.tables import print_result, report_option, save_report
from printkit.loading.loader import load
from printkit.reports.sections import odds_sections


@click.command("odds")
@options.design
@click.option("--draw", type=int, metavar="N", help="Draw this many pieces from a shuffled deck.")
@click.option("--where", metavar="EXPR", help="The pieces to count, such as \"kind == 'food'\".")
@click.option("--component", metavar="NAME", help="The deck. By default, the one with the fields named.")
@click.option(
    "--grill", metavar="TILES", help="Face-up tiles, such as 21,22,30-36. By default, all the rest."
)
@click.option("--steal", metavar="TILES", help="The top tiles of rivals' stacks.")
@click.option("--own", metavar="TILE", help="The top tile of your own stack.")
@click.option("--kept", metavar="FACES", help="Dice put aside so far this turn, such as worm,5,5.")
@options.players
@options.overrides
@report_option
@options.as_json
def command(
    design: str,
    players: int | None,
    overrides: tuple[str, ...],
    report: Path | None,
    as_json: bool,
    **question: Any,
) -> None:
    """Work out exact probabilities: of a draw from any deck, or of a turn in a dice game."""
    loaded = load(design, players=players, overrides=overrides)
    result = odds(loaded, **question)
    sections = odds_sections(result)
    save_report(report, f"{loaded.title(loaded.languages[0])}: odds", sections)
    print_result(result, sections, as_json)
