import click

from printkit.building.check import check
from printkit.cli import options
from printkit.cli.console import describe, print_json
from printkit.errors import CheckFailed, Finding
from printkit.loading.loader import load


@click.command("check")
@options.design
@options.lang
@options.players
@options.overrides
@options.as_json
def command(
    design: str, lang: str | None, players: int | None, overrides: tuple[str, ...], as_json: bool
) -> int:
    """Check composition, playability, colours and text fit. Exits with 1 if there is an error."""
    verdict = check(load(design, players=players, overrides=overrides), lang=lang)
    if as_json:
        print_json(verdict)
    else:
        findings = [Finding(**record) for record in verdict["findings"]]
        for finding in findings:
            click.echo(describe(finding))
        errors = sum(finding.level == "error" for finding in findings)
        counts = ((errors, "error"), (len(findings) - errors, "warning"))
        summary = " and ".join(f"{count} {word}{'s' * (count > 1)}" for count, word in counts if count)
        click.echo(
            f"{verdict['design']} {'passes' if verdict['ok'] else 'fails'}, with {summary or 'no findings'}."
        )
    return 0 if verdict["ok"] else CheckFailed.exit_code
