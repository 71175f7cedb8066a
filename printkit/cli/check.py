"""The `check` command."""

from collections import Counter
from typing import Any

import click

from printkit.building.check import check
from printkit.building.translating import report
from printkit.cli import options
from printkit.cli.console import print_finding, print_json, progress_bar
from printkit.core.errors import CheckFailed, Finding, MissingFiles, counted
from printkit.faces.loading import load


@click.command("check")
@options.design
@options.lang
@options.players
@options.overrides
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.as_json
def command(design: str, players: int | None, overrides: tuple[str, ...], as_json: bool, **flags: Any) -> int:
    """Find whatever would stop or spoil a build. Exits with 1 if there is an error."""
    try:
        with progress_bar("Checking") as progress:
            verdict = check(load(design, players=players, overrides=overrides), progress=progress, **flags)
    except MissingFiles as error:
        # Other commands cut the list short, and point here.
        for finding in error.findings:
            print_finding(finding, err=True)
        return error.exit_code
    if as_json:
        print_json(verdict)
    else:
        findings = [Finding(**record) for record in verdict["findings"]]
        for finding in findings:
            print_finding(finding)
        for code, figures in verdict["languages"].items():
            click.echo(report.describe(code, figures))
        levels = Counter(finding.level for finding in findings)
        summary = " and ".join(counted(count, level) for level, count in levels.items()) or "no findings"
        click.echo(f"{verdict['design']} {'passes' if verdict['ok'] else 'fails'}, with {summary}.")
    return 0 if verdict["ok"] else CheckFailed.exit_code
