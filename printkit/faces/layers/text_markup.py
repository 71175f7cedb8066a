"""A text layer's markup, read with the design's `[markup]` and `[styles]`."""

import re
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from printkit.core import limits, units
from printkit.core.errors import InputError, Place, shorten, suggest
from printkit.core.fields import plain
from printkit.design.model import Design
from printkit.faces.layers.reader import LayerReader
from printkit.graphics.text.markup import Replacements, Span, WordStyle, parse_markup
from printkit.graphics.text.typesetter import Typesetter
from printkit.language.catalogues import CODE

# Before a small letter or a closing quote, as in art\newt or "hi\n", it may be meant to print.
_TYPED_BREAK = re.compile(r"""(?<!\\)\\n(?![a-z]|["'](?!\w)) ?""")
_UNREAD_BREAK = re.compile(r"(?<!\\)\\n\S*")
_LONE_MARK = re.compile(r"(?<![\w*])\*{2,3}[^\W\d]+|\]\{[\w-]*+(?:\s|$)|\]\{(?P<style>[\w-]+)\}")


def read_markup(layer: LayerReader, words: str, size: float) -> list[Span]:
    """Words as spans. A style's size is kept as a share of the layer's `size`, so both shrink together."""
    context = layer.context
    if context.design.written.markup:
        replacements = _replacements(context.design, context.lang, context.typesetter)
        words = replacements.apply(context.typesetter.clean(words))
    spans = parse_markup(
        with_line_breaks(layer, words), layer.icon_aspect, lambda name: word_style(layer, name, size)
    )
    # After a backslash, marks are meant to print.
    if ("**" in words or "]{" in words) and "\\" not in words:
        _check_closed(layer, "".join(span.text for span in spans))
    return spans


def with_line_breaks(layer: LayerReader, words: str) -> str:
    """People type a backslash and an n where a cell should break its line, as other tools ask them to."""
    if "\\n" not in words:
        return words
    words = _TYPED_BREAK.sub("\n", words)
    if found := _UNREAD_BREAK.search(words):
        layer.warn(
            f'"{shorten(found[0], 30)}" prints as typed. For a line break, put a space after \\n, '
            "or break the line in the cell itself.",
            "typed-line-break",
        )
    return words


def _check_closed(layer: LayerReader, printed: str) -> None:
    for found in _LONE_MARK.finditer(printed):
        if not found["style"] or found["style"] in layer.context.design.written.styles:
            layer.warn(
                f'the mark in "{shorten(found[0], 30)}" has no partner, so it prints as typed. '
                "Write **words** or [words]{NAME}, with no space just inside the asterisks.",
                "unclosed-markup",
            )
            return


def read_font(layer: LayerReader) -> str | None:
    """The layer's `font`. An unknown one is refused here, so that the error names that key."""

    def known(value: Any) -> str:
        name = plain(value)
        layer.context.fonts.font(name)
        return name

    return layer.get("font", known)


def type_size(value: Any) -> float:
    """In millimetres. A bare number is points."""
    return units.positive_length(value, "pt")


def word_style(layer: LayerReader, name: str, size: float) -> WordStyle | None:
    """The style that `[words]{name}` asks for, or None if there is none."""
    style = layer.style(name)
    if style is None:
        for near in get_close_matches(
            name.lower().strip(), layer.context.design.written.styles, n=1, cutoff=0.7
        ):
            layer.warn(
                f'there is no style "{name}", so the brackets print as typed. Did you mean "{near}"?',
                "unknown-style",
            )
        return None
    own_size = style.length("size", type_size)
    return WordStyle(
        style.color("color") or style.color("fill"),
        read_font(style),
        own_size and own_size / size,
        style.get("bold", units.flag),
        style.get("italic", units.flag),
        style.get("underline", units.flag),
    )


@lru_cache(maxsize=4)
def _replacements(design: Design, lang: str, typesetter: Typesetter) -> Replacements:
    """An entry may be given by language, and `[markup.fa]` holds entries for one language."""
    where = Place(design.file).at("markup")
    general = {}
    own = {}
    for key, value in design.written.markup.items():
        if isinstance(value, str):
            general[key] = value
        elif key == lang and not value.keys() <= set(design.languages):
            own = value
        elif all(map(CODE.fullmatch, value)):
            if lang in value:
                general[key] = value[lang]
        elif not CODE.fullmatch(key):
            code = next(code for code in value if not CODE.fullmatch(code))
            raise InputError(
                where.at(shorten(key)),
                f'"{shorten(code)}" is not a language. {suggest(code, design.languages)} '
                "A word with a dot in it needs quotes round it.",
            )
    written = general | own
    if len(written) > limits.MARKUP_RULES:
        raise InputError(
            where, f"{len(written):,} entries are past the limit of {limits.MARKUP_RULES:,}. Use fewer."
        )
    table = {
        typesetter.clean(key): design.text(value, lang, f"markup.{shorten(key)}")
        for key, value in written.items()
    }
    if "" in table:
        raise InputError(where, "an empty text cannot be replaced. Remove that entry.")
    return Replacements(table, design.written.styles)
