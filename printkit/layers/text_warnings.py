"""What may be wrong with a text although it can be printed."""

import re
import unicodedata

from printkit.formats.color_glyphs import color_glyphs
from printkit.layers.reader import LayerReader
from printkit.text.direction import RIGHT_TO_LEFT
from printkit.text.face import Font
from printkit.text.lines import Block
from printkit.text.missing import listed

_INSERTION = re.compile(r"\{\{.*?\}\}")
_SIGNS = re.compile(r" ?[-+−×x/()#%$€] ?[)/]?")


def check_fonts(layer: LayerReader, block: Block) -> None:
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
        if pen.lacking and (letters := _borrowed(block, pen.lacking)):
            layer.warn(
                f'"{pen.lacking.file}" lacks {listed(sorted(letters))}, so another font stands in. '
                "Choose a font that has them; `font` may be given by language.",
                "borrowed-letters",
            )


def _borrowed(block: Block, lacking: Font) -> list[str]:
    return [
        letter
        for line in block.lines
        for piece in line.pieces
        if piece.pen.lacking is lacking and not piece.pen.font.has_color
        for glyph in piece.pen.font.decode(piece.glyphs)
        for letter in glyph.text
        if letter.isalpha() or letter.isdecimal()
    ]


def check_unread_styles(layer: LayerReader, words: str) -> None:
    for name in layer.assets.design.written.styles:
        if f"]{{{name}}}" in words:
            layer.warn(f"[…]{{{name}}} prints as typed here. Add markup = true.", "markup-off")


def lone_sign(layer: LayerReader) -> str | None:
    """What is left of a text such as `+{{ points }}` if its cells are empty."""
    rest = _INSERTION.sub("", source := str(layer.raw["text"]))
    return rest if rest != source and _SIGNS.fullmatch(rest) else None


def warn_of_lone_sign(layer: LayerReader, sign: str) -> None:
    names = ", ".join(f'"{name}"' for name in sorted(layer.names["text"]))
    layer.warn(
        f'{names} is empty, so only "{sign.strip()}" prints. Fill it in, or add a "when".', "lone-sign"
    )


def check_direction(layer: LayerReader, block: Block) -> None:
    """A lone word, or a quotation in a sentence, reads the same in either direction."""
    design, text = layer.assets.design, block.text
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return
    # With a right-to-left language in the design, such a text is a missing translation.
    if any(design.language(code).rtl for code in design.languages):
        return
    kinds = [unicodedata.bidirectional(character) for character in text if character.isalpha()]
    is_lone_word = len(text.split()) == 1 and unicodedata.category(text.strip()[-1])[0] != "P"
    if 2 * kinds.count("L") < len(kinds) and not is_lone_word:
        code = "he" if kinds.count("R") > kinds.count("AL") else "fa"
        layer.warn(
            f'this text runs right to left, but the language is "{layer.assets.lang}", so it starts at the '
            "left and its punctuation and numbers may be misplaced. "
            f'Set the language under [game], such as languages = ["{code}"].',
            "wrong-language",
        )
