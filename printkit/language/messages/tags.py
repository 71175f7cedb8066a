"""A template as plain text in which each of Jinja's tags is a single character."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import jinja2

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
    def __init__(self) -> None:
        self._tags: list[Tag] = []

    def __getitem__(self, stand_in: str) -> Tag:
        return self._tags[(ord(stand_in) - _INLINE) % (_ALONE - _INLINE)]

    def add(self, tag: Tag, *, alone: bool = False) -> str:
        if len(self._tags) >= 0x7F00:
            raise ValueError("this has too many tags to be translated. Split it up.")
        self._tags.append(tag)
        return chr((_ALONE if alone else _INLINE) + len(self._tags) - 1)

    def hide(self, source: str) -> str:
        """The spaces that Jinja trims round a tag are gone from the result."""
        text, code, first = "", list[str](), 0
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
            tag, end = self[found[0]], "" if ALONE.match(found[0]) else "+"
            if tag.kind == "whole":
                return STAND_IN.sub(written, _escaped("".join(tag.code)))
            if tag.kind == "value":
                return "{{ " + spell(tag) + " }}"
            return f"{{#+{tag.code[1]}{end}#}}" if tag.code[0] == "#" else f"{{%+ {spell(tag)} {end}%}}"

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
    cuts = [-1, *(at for at, token in outermost(code) if token == separator), len(code)]
    return [code[start + 1 : end] for start, end in pairwise(cuts)]


def call_at(code: Code, at: int) -> tuple[list[Code], int] | None:
    """The arguments of the function whose name is at `at`, and the position after its bracket."""
    if code[at + 1 : at + 2] != ["("] or code[at - 1 : at] == ["."] or solid(code[:at])[-1:] == ["|"]:
        return None
    end = at + 1 + next(place for place, token in outermost(code[at + 1 :]) if token == ")")
    return [argument for argument in split(code[at + 2 : end], ",") if solid(argument)], end + 1
