"""Translates a template sentence by sentence, and a booklet block by block."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from printkit.core.errors import shorten
from printkit.core.templating.templates import is_template, template
from printkit.language.booklet_ids import ID_MARK, MARKED_ID, SOURCE_MARK
from printkit.language.catalogues import NO_BREAK
from printkit.language.po_file import NUMBER, PLACEHOLDER, Message, MessageBook
from printkit.language.printed_values import flow
from printkit.language.template_parts import (
    ALONE,
    COUNTING,
    STAND_IN,
    Choice,
    Code,
    Count,
    Loop,
    Part,
    Tag,
    Tags,
    Unbalanced,
    call_at,
    counted_words,
    literal,
    read_parts,
    solid,
    spelt,
    variants,
)

# Translates a template sentence by sentence. A translator gets words and placeholders, and no logic.
#
# A sentence with a condition becomes a message for each outcome, and one with a count a plural message.


# A sentence with more outcomes than this has its conditions as placeholders.
_MOST_VARIANTS = 4
# A booklet's functions that insert whole blocks.
_PARTS = ("anatomy", "contents", "index", "legend", "reference")
# Those whose first argument is a component's key.
_TAKE_COMPONENT = ("anatomy", "name_of", "piece", "pieces", "reference", "sample")
_METHODS = ("get", "lower", "strip", "upper")
_DOTTED = re.compile(r"[^\W\d]\w*(?: \. [^\W\d]\w*)*")


class Sentences:
    """One template. `text` is its source with the tags hidden, and `finish` makes a template of that again.

    `place` is where the sentences that follow are printed.
    """

    def __init__(self, source: str, book: MessageBook, place: str, context: str = "") -> None:
        self.tags, self.place = Tags(), place
        self.text = self.tags.hide(source)
        # Makes a translation fit where it is put, given its source.
        self.escape: Callable[[str, str], str] = lambda translation, _: translation
        self._book, self._context, self._where = book, context, place
        self._literals = flow(source).literals

    def translate(self, text: str) -> str:
        try:
            return self._variants(read_parts(text, self.tags))
        except Unbalanced:
            statements = "".join(
                each for each in STAND_IN.findall(text) if self.tags[each].kind == "statement"
            )
            pieces = re.split(f"([{statements}])", text)
            return "".join(piece if at % 2 else self.translate(piece) for at, piece in enumerate(pieces))

    def whole(self, text: str, name: str) -> str:
        """A stand-in for finished text, which a sentence round it shows as the placeholder `name`."""
        return self.tags.add(Tag("whole", [text], name=name))

    def finish(self, text: str, *, by_line: bool = False) -> str:
        def spell(tag: Tag) -> str:
            place = f"{self._where}, line {tag.line}" if by_line else self._where
            return " ".join(self._words_in([token for token in tag.code if token.strip(" ")], place))

        return self.tags.reveal(text, spell)

    def _words_in(self, code: Code, place: str) -> Iterator[str]:
        """The code, with the quoted words that it prints translated."""
        at = 0
        while at < len(code):
            token, call = code[at], call_at(code, at) if code[at] in COUNTING else None
            if call and len(call[0]) > 1:
                (number, *forms), at = [spelt(argument) for argument in call[0]], call[1]
                words = counted_words(call[0])
                found = words and self._book.forms(Message(*words, "counted"), place)
                if found:
                    form = f"{json.dumps(found, ensure_ascii=False)}[_plural_form({number})]"
                else:
                    one, other = (re.sub(r"^\w+ = ", "", each) for each in (forms[0], forms[-1]))
                    form = f"({one}) if ({number}) == 1 else ({other})"
                yield f"{token}({number}, {form})"
                continue
            text = literal([token])
            # Such as the "cards" of `reference("cards")`, which the text may print elsewhere as a word.
            is_name = at > 1 and code[at - 2] in _TAKE_COMPONENT and code[at - 1] == "("
            is_printed = text and not is_name and text in self._literals and self._book.word(text, place)
            yield f"_translated({token})" if is_printed else token
            at += 1

    def _variants(self, parts: Sequence[Part]) -> str:
        parts = [self._loop(part) if isinstance(part, Loop) else part for part in parts]
        for at, part in enumerate(parts):
            if isinstance(part, Choice):
                before, after = parts[:at], parts[at + 1 :]
                if variants(parts) <= _MOST_VARIANTS:
                    outcomes = [(test, [*before, *body, *after]) for test, body in part.branches]
                    return self._branches([(test, self._variants(each)) for test, each in outcomes])
                inner = self._branches([(test, self._variants(body)) for test, body in part.branches])
                parts[at] = self.whole(inner, "words")
        return self.counted([part for part in parts if isinstance(part, str | Count)])

    def _loop(self, loop: Loop) -> str:
        bodies = [*map(self._variants, loop.bodies), ""]
        return self.whole("".join(tag + body for tag, body in zip(loop.tags, bodies, strict=True)), "list")

    def _branches(self, branches: Sequence[tuple[str, str]]) -> str:
        """The last branch's condition is not read."""
        if len(branches) == 1:
            return branches[0][1]
        words = ["if", *["elif"] * (len(branches) - 2)]
        tests = [f"{word} {test}" for word, (test, _) in zip(words, branches, strict=False)]
        tags = (self.tags.add(Tag("statement", [code])) for code in (*tests, "else", "endif"))
        return "".join(tag + text for tag, (_, text) in zip(tags, [*branches, ("", "")], strict=True))

    def counted(self, parts: Sequence[str | Count]) -> str:
        """A sentence that counts one thing is a plural message. Of several, each is one by itself."""
        numbers = {part.number for part in parts if isinstance(part, Count)}
        one = "".join(part if isinstance(part, str) else part.one for part in parts)
        other = "".join(part if isinstance(part, str) else part.other for part in parts)
        if len(numbers) < 2:
            return self._message(one, other, numbers.pop() if numbers else "", self._context)
        # The same word may take another ending in another sentence.
        context = "in: " + shorten(STAND_IN.sub("…", other), 50)
        text = ""
        for part in parts:
            if isinstance(part, Count):
                stem = self._stem(text, part.number)
                words = self._message(stem + part.one, stem + part.other, part.number, context)
                text = text.removesuffix(stem) + self.whole(words, _name_in(stem + part.other))
            else:
                text += part
        return self._message(text, text, "", self._context)

    def _stem(self, before: str, number: str) -> str:
        """What a count completes: the word of which it is only the ending, and the number before that."""
        word = "".join(takewhile(str.isalpha, reversed(before)))[::-1]
        figure = re.fullmatch(rf"({STAND_IN.pattern})\s", before.removesuffix(word)[-2:])
        return figure[0] + word if figure and spelt(self.tags[figure[1]].code) == number else word

    def _message(self, one: str, other: str, number: str, context: str) -> str:
        names = self._names(one + other, number)
        shown = [STAND_IN.sub(lambda found: f"{{{names[found[0]]}}}", text).strip() for text in (one, other)]
        forms = None
        if shown[1] and (self._context or self._book.marks.has_words(shown[1])):
            singular = self._singular(*shown)
            message = Message(singular, shown[1] if number else "", context or "counted" * bool(number))
            forms = self._book.forms(message, self.place, dict.fromkeys(self._hints(names)))
        if forms:
            stand_ins = {name: each for each, name in names.items()}
            before, after = other[: len(other) - len(other.lstrip())], other[len(other.rstrip()) :]
            texts = [self.escape(STAND_IN.sub("", form).strip(), shown[1]) for form in forms]
            texts = [PLACEHOLDER.sub(lambda found: stand_ins.get(found[1], found[0]), each) for each in texts]
            branches = [
                (f"_plural_form({number}) == {at}", before + each + after) for at, each in enumerate(texts)
            ]
        else:
            texts = [self.escape(text, text) for text in dict.fromkeys((one, other))]
            branches = [(f"({number}) == 1", text) for text in texts]
        for each in (each for each, name in names.items() if number and name == NUMBER and not self._context):
            branches = [(test, text.replace(each + " ", each + NO_BREAK)) for test, text in branches]
        return self._branches(branches)

    def _singular(self, one: str, other: str) -> str:
        """Such as "one player" would mislead a translator whose form for 1 also serves 21, or any number."""
        plurals, number = self._book.plurals, f"{{{NUMBER}}}"
        misleads = number in other and number not in one and plurals.examples(plurals.choose(1)) != (1,)
        return other if misleads or not one else one

    def _hints(self, names: dict[str, str]) -> Iterator[str]:
        for each, name in names.items():
            tag = self.tags[each]
            if tag.name and tag.name != "picture":
                yield f"{{{name}}} is made of the entries just before this one"
            elif _DOTTED.fullmatch(code := spelt(tag.code)) and code != name:
                yield f"{{{name}}} is {code.replace(' ', '')}"

    def _names(self, text: str, number: str) -> dict[str, str]:
        """Each stand-in's placeholder. The same value has the same name, and no other has it."""
        taken = dict.fromkeys(PLACEHOLDER.findall(text), "") | ({NUMBER: number} if number else {})
        names = {}
        for each in STAND_IN.findall(text):
            tag = self.tags[each]
            code = spelt(tag.code)
            dotted = _DOTTED.search(" ".join(token for token in solid(tag.code) if token[0] not in "'\""))
            keys = [tag.name] if tag.name else dotted[0].split(" . ") if dotted else ["value"]
            keys = [key for key in keys if key not in _METHODS] or keys
            offers = [keys[-1], "_".join(keys[-2:]), *(f"{keys[-1]}{at}" for at in range(2, len(taken) + 3))]
            name = (
                NUMBER if code == number else next(name for name in offers if taken.get(name, code) == code)
            )
            taken[name], names[each] = code, name
        return names


