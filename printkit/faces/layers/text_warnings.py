"""Warns of what may be wrong with a text although it can be printed."""

import re
import unicodedata

from printkit.faces.layers.reader import LayerReader
from printkit.graphics.formats.color_glyphs import color_glyphs
from printkit.graphics.text.bidi import RIGHT_TO_LEFT
from printkit.graphics.text.font import Font
from printkit.graphics.text.fonts import listed
from printkit.graphics.text.lines import Block

_INSERTION = re.compile(r"\{\{.*?\}\}")
_SIGNS = re.compile(r" ?[-+−×x/()#%$€] ?[)/]?")


def check_fonts(layer: LayerReader, block: Block) -> None:
    """Warns of a font that may not be embedded, or that lacks some of the letters."""
    for pen in block.pens:
        font = pen.font
        if not font.may_embed:
            layer.warn(
                f'the licence of "{font.file}" forbids embedding it, and every PDF does. '
                "Ask its maker before you share the files, or use another font.",
                "font-forbids-embedding",
            )
        if font.file and font.has_color:
            # A damaged picture would otherwise show only when a file is written.
            color_glyphs(block.runs(0, 0))
        if pen.lacking:
            _check_borrowed(layer, block, pen.lacking)


def _check_borrowed(layer: LayerReader, block: Block, lacking: Font) -> None:
    characters = ""
    for line in block.lines:
        for fragment in line.fragments:
            font = fragment.pen.font
            if fragment.pen.lacking is lacking and not font.has_color:
                characters += "".join(glyph.text for glyph in font.decode(fragment.glyphs))
    letters = sorted(letter for letter in set(characters) if letter.isalpha() or letter.isdecimal())
    if letters:
        layer.warn(
            f'"{lacking.file}" lacks {listed(letters)}, so another font stands in. '
            "Choose a font that has them; `font` may be given by language.",
            "borrowed-letters",
            subjects=letters,
        )


def check_unread_styles(layer: LayerReader, words: str) -> None:
    """Warns of `[words]{style}` in a text that does not read markup."""
    for name in layer.context.design.written.styles:
        if f"]{{{name}}}" in words:
            layer.warn(f"[…]{{{name}}} prints as typed here. Add markup = true.", "markup-off")


def lone_sign(layer: LayerReader) -> str | None:
    """What is left of a text such as `+{{ points }}` if its cells are empty."""
    source = str(layer.raw["text"])
    rest = _INSERTION.sub("", source)
    if rest != source and _SIGNS.fullmatch(rest):
        return rest
    return None


def warn_of_lone_sign(layer: LayerReader, sign: str) -> None:
    names = ", ".join(f'"{name}"' for name in sorted(layer.names["text"]))
    message = f'{names} is empty, so only "{sign.strip()}" prints. Fill it in, or add a "when".'
    layer.warn(message, "lone-sign")


def check_direction(layer: LayerReader, text: str) -> None:
    """Warns of right-to-left text in a design that has no such language."""
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return
    # With a right-to-left language in the design, such a text is a missing translation.
    design = layer.context.design
    if any(design.language(code).rtl for code in design.languages):
        return
    # A lone word, or a quotation in a sentence, reads the same in either direction.
    kinds = [unicodedata.bidirectional(character) for character in text if character.isalpha()]
    is_lone_word = len(text.split()) == 1 and unicodedata.category(text.strip()[-1])[0] != "P"
    if 2 * kinds.count("L") < len(kinds) and not is_lone_word:
        code = "he" if kinds.count("R") > kinds.count("AL") else "fa"
        layer.warn(
            f'this text runs right to left, but the language is "{layer.context.lang}", so it starts at the '
            "left and its punctuation and numbers may be misplaced. "
            f'Set the language under [game], such as languages = ["{code}"].',
            "wrong-language",
        )
