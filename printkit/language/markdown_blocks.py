"""Translates a booklet block by block: each heading, paragraph, list item, table cell and caption."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from printkit.core.errors import Place
from printkit.core.templating.templates import template
from printkit.language.booklet_ids import ID_MARK, MARKED_ID, SOURCE_MARK
from printkit.language.lookup import TranslationLookup
from printkit.language.sentences import Sentences
from printkit.language.template_parts import (
    ALONE,
    STAND_IN,
    Tag,
    Tags,
    literal,
    solid,
)

FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=])(?:(?:[\w-]+ ?[:=]|[ \t#-]).*\n|\n)*?(?:\1|\.\.\.)[ \t]*$", re.M
)
# A booklet's functions that insert whole blocks.
_BLOCK_FUNCTIONS = ("anatomy", "contents", "index", "legend", "reference")
_COMMENT = re.compile(r"<!--.*?-->", re.S)
_OPENING = re.compile(
    r"[\u200e\u200f]*(?:[ \t\xa0>]|(?P<marker>\d{1,9}[.)]|[-*+•:~]|(?P<heading>#{1,6}))[ \t\xa0])*"
    r"(?:(?P<title>\[!\w+\])|(?P<label>\[[ xX]\] |\[\^[^\]\s]+\]:))?[ \t]*"
)
_ATTRIBUTES = rf"\{{\s*(?:[.{ID_MARK}]\w|[\w-]+=)[^{{}}]*\}}"
_IMAGE = re.compile(
    rf"!\[((?:[^\[\]]|\[[^\[\]]*\])*)\](\([^()\n]*\)(?:{_ATTRIBUTES})?)"
    r"|!\[\[[^\[\]\n]*\]\]|<img\b[^<>]*>"
)
# What a heading holds beside the words by which links name it: addresses, styles, icons and marks.
_NOT_IN_NAME = re.compile(r"(?<=\])(?:\([^()]*\)|\{[\w-]+\})|:[\w-]+:|[^\w\s\-\U00100000-\U0010feff]")
_RULE = re.compile(r"[-=_*:| \t]*|\[[^\]]+\]:\s+\S+.*")
_CLOSING_HASHES = re.compile(r" +#+ *$")
_LINE_BREAK = re.compile(r"(?:\\|  |<br ?/?>) *\n|<br ?/?>", re.I)
_MARKER = re.compile(r"^(\d*)((?<=\d)[.)] |(?<!\d)(?:[-*+:~] |#+ |>))")


PassageKind = Literal["words", "row", "markup"]


class Passage(NamedTuple):
    """One block of a booklet. `opening` is the Markdown before its words; `level` is a heading's."""

    kind: PassageKind
    line: int
    opening: str
    text: str
    level: int = 0


def read_blocks(sentences: Sentences) -> Iterator[Passage]:
    """A booklet's blocks, with the lines of each paragraph joined."""

    def hidden(found: re.Match[str]) -> str:
        return "\n" * found[0].count("\n")

    lines = _COMMENT.sub(hidden, FRONT_MATTER.sub(hidden, sentences.text)).split("\n")
    number = 1
    paragraph = None
    in_table = in_code = False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        opening = _OPENING.match(line)
        assert opening
        text = line[opening.end() :]
        is_fence = line.lstrip(" >").startswith(("```", "~~~"))
        in_code ^= is_fence
        in_table = bool(text) and (in_table or ("|" in text and "|" in following and _is_rule(following)))
        is_markup = is_fence or ALONE.match(text) or _RULE.fullmatch(text) or _is_part(text, sentences.tags)
        stands_alone = is_markup or in_table or in_code or opening["heading"] or opening["title"]
        is_deeper = paragraph and opening[0].count(">") > paragraph.opening.count(">")
        if paragraph and (stands_alone or is_deeper or opening["marker"] or opening["label"]):
            yield paragraph
            paragraph = None
        if paragraph:
            paragraph = paragraph._replace(text=f"{paragraph.text}\n{text}")
        elif stands_alone:
            level = len(opening["heading"] or "")
            kind: PassageKind = "row" if in_table else "words"
            if is_markup:
                kind = "markup"
            yield Passage(kind, number, opening[0], text, level)
        else:
            paragraph = Passage("words", number, opening[0], text)
        number += 1 + sentences.tags.reveal(line).count("\n")
    if paragraph:
        yield paragraph


