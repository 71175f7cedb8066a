"""Writes a report as one self-contained HTML page with charts."""

import math
import os
from collections.abc import Sequence

import jinja2

from printkit.core import resources
from printkit.core.output_folder import write_output
from printkit.games.reports.sections import Section


def ticks(most: float, least: float = 0.0, steps: int = 5) -> list[float]:
    """From just before `least` to just past `most`, in about so many steps."""
    most = most if most > least else least + 1
    rough = (most - least) / steps
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough - 1e-12)
    first, last = math.floor(least / step + 1e-9), math.ceil(most / step - 1e-9)
    return [step * count for count in range(first, last + 1)]


def interval_ticks(section: Section) -> list[float]:
    """Wide enough for each interval and the mark, and for small gaps to look small."""
    ends = [end for values in section.values for end in values]
    return ticks(min(1, max(*ends, section.mark + 0.05)), max(0, min(*ends, section.mark - 0.05)), 4)


# Sections → one self-contained HTML page with charts.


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
