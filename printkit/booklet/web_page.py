"""Writes a booklet's blocks as one HTML file, for a phone or a screen reader.

Every piece of markup is a `Markup`, which escapes whatever text is put into it.
"""

import base64
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

import jinja2
from markupsafe import Markup

from printkit.booklet.blocks import (
    Block,
    Callout,
    Cell,
    Definition,
    Divider,
    Entry,
    Figures,
    Heading,
    LineFault,
    Link,
    Listing,
    Lookup,
    Paragraph,
    Picture,
    Table,
    back_cover_at,
    walk,
)
from printkit.booklet.cover import cover_facts
from printkit.booklet.figures import USUAL_HEIGHT, picture_scales
from printkit.booklet.manuscript import Manuscript
from printkit.booklet.phrases import PageWords
from printkit.booklet.references import USE
from printkit.booklet.tables import PICTURE_HEIGHT
from printkit.booklet.theme import load_theme
from printkit.core import resources
from printkit.core.errors import Place, faults_at
from printkit.faces.drawing import RenderContext
from printkit.faces.emoji_credit import emoji_credit, pieces_show_openmoji
from printkit.faces.fingerprints import Fingerprints
from printkit.graphics.formats import png
from printkit.graphics.geometry import scaling
from printkit.graphics.scene import Group, Page
from printkit.graphics.text.markup import Span

# The millimetres of a picture that are shown as one em, and the pixels that are stored for each.
_EM = 3.6
_PIXELS_PER_MM = 9
# No screen shows a picture larger than this many millimetres, and an icon is stored at this height.
_LARGEST = 170.0
_ICON_HEIGHT = 7.0
# Any other address, such as one that would run a script, is shown as text.
_WEB_ADDRESS = re.compile(r"https?://|mailto:", re.I)
_ICON_AND_STOP = re.compile(r'<img class="icon"[^<>]*>[.,:!?)،؛؟]+')


def make_web_page(source: str, where: str, context: RenderContext, values: Mapping[str, Any]) -> str:
    """The whole file, which loads nothing and runs no script. Raises `InputError`."""
    manuscript = Manuscript(source, where, context, values)
    design, lang = context.design, context.lang
    writer = _Writer(context, manuscript)
    cut = back_cover_at(manuscript.blocks)
    with manuscript.located():
        body = writer.blocks(manuscript.blocks[:cut])
        summary = writer.blocks(manuscript.blocks[cut + 1 :])
    credits = [design.text(design.game.credit, lang, "game.credit")] if design.game.credit else []
    if pieces_show_openmoji(context):
        credits.append(emoji_credit(context.language))
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.TEMPLATES / "booklet"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        language=context.language,
        colors=load_theme(context).colors,
        name=design.title(lang),
        rules=manuscript.phrases("rules"),
        tagline=design.text(design.game.tagline or "", lang, "game.tagline"),
        facts=cover_facts(context, values).values(),
        cover=writer.cover(),
        body=body,
        summary=summary,
        credits=credits,
    )


def _joined(parts: Iterable[str], separator: str = "") -> Markup:
    return Markup(separator).join(parts)


def _element(name: str, content: str, **attributes: object) -> Markup:
    """An attribute without a value is left out. `class_` stands for `class`, and `_` for a hyphen."""
    written = Markup()
    for key, value in attributes.items():
        if value:
            written += Markup(' {}="{}"').format(key.rstrip("_").replace("_", "-"), value)
    return Markup("<{0}{1}>{2}</{0}>").format(name, written, content)


