"""The `translate` command."""

from pathlib import Path

import click

from printkit.building.translating.report import describe
from printkit.building.translating.update import translate
from printkit.cli import options
from printkit.cli.console import print_json, report_findings


@click.command("translate")
@options.design
@click.option("--lang", required=True, metavar="CODE", help="The language to translate into, such as de.")
@click.option(
    "--sheet",
    type=click.Path(path_type=Path),
    metavar="FILE.xlsx",
    help="Also write the texts to this spreadsheet, after taking in what was typed there.",
)
@options.as_json
def command(design: str, lang: str, sheet: Path | None, as_json: bool) -> None:
    """Write or update languages/CODE.po, which holds every text that a translator needs.

    Once it is filled in, `build --lang CODE` prints the game in that language.
    """
    result = translate(design, lang, sheet=sheet)
    report_findings(result.findings)
    files = [str(file) for file in result.files]
    if as_json:
        findings = [finding.as_json() for finding in result.findings]
        print_json({"lang": result.lang, "files": files, **result.progress, "findings": findings})
    else:
        click.echo(f"Wrote {' and '.join(files)}\n{describe(result.lang, result.progress)}")
