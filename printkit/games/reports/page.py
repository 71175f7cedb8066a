"""Writes a report as one self-contained HTML page with charts."""

import contextlib
import io
import math
import os
from base64 import b64encode
from collections.abc import Mapping, Sequence

import jinja2

from printkit.core import resources
from printkit.core.errors import PrintkitError
from printkit.core.output_folder import write_output
from printkit.design.model import Design
from printkit.design.tableau import Placed, Tableau
from printkit.games.reports.sections import Section
from printkit.graphics.scene import Page

# By component and id: a picture, as an address that holds its data.
Faces = Mapping[tuple[str, str], str]
_FACE_PIXELS = 280


def ticks(most: float, least: float = 0.0, steps: int = 5) -> list[float]:
    """From just before `least` to just past `most`, in about so many steps."""
    most = most if most > least else least + 1
    rough = (most - least) / steps
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough - 1e-12)
    first = math.floor(least / step + 1e-9)
    last = math.ceil(most / step - 1e-9)
    return [step * count for count in range(first, last + 1)]


def interval_ticks(section: Section) -> list[float]:
    """Wide enough for each interval and the mark, and for small gaps to look small."""
    ends = [section.mark - 0.05, section.mark + 0.05]
    for values in section.values:
        ends += values
    return ticks(min(1, max(ends)), max(0, min(ends)), 4)


def card_faces(design: Design, lang: str, sections: Sequence[Section]) -> Faces:
    """The fronts of the cards in these sections. A face that cannot be drawn must not cost the report."""
    # Only a page of cards needs the drawing code.
    from printkit.faces.drawing import RenderContext
    from printkit.faces.tableau import draw_tableau
    from printkit.graphics.formats import png

    faces: dict[tuple[str, str], str] = {}
    for section in sections:
        if not section.cards:
            continue
        with contextlib.suppress(PrintkitError):
            context = RenderContext(design, lang)
            pages = []
            for card in section.cards:
                node, width, height = draw_tableau(context, Tableau((Placed(card.component, card.id, 0, 0),)))
                pages.append(Page(width, height, (node,)))
            longest = max(max(page.width, page.height) for page in pages)
            images = png.render(pages, _FACE_PIXELS * 25.4 / longest, transparent=True)
            for card, image in zip(section.cards, images, strict=True):
                file = io.BytesIO()
                image.save(file, "WEBP", quality=80)
                faces[card.component, card.id] = (
                    f"data:image/webp;base64,{b64encode(file.getvalue()).decode()}"
                )
    return faces


def write_report(
    path: str | os.PathLike[str],
    title: str,
    sections: Sequence[Section],
    story: Sequence[str] = (),
    about: str = "",
    faces: Faces | None = None,
) -> None:
    """`story` is a game told move by move, and `about` a line below the title."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.TEMPLATES / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(ticks=ticks, interval_ticks=interval_ticks)
    template = environment.get_template("page.html")
    page = template.render(title=title, sections=sections, story=story, about=about, faces=faces or {})
    write_output(path, page)
