"""Prints the results of the analysis commands as tables or JSON, and saves their HTML reports."""

import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click

from printkit.cli.console import complain, print_json, print_styled, printable
from printkit.core.output_folder import check_output
from printkit.design.model import Design
from printkit.games.analysis.differences import provenance, provenance_note
from printkit.games.reports.page import card_faces, interval_ticks, write_report
from printkit.games.reports.sections import Section

_PIPE_WIDTH = 400
_CHART_WIDTH = 31


def _html_file(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path is None:
        return None
    if path.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("a report is a web page. End its name in .html.")
    check_output(path)
    return path


report_option = click.option(
    "--report",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_html_file,
    metavar="FILE.html",
    help="Also write a page with charts.",
)


def save_report(
    path: Path | None,
    title: str,
    sections: Sequence[Section],
    story: Sequence[str] = (),
    design: Design | None = None,
    pictured: tuple[Design, str] | None = None,
) -> None:
    """Write the page of `--report`, if one was asked for.

    With a `design`, the page states its version and what `--set` changed.
    `pictured` is the design and the language in which to draw the faces of cards.
    """
    if path is None:
        return
    about = f"Design: {provenance_note(provenance(design))}" if design else ""
    faces = card_faces(*pictured, sections) if pictured else {}
    write_report(path, title, sections, story, about, faces)
    complain(f"Wrote {path}")


def _drawn_intervals(section: Section) -> list[str]:
    """The axis and then each row, in ASCII: `o` is the share, dashes its interval and `|` the mark."""
    least, *_, most = interval_ticks(section)

    def place(share: float) -> int:
        return round((share - least) / (most - least) * (_CHART_WIDTH - 1))

    start = f"{least * 100:.6g}%"
    lines = [start + f"{most * 100:.6g}%".rjust(_CHART_WIDTH - len(start))]
    for share, low, high in section.values:
        line = ["-" if place(low) <= at <= place(high) else " " for at in range(_CHART_WIDTH)]
        line[place(section.mark)] = "|"
        line[place(share)] = "o"
        lines.append("".join(line))
    return lines


def print_result(result: Mapping[str, Any], sections: Sequence[Section], as_json: bool) -> None:
    """Print the result as JSON, or else its sections as text and tables."""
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
    # No borders, but for dashes under the header.
    rule = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)
    with console.capture() as captured:
        for section in sections:
            console.print(text(section.title, "bold" if section.columns else "bold underline"))
            if section.note:
                console.print(text(section.note, "dim"))
            for line, command in zip_longest(section.lines, section.commands):
                console.print(Padding(text(line), (0, 0, 0, 2), expand=False))
                if command:
                    # Unbroken, so that it can be copied.
                    console.print(text(f"    {command}", "bold"), soft_wrap=True)
            if section.columns:
                table = Table(box=rule, show_edge=False, pad_edge=False, header_style="")
                for index, column in enumerate(section.columns):
                    table.add_column(text(column), justify="right" if index else "left", overflow="fold")
                rows = section.rows
                if section.chart == "intervals":
                    axis, *drawn = _drawn_intervals(section)
                    table.add_column(text(axis), no_wrap=True)
                    rows = [(*row, line) for row, line in zip(rows, drawn, strict=True)]
                for row in rows:
                    table.add_row(*map(text, row))
                console.print(Padding(table, (0, 0, 0, 2), expand=False))
            console.print()
    lines = (line.rstrip() for line in captured.get().rstrip().splitlines())
    print_styled(Text.from_ansi("\n".join(lines)))
