"""Results as terminal tables, JSON or an HTML report."""

import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from printkit.cli.console import complain, print_json, printable
from printkit.reports.page import write_report
from printkit.reports.sections import Section

# A design's text must not steer the terminal.
_PIPE_WIDTH = 400


def _html_file(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    # This also keeps a slip from overwriting the design or its table.
    if path is not None and path.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("a report is a web page. End its name in .html.")
    return path


report_option = click.option(
    "--report",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_html_file,
    metavar="FILE.html",
    help="Also write a page with charts.",
)


def save_report(
    path: Path | None, title: str, sections: Sequence[Section], story: Sequence[str] = ()
) -> None:
    if path is not None:
        write_report(path, title, sections, story)
        complain(f"Wrote {path}")


def print_result(result: Mapping[str, Any], sections: Sequence[Section], as_json: bool) -> None:
    if as_json:
        print_json(result)
        return
    from rich import box
    from rich.console import Console
    from rich.padding import Padding
    from rich.table import Table
    from rich.text import Text

    def text(words: str, style: str = "") -> Text:
        return Text(printable(words), style)

    terminal = sys.stdout.isatty()
    width = shutil.get_terminal_size().columns if terminal else _PIPE_WIDTH
    console = Console(width=width, force_terminal=terminal and not os.environ.get("NO_COLOR"))
    rule = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)
    with console.capture() as captured:
        for section in sections:
            console.print(text(section.title, "bold" if section.columns else "bold underline"))
            if section.note:
                console.print(text(section.note, "dim"))
            if section.columns:
                table = Table(box=rule, show_edge=False, pad_edge=False, header_style="")
                for index, column in enumerate(section.columns):
                    table.add_column(text(column), justify="right" if index else "left", overflow="fold")
                for row in section.rows:
                    table.add_row(*map(text, row))
                console.print(Padding(table, (0, 0, 0, 2), expand=False))
            console.print()
    click.echo("\n".join(line.rstrip() for line in captured.get().rstrip().splitlines()))
