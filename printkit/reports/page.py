"""Sections → one self-contained HTML page with charts."""

import math
import os
from collections.abc import Sequence
from functools import cache

import jinja2

from printkit import resources
from printkit.files.writing import write_file
from printkit.reports.sections import Section


def write_report(
    path: str | os.PathLike[str], title: str, sections: Sequence[Section], story: Sequence[str] = ()
) -> None:
    write_file(
        path, _environment().get_template("page.html").render(title=title, sections=sections, story=story)
    )


def _ticks(most: float) -> list[float]:
    """Round steps from 0 to just past `most`."""
    rough = (most or 1) / 5
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough - 1e-12)
    return [step * count for count in range(math.ceil((most or 1) / step - 1e-9) + 1)]


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.TEMPLATES / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["ticks"] = _ticks
    return environment
