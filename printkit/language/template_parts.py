"""Splits a template into its words, its tags, its choices and its counts."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import jinja2

# A template as plain text in which each of Jinja's tags is a single character.


# Private-use characters. Those of the second range stand for tags that have a line to themselves.
_INLINE, _ALONE = 0x100000, 0x108000
STAND_IN = re.compile("[\U00100000-\U0010feff]")
ALONE = re.compile("[\U00108000-\U0010feff]")
_OPENING = re.compile(r"\{(?=[{%#\U00100000-\U0010feff]|\Z)")
_LEXER = jinja2.Environment(trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True)

Code = Sequence[str]


class Tag(NamedTuple):
    """`code` is in Jinja's tokens. A "whole" is finished template text, in place of which `name` shows."""

    kind: Literal["value", "statement", "whole"]
    code: Code
    line: int = 0
    name: str = ""


class Tags:
    """The tags of one template, each known by the single character that stands in for it."""

    def __init__(self) -> None:
        self._tags: list[Tag] = []

    def __getitem__(self, stand_in: str) -> Tag:
        return self._tags[(ord(stand_in) - _INLINE) % (_ALONE - _INLINE)]

    def add(self, tag: Tag, *, alone: bool = False) -> str:
        """Keep a tag, and give its stand-in."""
        if len(self._tags) >= 0x7F00:
            raise ValueError("this has too many tags to be translated. Split it up.")
        self._tags.append(tag)
        return chr((_ALONE if alone else _INLINE) + len(self._tags) - 1)

    def hide(self, source: str) -> str:
        """The template with a stand-in for each tag, and without the spaces that Jinja trims round tags."""
        text = ""
        code: list[str] = []
        first = 0
        for line, kind, token in _LEXER.lex(STAND_IN.sub("", source)):
            if kind == "data":
                text += token
            elif kind.endswith("_begin"):
                code, first = [], line
            elif kind == "variable_end":
                text += self.add(Tag("value", code, first))
            elif kind in ("block_end", "comment_end"):
                alone = "\n" in token and text[-1:] in ("", "\n")
                # An inner line end keeps the numbers of later lines.
                code = [*code, "\n" * (token.count("\n") - alone)]
                if kind == "comment_end":
                    code = ["#", "\n" * "".join(code).count("\n")]
                text += self.add(Tag("statement", code, first), alone=alone) + "\n" * alone
            else:
                code.append(token)
        return text

    def reveal(self, text: str, spell: Callable[[Tag], str] = lambda tag: "".join(tag.code)) -> str:
        """A template again, in which all that is not a tag stays text. `spell` writes a tag's code."""

        def written(found: re.Match[str]) -> str:
            tag = self[found[0]]
            if tag.kind == "whole":
                return STAND_IN.sub(written, _escaped("".join(tag.code)))
            if tag.kind == "value":
                return "{{ " + spell(tag) + " }}"
            # A plus keeps the line's end, which Jinja would otherwise trim.
            end = "" if ALONE.match(found[0]) else "+"
            if tag.code[0] == "#":
                return f"{{#+{tag.code[1]}{end}#}}"
            return f"{{%+ {spell(tag)} {end}%}}"

        return STAND_IN.sub(written, _escaped(text))


def _escaped(text: str) -> str:
    return _OPENING.sub('{{ "{" }}', text)


def literal(code: Code) -> str | None:
    """The text, if the code is one text in quotes."""
    match solid(code):
        case [token] if token[0] in "'\"":
            _, text, _ = _LEXER.lexer.tokenize("{{" + token + "}}")
            return text.value
    return None


def solid(code: Code) -> list[str]:
    """The tokens that are not white space."""
    return [token for token in code if token.strip()]


def outermost(code: Code) -> Iterator[tuple[int, str]]:
    """The tokens that no bracket encloses, with their positions."""
    depth = 0
    for at, token in enumerate(code):
        depth -= token in (")", "]", "}")
        if depth <= 0:
            yield at, token
        depth += token in ("(", "[", "{")


def split(code: Code, separator: str) -> list[Code]:
    """The code between the separators that no bracket encloses."""
    cuts = [-1, *(at for at, token in outermost(code) if token == separator), len(code)]
    return [code[start + 1 : end] for start, end in pairwise(cuts)]


def call_at(code: Code, at: int) -> tuple[list[Code], int] | None:
    """The arguments of the function whose name is at `at`, and the position after its bracket."""
    if code[at + 1 : at + 2] != ["("] or code[at - 1 : at] == ["."] or solid(code[:at])[-1:] == ["|"]:
        return None
    end = at + 1 + next(place for place, token in outermost(code[at + 1 :]) if token == ")")
    return [argument for argument in split(code[at + 2 : end], ",") if solid(argument)], end + 1


# Splitting one sentence into its words, its choices and its counts.


COUNTING = ("count", "plural")
_PIECES = re.compile(f"({STAND_IN.pattern})")


class Count(NamedTuple):
    """Words that depend on a number."""

    number: str
    one: str
    other: str


class Choice(NamedTuple):
    """An `if` in a sentence: each condition with its parts. The last branch has no condition."""

    branches: list[tuple[str, list["Part"]]]


class Loop(NamedTuple):
    """`tags` are those that open, divide and close it, and `bodies` lie between them."""

    tags: list[str]
    bodies: list[list["Part"]]


# Text holds the stand-ins of values.
Part = str | Count | Choice | Loop


class Unbalanced(Exception):
    """A statement that does not open and close within the sentence."""