def _name_in(words: str) -> str:
    return "_".join(re.findall("[a-z]+", words.lower())) or "amount"


def translate_text(source: str, book: MessageBook, place: str) -> str:
    """A text of the design, which may be a template, as a template in the book's language."""
    if not is_template(source):
        translation = book.text(source, place)
        return source if translation is None else as_template(translation)
    try:
        template(source)
        sentences = Sentences(source, book, place)
        pieces = re.split(f"({ALONE.pattern}\n)", sentences.text)
        text = "".join(piece if at % 2 else sentences.translate(piece) for at, piece in enumerate(pieces))
        return sentences.finish(text)
    except (ValueError, RecursionError):
        # Its fault is named when it is run.
        return source


def as_template(text: str) -> str:
    """A text that stays text where a template is expected."""
    return Tags().reveal(STAND_IN.sub("", text))


# Translates a booklet block by block: each heading, paragraph, list item, table cell and caption.


FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=])(?:(?:[\w-]+ ?[:=]|[ \t#-]).*\n|\n)*?(?:\1|\.\.\.)[ \t]*$", re.M
)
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
            yield Passage(
                "markup" if is_markup else "row" if in_table else "words", number, opening[0], text, level
            )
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
    return len(code) > 1 and code[0] in _PARTS and code[1] == "("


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
        text = _IMAGE.sub(picture, "\n".join(lines))
        return sentences.translate(MARKED_ID.sub("", text)) + "".join(MARKED_ID.findall(text))

    lines = []
    blocks = list(read_blocks(sentences))
    for position, block in enumerate(blocks):
        sentences.place, text = f"{where}, line {block.line}", block.text
        if block.kind != "markup":
            text = "|".join(map(words, re.split(r"(?<!\\)\|", text))) if block.kind == "row" else words(text)
            if _is_title(block, blocks[position + 1 : position + 3]):
                title = _source_title(block.text, sentences.tags)
                # A row of # closes a heading only at the very end of its line.
                text = _CLOSING_HASHES.sub("", text) + title if block.level else text + title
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