class _Writer:
    def __init__(self, context: RenderContext, manuscript: Manuscript) -> None:
        self._context = context
        self._manuscript = manuscript
        self._addresses: dict[object, str] = {}
        # The title is the first level, and a screen reader expects no level to be skipped.
        levels = {block.level for block in walk(manuscript.blocks) if isinstance(block, Heading)}
        self._heading_levels = sorted(levels)

    def cover(self) -> Markup:
        design = self._context.design
        file = design.text(design.game.cover or "", self._context.lang, "game.cover")
        if not file:
            return Markup()
        with faults_at(Place(design.file).at("game", "cover")):
            picture = self._manuscript.pictures.picture(file)
            return Markup('<img src="{}" alt="">').format(self._address(picture, 1.0))

    def blocks(self, blocks: Sequence[Block]) -> Markup:
        parts = []
        for kind, run in groupby(blocks, type):
            written = _joined(map(self._block, run), "\n")
            parts.append(_element("dl", written) if kind is Definition else written)
        return _joined(parts, "\n")

    def _block(self, block: Block) -> Markup:
        match block:
            case Paragraph():
                return self._holding("p", block)
            case Heading():
                level = min(6, 2 + self._heading_levels.index(block.level))
                return self._holding(f"h{level}", block.title)
            case Figures():
                return self._figures(block, USUAL_HEIGHT)
            case Listing():
                return self._listing(block)
            case Table():
                return self._table(block)
            case Callout():
                title = self._holding("p", block.title, class_="title") if block.title else Markup()
                return _element("div", title + self.blocks(block.blocks), class_=block.kind, role="note")
            case Definition():
                return self._holding("dt", block.term) + _element("dd", self.blocks(block.blocks))
            case Lookup():
                return self._contents(block) if block.kind == "contents" else self._index(block)
            case Divider():
                return Markup("<hr>" if block.kind == "rule" else "")

    def _holding(self, element: str, paragraph: Paragraph, **attributes: object) -> Markup:
        """An element with the paragraph's words, which links can name."""
        names = [anchor.name for anchor in paragraph.anchors if not anchor.name.startswith(USE)]
        return _element(element, self._words(paragraph), id=names[0] if names else "", **attributes)

    def _words(self, paragraph: Paragraph) -> Markup:
        parts = []
        for number, spans in groupby(paragraph.spans, lambda span: span.link):
            words = _joined(self._span(span, paragraph) for span in spans)
            # A browser would start a line with the full stop that follows an icon.
            words = Markup(_ICON_AND_STOP.sub(r'<span class="whole">\g<0></span>', words))
            parts.append(_link(paragraph.links[number - 1], words) if number else words)
        return _joined(parts)

    def _span(self, span: Span, paragraph: Paragraph) -> Markup:
        if span.icon:
            icon = paragraph.pictures[span.icon]
            address = self._address(icon, _ICON_HEIGHT / icon.height)
            return Markup('<img class="icon" src="{}" alt="{}">').format(address, icon.label)
        words = _joined(self._context.typesetter.clean(span.text).split("\n"), "<br>")
        if span.bold or span.style.bold:
            words = _element("strong", words)
        if span.italic or span.style.italic:
            words = _element("em", words)
        if span.style.color:
            words = _element("span", words, style=f"color:{span.style.color.hex}")
        return words

    def _figures(self, figures: Figures, usual_height: float) -> Markup:
        shown = []
        scales = picture_scales(figures, 1.0, usual_height)
        for picture, scale, caption in zip(figures.pictures, scales, figures.captions, strict=True):
            width = f"{picture.width * scale / _EM:.1f}em"
            if picture.share:
                scale = picture.share * _LARGEST / picture.width
                width = f"{picture.share * 40:.1f}em"
            try:
                address = self._address(picture, scale)
            except ValueError as error:
                raise LineFault(str(error), figures.line) from None
            # A screen reader reads the caption anyway.
            label = "" if caption.text == picture.label else picture.label
            content = Markup('<img src="{}" alt="{}" style="width:{}">').format(address, label, width)
            if caption.spans or caption.id:
                content += self._holding("figcaption", caption)
            shown.append(_element("figure", content))
        arrow = Markup('<span class="arrow">{}</span>').format("←" if self._context.language.rtl else "→")
        row = (arrow if figures.steps else Markup()).join(shown)
        return _element("div", row, class_=f"figures {figures.side}".strip())

    def _address(self, picture: Picture, scale: float) -> str:
        """The picture as data within the page. Its size does not depend on how large the design's art is."""
        scale = min(scale, _LARGEST / max(picture.width, picture.height))
        page = Page(picture.width * scale, picture.height * scale, (Group((picture.node,), scaling(scale)),))
        key = (Fingerprints().of([page.nodes]), page.width, page.height)
        if key not in self._addresses:
            (image,) = png.render([page], _PIXELS_PER_MM * 25.4, transparent=True)
            file = io.BytesIO()
            image.save(file, "webp", quality=85, method=2)
            self._addresses[key] = "data:image/webp;base64," + base64.b64encode(file.getvalue()).decode()
        return self._addresses[key]

    def _listing(self, listing: Listing) -> Markup:
        if listing.first is None:
            return _element("ul", _joined(_element("li", self.blocks(item)) for item in listing.items))
        items = []
        for position, item in enumerate(listing.items):
            label = self._context.language.show(listing.first + position)
            if listing.letters:
                label = listing.letters[position]
            items.append(_element("li", self.blocks(item), data_label=label))
        return _element("ol", _joined(items), start=str(listing.first))

    def _table(self, table: Table) -> Markup:
        def row(cells: Sequence[Cell], element: str, **attributes: object) -> Markup:
            written = []
            for cell, align in zip(cells, table.aligns, strict=True):
                if isinstance(cell, Paragraph):
                    written.append(self._holding(element, cell, class_=align, **attributes))
                else:
                    pictures = self._figures(cell, PICTURE_HEIGHT)
                    written.append(_element(element, pictures, class_=align, **attributes))
            return _element("tr", _joined(written))

        content = _element("tbody", _joined((row(cells, "td") for cells in table.rows), "\n"))
        if table.header:
            content = _element("thead", row(table.header, "th", scope="col")) + content
        # A table that is wider than the screen scrolls by itself.
        return _element("div", _element("table", content, class_="key" * table.is_key), class_="table")

    def _contents(self, lookup: Lookup) -> Markup:
        items = []
        for entry in lookup.entries:
            items.append(_element("li", self._entry_link(entry), style=f"--depth:{entry.depth}"))
        return _element("nav", _element("ul", _joined(items, "\n")))

    def _index(self, lookup: Lookup) -> Markup:
        """A screen has no pages, so each term names the sections that use it."""
        comma = PageWords(self._context).comma()
        items = []
        for entry in lookup.entries:
            sections = [_element("a", title, href=f"#{name}") for title, name in entry.sections]
            term = _element("strong", self._entry_link(entry))
            items.append(_element("li", term + " " + Markup.escape(comma).join(sections)))
        return _element("ul", _joined(items, "\n"), class_="index")

    def _entry_link(self, entry: Entry) -> Markup:
        return _element("a", self._words(entry.title), href=f"#{entry.target}")


def _link(link: Link, words: Markup) -> Markup:
    if link.target:
        return _element("a", words, href=f"#{link.target}")
    if _WEB_ADDRESS.match(link.address):
        return _element("a", words, href=link.address, rel="noreferrer")
    if link.address.startswith("#") or not link.address or words == Markup.escape(link.address):
        return words
    return words + f" ({link.address})"