def _is_part(line: str, tags: Tags) -> bool:
    """Does the line hold nothing but a call such as `{{ contents() }}`?"""
    if not STAND_IN.fullmatch(line.strip()):
        return False
    code = solid(tags[line.strip()].code)
    return len(code) > 1 and code[0] in _BLOCK_FUNCTIONS and code[1] == "("


def _is_title(block: Passage, later: Sequence[Passage]) -> bool:
    """Is it a heading, or a term that the next passage defines?"""
    if block.level or not later:
        return bool(block.level)
    is_underlined = re.fullmatch(r"=+|-+", later[0].text.strip())
    following = next((passage for passage in later if passage.text.strip()), later[0])
    is_defined = following.opening.strip().endswith((":", "~")) and ":" not in block.opening
    return block.kind == "words" and bool(is_underlined or is_defined)


def _source_title(text: str, tags: Tags) -> str:
    """Marks a title's own words, by which links still find it once it is translated."""
    for stand_in in STAND_IN.findall(text):
        tag = tags[stand_in]
        # Only a plain value can be printed a second time.
        if tag.kind != "value" or any(literal([token]) for token in solid(tag.code)):
            return ""
    words = _NOT_IN_NAME.sub("", MARKED_ID.sub("", text).replace("&nbsp;", " ")).replace("_", "-")
    return "{" + SOURCE_MARK + " ".join(words.split()) + "}"


def _is_rule(line: str) -> bool:
    return "-" in line and not line.strip("-:|> \t")


def translate_markdown(source: str, lookup: TranslationLookup, where: str) -> str:
    """A booklet in the lookup's language, with each block on its own line number. Raises `ValueError`."""
    template(source)
    sentences = Sentences(source, lookup, Place(where))
    sentences.escape = _escaped

    def picture(found: re.Match[str]) -> str:
        shown = f"![{sentences.translate(found[1])}]{found[2]}" if found[2] else found[0]
        return sentences.whole(shown, "picture")

    def words(text: str) -> str:
        lines = (re.sub(r"[ \n]+", " ", part) for part in _LINE_BREAK.split(text.replace("&nbsp;", "\xa0")))
        text = _IMAGE.sub(picture, "\n".join(lines))
        return sentences.translate(MARKED_ID.sub("", text)) + "".join(MARKED_ID.findall(text))

    lines = []
    blocks = list(read_blocks(sentences))
    for position, block in enumerate(blocks):
        if block.kind == "markup":
            lines.append(block.opening + block.text)
            continue
        sentences.place = Place(where, line=block.line)
        if block.kind == "row":
            text = "|".join(map(words, re.split(r"(?<!\\)\|", block.text)))
        else:
            text = words(block.text)
        if _is_title(block, blocks[position + 1 : position + 3]):
            if block.level:
                # A row of # closes a heading only at the very end of its line.
                text = _CLOSING_HASHES.sub("", text)
            text += _source_title(block.text, sentences.tags)
        lost_lines = sentences.tags.reveal(block.text).count("\n") - sentences.tags.reveal(text).count("\n")
        if lost_lines > 0:
            text += sentences.tags.add(Tag("statement", ["#", "\n" * lost_lines]))
        lines.append(block.opening + text)
    return sentences.finish("\n".join(lines), by_line=True)


def _escaped(translation: str, source: str) -> str:
    """A translation cannot end its cell or caption, or start a list."""
    for sign in "|[]":
        if sign not in source:
            translation = translation.replace(sign, "\\" + sign)
    if not _MARKER.match(source):
        translation = _MARKER.sub(r"\1\\\2", translation)
    return translation.replace("\n", "<br>")
