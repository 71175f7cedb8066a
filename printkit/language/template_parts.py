"""A sentence of a template → its words, its choices and its counts."""

import re
from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from printkit.language.messages.tags import STAND_IN, Code, Tag, Tags, call_at, literal, solid, split

COUNTING = ("count", "plural")
_PIECES = re.compile(f"({STAND_IN.pattern})")


class Count(NamedTuple):
    """Words that depend on a number."""

    number: str
    one: str
    other: str


class Choice(NamedTuple):
    """The last branch has no condition."""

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
    pieces = [piece for piece in _PIECES.split(text) if piece][::-1]
    parts, stop = _until_tag(pieces, tags)
    if stop:
        raise Unbalanced
    printed = {spelt(tags[each].code) for each in STAND_IN.findall(text)}
    return [
        _as_count(part, before, printed) if isinstance(part, Choice) else part
        for before, part in zip(["", *parts], parts, strict=False)
    ]


def variants(parts: Sequence[Part]) -> int:
    choices = (part for part in parts if isinstance(part, Choice))
    return prod(sum(variants(body) for _, body in choice.branches) for choice in choices)


def spelt(code: Code) -> str:
    return " ".join(solid(code))


def counted_words(arguments: Sequence[Code]) -> tuple[str, str] | None:
    """The singular and the plural among the arguments of `count`, if all its forms are in quotes."""
    named = {spelt(sides[0]): literal(sides[-1]) for each in arguments[1:] if (sides := split(each, "="))}
    forms = [form for form in named.values() if form is not None]
    if not forms or len(forms) < len(named):
        return None
    return named.get("one") or forms[0], named.get("other") or forms[-1]


def _until_tag(pieces: list[str], tags: Tags) -> tuple[list[Part], str]:
    """The parts before the next tag that divides or closes, and that tag."""
    parts: list[Part] = []
    while pieces:
        piece = pieces.pop()
        tag = tags[piece] if STAND_IN.match(piece) else None
        if tag is None or tag.kind == "whole":
            parts.append(piece)
        elif tag.kind == "value":
            parts += _expression(tag.code, tag.line, tags)
        elif (word := solid(tag.code)[0]) in ("if", "for"):
            marks, bodies = [piece], []
            while solid(tags[marks[-1]].code)[0] != f"end{word}":
                body, stop = _until_tag(pieces, tags)
                if not stop or solid(tags[stop].code)[0] not in ("elif", "else", f"end{word}"):
                    raise Unbalanced
                marks.append(stop)
                bodies.append(body)
            conditions = [spelt(solid(tags[mark].code)[1:]) for mark in marks[:-1]]
            branches = [*zip(conditions, bodies, strict=True), *([("", [])] if conditions[-1] else [])]
            parts.append(Choice(branches) if word == "if" else Loop(marks, bodies))
        elif word != "#":
            return parts, piece
    return parts, ""


def _expression(code: Code, line: int, tags: Tags) -> list[Part]:
    code = solid(code)
    if (text := literal(code)) is not None:
        return [STAND_IN.sub("", text)]
    if code[0] == "(" and (call := call_at(["", *code], 0)) and call[1] > len(code) and len(call[0]) == 1:
        return _expression(call[0][0], line, tags)
    if any(literal([token]) for token in code):
        value, *rest = split(code, "if")
        if rest:
            condition = split(rest[0], "else")[0]
            otherwise = code[len(value) + len(condition) + 2 :]
            branches = [_expression(each, line, tags) if each else [] for each in (value, otherwise)]
            if any(_has_text(branch) for branch in branches):
                return [Choice([(spelt(condition), branches[0]), ("", branches[1])])]
        elif len(joined := split(code, "~")) > 1 and not any(len(split(code, op)) > 1 for op in _LOOSER):
            return [part for each in joined for part in _expression(each, line, tags)]
        elif code[0] in COUNTING and (call := call_at(code, 0)) and call[1] == len(code):
            words = counted_words(call[0])
            if words:
                number = tags.add(Tag("value", call[0][0], line)) + " " if code[0] == "count" else ""
                return [Count(spelt(call[0][0]), number + words[0], number + words[1])]
    return [tags.add(Tag("value", code, line))]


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
