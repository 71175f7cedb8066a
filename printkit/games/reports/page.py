"""Sections → one self-contained HTML page with charts."""

import os
from collections.abc import Sequence

import jinja2

from printkit import resources
from printkit.files.output_folder import write_output
from printkit.reports.axes import interval_ticks, ticks
from printkit.reports.sections import Section


def write_report(
    path: str | os.PathLike[str],
    title: str,
    sections: Sequence[Section],
    story: Sequence[str] = (),
    about: str = "",
) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.TEMPLATES / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(ticks=ticks, interval_ticks=interval_ticks)
    template = environment.get_template("page.html")
    write_output(path, template.render(title=title, sections=sections, story=story, about=about))
