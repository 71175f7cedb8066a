"""The `odds` command."""

from pathlib import Path
from typing import Any

import click

from printkit.cli import options
from printkit.cli.console import report_findings
from printkit.cli.tables import print_result, report_option, save_report
from printkit.faces.loading import load
from printkit.games.analysis.differences import reading_warnings
from printkit.games.analysis.odds import odds
from printkit.games.registry import odds_options
from printkit.games.reports.stats import odds_sections


def _once(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> str | None:
    if len(given) > 1:
        raise click.BadParameter("it is given twice. Ask one thing at a time.")
    return given[0] if given else None


@click.command("odds")
@options.design
@click.option("--draw", multiple=True, metavar="N", help="Draw this many pieces, or each of 7-12.")
@click.option("--roll", multiple=True, metavar="NAME[:N],…", help="Throw these dice.")
@click.option("--need", multiple=True, metavar='"COUNT: EXPR"', help='Such as "2+: cost < 3". Repeatable.')
@click.option("--sum", multiple=True, callback=_once, metavar="EXPR", help="What to add up, such as cost.")
@click.option("--where", multiple=True, metavar="EXPR", help="The pieces to count. Repeatable.")
@click.option(
    "--component",
    multiple=True,
    callback=_once,
    metavar="NAME",
    help="The deck. By default, the one with the fields named.",
)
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
    """Work out exact probabilities: of a draw, of a throw, or of a position that the engine solves."""
    loaded = load(design, players=players, overrides=overrides)
    # A row that is left out, or a setting that is not read, changes the odds.
    report_findings(reading_warnings(loaded))
    result = odds(loaded, **{name: given for name, given in question.items() if given})
    sections = odds_sections(result)
    save_report(report, f"{loaded.title(loaded.languages[0])}: odds", sections, design=loaded)
    print_result(result, sections, as_json)


def _add_engine_options() -> None:
    """Add the options that engines declare for `odds`, except any that the command has already."""
    own_flags = set()
    for parameter in command.params:
        own_flags.update(parameter.opts)
    for option in odds_options():
        flag = "--" + option.name.replace("_", "-")
        if flag not in own_flags:
            command.params.append(
                click.Option([flag, option.name], multiple=True, metavar=option.metavar, help=option.help)
            )


_add_engine_options()
