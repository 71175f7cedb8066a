"""Attributes, style sheets and `style` → the properties in force on an element."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from printkit import limits
from printkit.art.svg.tree import Element, Tree
from printkit.errors import shorten

Style = dict[str, str]

_INHERITED = frozenset(
    "fill fill-opacity fill-rule stroke stroke-width stroke-opacity stroke-linecap stroke-linejoin "
    "stroke-miterlimit stroke-dasharray stroke-dashoffset color visibility clip-rule paint-order "
    "marker marker-start marker-mid marker-end".split()
)
_KNOWN = _INHERITED | frozenset(
    "display opacity clip-path mask filter stop-color stop-opacity overflow transform transform-origin "
    "transform-box mix-blend-mode vector-effect background background-color".split()
)
_COMPOUND = re.compile(r"(\*|[\w-]*+)((?:[.#][\w-]++)*+)")


class _Rule(NamedTuple):
    """`steps` run from the element outwards: what it must be, and whether as the direct parent."""

    rank: tuple[int, int, int, int]
    steps: list[tuple[frozenset[str], bool]]
    style: Style


class Styles:
    def __init__(self, tree: Tree, warn: Callable[[str, str], None]) -> None:
        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        self._own: dict[Element, Style] = {}
        self._marks: dict[Element, frozenset[str]] = {}
        self._steps = 0
        self._warn = warn
        if tree.has_linked_styles:
            warn("a linked style sheet", "Save the styles inside the file.")
        for element in tree.elements:
            if element.tag == "style":
                self._read_sheet("".join(element.text))

    def computed(self, element: Element, parent: Style) -> Style:
        style = {name: value for name, value in parent.items() if name in _INHERITED}
        for name, value in self._declared(element).items():
            if value == "inherit" or (name == "color" and value.lower() == "currentcolor"):
                value = parent.get(name, "")
            if value == "initial":
                style.pop(name, None)
            elif value and value != "unset":
                style[name] = value
        return style

    def in_place(self, element: Element, base: Style) -> Style:
        """The style where an element is written, which is what counts for gradients and clips."""
        return self.computed(element, self.in_place(element.parent, base) if element.parent else base)

    def _declared(self, element: Element) -> Style:
        if element not in self._own:
            style = {name: value.strip() for name, value in element.attributes.items() if name in _KNOWN}
            rules = [
                rule
                for mark in (self._marks_of(element) if self._rules else ())
                for rule in self._rules.get(mark, ())
                if self._matches(element, rule)
            ]
            for rule in sorted(rules, key=lambda rule: rule.rank):
                style |= rule.style
            style |= _declarations(element.get("style"))
            self._own[element] = style | {name[1:]: value for name, value in style.items() if name[0] == "!"}
        return self._own[element]

    def _marks_of(self, element: Element) -> frozenset[str]:
        if element not in self._marks:
            classes = (f".{name}" for name in element.get("class").split())
            self._marks[element] = frozenset(("*", element.tag, f"#{element.get('id')}", *classes))
        return self._marks[element]

    def _matches(self, element: Element, rule: _Rule) -> bool:
        candidates = [element]
        for marks, direct in rule.steps:
            self._spend(len(candidates))
            found = [candidate for candidate in candidates if marks <= self._marks_of(candidate)]
            if not found:
                return False
            if direct:
                candidates = [match.parent for match in found if match.parent]
            else:
                candidates = list(_ancestors(found[0]))
        return True

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > limits.SVG_STYLE_STEPS:
            raise ValueError(
                f"its style sheets are past the limit of {limits.SVG_STYLE_STEPS:,} steps. "
                "Save it with presentation attributes."
            )

    def _read_sheet(self, sheet: str) -> None:
        self._spend(len(sheet) // 100 + 2 * sum(map(sheet.count, "{};,>")))
        for head, body in _blocks(re.sub(r"/\*.*?(?:\*/|\Z)|<!--|-->", "", sheet, flags=re.S)):
            if re.fullmatch(r"@media\s+(all|print)", head) and "@" not in body:
                self._read_sheet(body)
            elif head.startswith("@"):
                if not head.startswith(("@font-face", "@charset", "@namespace")):
                    self._warn(f'the style rule "{shorten(head, 30)}"', "Use plain class rules.")
            elif style := _declarations(body):
                for selector in head.split(","):
                    self._add_rule(selector.strip(), style)

    def _add_rule(self, selector: str, style: Style) -> None:
        steps: list[tuple[frozenset[str], bool]] = []
        direct = False
        for word in selector.replace(">", " > ").split():
            self._spend(3)
            if word == ">":
                direct = True
            elif found := _COMPOUND.fullmatch(word):
                marks = frozenset((found[1] or "*", *re.findall("[.#][^.#]+", found[2])))
                # The outermost step has nothing further to look for.
                steps.append((marks, direct or not steps))
                direct = False
            else:
                self._warn(f'the selector "{shorten(selector, 30)}"', "Select by class, id or element.")
                return
        if steps:
            kinds = [mark[0] for marks, _ in steps for mark in marks if mark != "*"]
            rank = kinds.count("#"), kinds.count("."), len(kinds), self._steps
            rarest = min(steps[-1][0], key=lambda mark: (mark[0] != "#", mark[0] != ".", mark == "*", mark))
            self._rules[rarest].append(_Rule(rank, steps[::-1], style))


def _ancestors(element: Element) -> Iterator[Element]:
    while element.parent:
        element = element.parent
        yield element


def _blocks(sheet: str) -> Iterator[tuple[str, str]]:
    """Each outermost `head { body }`, and each `@statement;` with no body."""
    depth = start = opened = 0
    for found in re.finditer("[{};]", sheet):
        if found[0] == "{":
            depth += 1
            opened = found.start() if depth == 1 else opened
        elif found[0] == "}" and depth:
            depth -= 1
            if not depth:
                yield sheet[start:opened].strip(), sheet[opened + 1 : found.start()]
                start = found.end()
        elif not depth:
            yield sheet[start : found.start()].strip(), ""
            start = found.end()


def _declarations(text: str) -> Style:
    """An `!important` property is stored with `!` before its name."""
    style = {}
    if "/*" in text:
        text = re.sub(r"/\*.*?(?:\*/|\Z)", "", text, flags=re.S)
    for declaration in text.split(";", 1000):
        name, _, value = declaration.partition(":")
        if (name := name.strip().lower()) in _KNOWN:
            value, mark, _ = value.partition("!")
            style[mark + name] = value.strip()
    return style