def read_parts(text: str, tags: Tags) -> list[Part]:
    """A sentence as its words, choices, loops and counts. Raises `Unbalanced`."""
    # Reversed, so that the next piece is popped off the end.
    pieces = list(filter(None, reversed(_PIECES.split(text))))
    parts, stop = _until_tag(pieces, tags)
    if stop:
        raise Unbalanced
    printed = {spelt(tags[each].code) for each in STAND_IN.findall(text)}
    before: Part = ""
    for index, part in enumerate(parts):
        if isinstance(part, Choice):
            parts[index] = _as_count(part, before, printed)
        before = part
    return parts


def variants(parts: Sequence[Part]) -> int:
    """How many outcomes the sentence's choices have together."""
    total = 1
    for part in parts:
        if isinstance(part, Choice):
            total *= sum(variants(body) for _, body in part.branches)
    return total


def spelt(code: Code) -> str:
    """Code as text, with one space between its tokens."""
    return " ".join(solid(code))


def counted_words(arguments: Sequence[Code]) -> tuple[str, str] | None:
    """The singular and the plural among the arguments of `count`, if all its forms are in quotes."""
    # By keyword, or else by the argument's own code.
    named = {}
    for argument in arguments[1:]:
        sides = split(argument, "=")
        form = literal(sides[-1])
        if form is None:
            return None
        named[spelt(sides[0])] = form
    if not named:
        return None
    forms = list(named.values())
    return named.get("one") or forms[0], named.get("other") or forms[-1]


def _until_tag(pieces: list[str], tags: Tags) -> tuple[list[Part], str]:
    """The parts before the next tag that divides or closes, and that tag."""
    parts: list[Part] = []
    while pieces:
        piece = pieces.pop()
        if not STAND_IN.match(piece) or tags[piece].kind == "whole":
            parts.append(piece)
        elif tags[piece].kind == "value":
            parts += _expression(tags[piece].code, tags[piece].line, tags)
        elif _keyword(tags[piece]) in ("if", "for"):
            parts.append(_block(piece, pieces, tags))
        elif _keyword(tags[piece]) != "#":
            return parts, piece
    return parts, ""


def _keyword(statement: Tag) -> str:
    return solid(statement.code)[0]


def _block(opening: str, pieces: list[str], tags: Tags) -> Choice | Loop:
    """An `if` or a `for`, up to its end."""
    keyword = _keyword(tags[opening])
    marks = [opening]
    bodies = []
    while _keyword(tags[marks[-1]]) != f"end{keyword}":
        body, stop = _until_tag(pieces, tags)
        if not stop or _keyword(tags[stop]) not in ("elif", "else", f"end{keyword}"):
            raise Unbalanced
        marks.append(stop)
        bodies.append(body)
    if keyword == "for":
        return Loop(marks, bodies)
    conditions = [spelt(solid(tags[mark].code)[1:]) for mark in marks[:-1]]
    branches = list(zip(conditions, bodies, strict=True))
    has_else = not conditions[-1]
    if not has_else:
        branches.append(("", []))
    return Choice(branches)


def _expression(code: Code, line: int, tags: Tags) -> list[Part]:
    """What `{{ code }}` prints: quoted words where they can be told, or else one value."""
    code = solid(code)
    text = literal(code)
    if text is not None:
        return [STAND_IN.sub("", text)]
    if code[0] == "(":
        brackets = call_at(["", *code], 0)
        if brackets and brackets[1] > len(code) and len(brackets[0]) == 1:
            return _expression(brackets[0][0], line, tags)
    if any(literal([token]) for token in code):
        parts = _worded_expression(code, line, tags)
        if parts is not None:
            return parts
    return [tags.add(Tag("value", code, line))]


def _worded_expression(code: Code, line: int, tags: Tags) -> list[Part] | None:
    """The parts of `a if b else c`, of `a ~ b` or of a call of `count`. None for any other code."""
    value, *rest = split(code, "if")
    if rest:
        condition = split(rest[0], "else")[0]
        otherwise = code[len(value) + len(condition) + 2 :]
        when_true, when_false = (_expression(each, line, tags) if each else [] for each in (value, otherwise))
        if _has_text(when_true) or _has_text(when_false):
            return [Choice([(spelt(condition), when_true), ("", when_false)])]
        return None
    joined = split(code, "~")
    if len(joined) > 1 and not any(len(split(code, operator)) > 1 for operator in _LOOSER):
        parts = []
        for piece in joined:
            parts += _expression(piece, line, tags)
        return parts
    call = call_at(code, 0) if code[0] in COUNTING else None
    if not call or call[1] != len(code):
        return None
    arguments = call[0]
    words = counted_words(arguments)
    if not words:
        return None
    figure = ""
    if code[0] == "count":
        figure = tags.add(Tag("value", arguments[0], line)) + " "
    return [Count(spelt(arguments[0]), figure + words[0], figure + words[1])]


# What binds less tightly than `~`.
_LOOSER = ("and", "or", "not", "in", "==", "!=", "<", ">", "+", "-")


def _has_text(parts: Sequence[Part]) -> bool:
    return any(not isinstance(part, str) or any(map(str.isalpha, part)) for part in parts)


def _as_count(choice: Choice, before: Part, printed: set[str]) -> Part:
    """`card{{ 's' if n != 1 }}` is a plural, if the sentence prints `n` and one word changes its form."""
    found = re.fullmatch("(.+) (==|!=|>) 1", choice.branches[0][0])
    words = ["".join(map(str, body)) for _, body in choice.branches]
    if not found or found[1] not in printed or len(words) != 2:
        return choice
    is_ending = isinstance(before, str) and before[-1:].isalpha()
    if all(word.isalpha() or (is_ending and not word) for word in words):
        return Count(found[1], *(words if found[2] == "==" else words[::-1]))
    return choice
