"""Translates a booklet block by block: each heading, paragraph, list item, table cell and caption."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from printkit.language.messages.book import MessageBook
from printkit.language.messages.sentences import Sentences
from printkit.language.messages.tags import ALONE, Tag
from printkit.templating.templates import template

FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=])(?:(?:[\w-]+ ?[:=]|[ \t#-]).*\n|\n)*?(?:\1|\.\.\.)[ \t]*$", re.M
)
_COMMENT = re.compile(r"<!--.*?-->", re.S)
_OPENING = re.compile(
    r"[\u200e\u200f]*(?:[ \t\xa0>]|(?P<marker>\d{1,9}[.)]|[-*+•]|(?P<heading>#{1,6}))[ \t\xa0])*"
    r"(?:(?P<title>\[!\w+\])|(?P<label>\[[ xX]\] |\[\^[^\]\s]+\]:))?[ \t]*"
)
_IMAGE = re.compile(r"!\[((?:[^\[\]]|\[[^\[\]]*\])*)\](\([^()\n]*\))|!\[\[[^\[\]\n]*\]\]|<img\b[^<>]*>")
_RULE = re.compile(r"[-=_*:| \t]*|\[[^\]]+\]:\s+\S+.*")
_LINE_BREAK = re.compile(r"(?:\\|  |<br ?/?>) *\n|<br ?/?>", re.I)
_MARKER = re.compile(r"^(\d*)((?<=\d)[.)] |(?<!\d)(?:[-*+] |#+ |>))")


class Passage(NamedTuple):
    """`opening` is the Markdown before its words; `level` is a heading's."""

    kind: Literal["words", "row", "markup"]
    line: int
    opening: str
    text: str
    level: int = 0


def read_blocks(sentences: Sentences) -> Iterator[Passage]:
    def hidden(found: re.Match[str]) -> str:
        return "\n" * found[0].count("\n")

    lines = _COMMENT.sub(hidden, FRONT_MATTER.sub(hidden, sentences.text)).split("\n")
    number, paragraph, in_table, in_code = 1, None, False, False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        opening = _OPENING.match(line)
        assert opening
        text, is_fence = line[opening.end() :], line.lstrip(" >").startswith(("```", "~~~"))
        in_code ^= is_fence
        in_table = bool(text) and (in_table or ("|" in text and "|" in following and _is_rule(following)))
        is_markup = is_fence or ALONE.match(text) or _RULE.fullmatch(text)
        stands_alone = is_markup or in_table or in_code or opening["heading"] or opening["title"]
        is_deeper = paragraph and opening[0].count(">") > paragraph.opening.count(">")
        if paragraph and (stands_alone or is_deeper or opening["marker"] or opening["label"]):
            yield paragraph
            paragraph = None
        if paragraph:
            paragraph = paragraph._replace(text=f"{paragraph.text}\n{text}")
        elif stands_alone:
            level = len(opening["heading"] or "")
            yield Passage(
                "markup" if is_markup else "row" if in_table else "words", number, opening[0], text, level
            )
        else:
            paragraph = Passage("words", number, opening[0], text)
        number += 1 + sentences.tags.reveal(line).count("\n")
    if paragraph:
        yield paragraph


def _is_rule(line: str) -> bool:
    return "-" in line and not line.strip("-:|> \t")


def translate_markdown(source: str, book: MessageBook, where: str) -> str:
    """Each block keeps its line's number. Raises `ValueError` for a faulty template."""
    template(source)
    sentences = Sentences(source, book, where)
    sentences.escape = _escaped

    def picture(found: re.Match[str]) -> str:
        shown = f"![{sentences.translate(found[1])}]{found[2]}" if found[2] else found[0]
        return sentences.whole(shown, "picture")

    def words(text: str) -> str:
        lines = (re.sub(r"[ \n]+", " ", part) for part in _LINE_BREAK.split(text.replace("&nbsp;", "\xa0")))
        return sentences.translate(_IMAGE.sub(picture, "\n".join(lines)))

    lines = []
    for block in read_blocks(sentences):
        sentences.place, text = f"{where}, line {block.line}", block.text
        if block.kind != "markup":
            text = "|".join(map(words, re.split(r"(?<!\\)\|", text))) if block.kind == "row" else words(text)
            lost = sentences.tags.reveal(block.text).count("\n") - sentences.tags.reveal(text).count("\n")
            text += sentences.tags.add(Tag("statement", ["#", "\n" * lost])) if lost > 0 else ""
        lines.append(block.opening + text)
    return sentences.finish("\n".join(lines), by_line=True)


def _escaped(translation: str, source: str) -> str:
    """A translation cannot end its cell or caption, or start a list."""
    for sign in "|[]":
        translation = translation if sign in source else translation.replace(sign, "\\" + sign)
    if not _MARKER.match(source):
        translation = _MARKER.sub(r"\1\\\2", translation)
    return translation.replace("\n", "<br>")
