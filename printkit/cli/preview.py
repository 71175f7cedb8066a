"""The `preview` command."""

import contextlib
import sys
from pathlib import Path
from typing import Any

import click

from printkit.cli import options
from printkit.cli.console import complain, report_findings
from printkit.cli.print_flags import print_flags


@click.command("preview")
@click.argument("design", required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Port on 127.0.0.1. [8765, or any free one]"
)
@click.option(
    "--open/--no-open", "opening", default=None, help="Open the page in a browser. [with no design]"
)
@click.option("-o", "--output", default="output", metavar="DIR", help="Where --changed finds the last build.")
@options.lang
@options.players
@options.overrides
@print_flags
def command(
    design: str | None,
    port: int | None,
    opening: bool | None,
    output: str,
    lang: str | None,
    players: int | None,
    overrides: tuple[str, ...],
    **flags: Any,
) -> None:
    """Make a copy of a game in the browser, or watch a design there as you edit it.

    With no DESIGN: ./design.toml if there is one, or else a choice of the bundled games.
    """
    from printkit.preview.running import run_preview
    from printkit.preview.subject import Subject

    if design is None and Path(options.HERE).exists():
        design = options.HERE
    if opening is None:
        opening = design is None and sys.stdout.isatty()

    def ready(url: str) -> None:
        click.echo(url)
        follows = "" if design is None else " It follows every saved edit."
        complain(f"Open that address in a browser.{follows} Ctrl-C stops the preview.")
        if opening:
            click.launch(url)

    subject = Subject(design, lang, players, overrides, flags=flags, output=output)
    with contextlib.suppress(KeyboardInterrupt):
        run_preview(subject, port, ready, report_findings)
