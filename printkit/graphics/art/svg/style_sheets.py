"""A file's `<style>` rules, and the declarations that they give each element."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any
from xml.etree import ElementTree

import cssselect2
import tinycss2

from printkit.core import limits
from printkit.core.errors import shorten
from printkit.graphics.art.svg.tree import SVG, Element, Tree

# Compiling a selector takes as long as this many tests of it.
_SELECTOR_STEPS = 20


def matched_rules(tree: Tree, warn: Callable[[str, str], None]) -> dict[Element, list[str]]:
    """For each element, the bodies of the rules that select it, the weakest first."""
    steps = 0

    def spend(more: int) -> None:
        nonlocal steps
        steps += more
        if steps > limits.SVG_STYLE_STEPS:
            raise ValueError(
                f"its style sheets are past the limit of {limits.SVG_STYLE_STEPS:,} steps. "
                "Save it with presentation attributes."
            )

    matcher = cssselect2.Matcher()
    for element in tree.elements:
        if element.tag == "style" and element.get("type") in ("", "text/css"):
            spend(len(element.text) // 100 + 2 * sum(map(element.text.count, "{};,>")))
            for selector, body in _rules(element.text, warn, spend):
                matcher.add_selector(selector, body)
    wrappers = _counting_wrapper(spend).from_xml_root(_as_etree(tree.root)).iter_subtree()
    bodies = {}
    for element, wrapper in zip(tree.elements, wrappers, strict=True):
        bodies[element] = [body for _, _, pseudo, body in matcher.match(wrapper) if not pseudo]
    return bodies


def _rules(
    sheet: Any, warn: Callable[[str, str], None], spend: Callable[[int], None]
) -> Iterator[tuple[Any, str]]:
    def counted(test: Callable[[Any], bool], element: Any) -> bool:
        spend(1)
        return test(element)

    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "error":
            continue
        head = tinycss2.serialize(rule.prelude).strip()
        if rule.type == "qualified-rule":
            spend(_SELECTOR_STEPS * (1 + head.count(",")) + len(rule.prelude))
            body = tinycss2.serialize(rule.content)
            try:
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    selector.test = partial(counted, selector.test)
                    yield selector, body
            except (cssselect2.SelectorError, SyntaxError, MemoryError):
                warn(f'the selector "{shorten(head, 30)}"', "Select by class, id or element.")
        elif rule.lower_at_keyword == "media" and re.search(r"(^|,)\s*(all|print)\s*(,|$)", head[:200]):
            yield from _rules(rule.content or [], warn, spend)
        elif rule.lower_at_keyword not in ("font-face", "charset", "namespace"):
            warn(f'the style rule "{shorten(f"@{rule.at_keyword} {head}", 30)}"', "Use plain class rules.")


def _as_etree(element: Element) -> ElementTree.Element:
    namespace, _, name = element.tag.rpartition(" ")
    copy = ElementTree.Element(f"{{{namespace or SVG}}}{name}", element.attributes)
    copy.extend([_as_etree(child) for child in element.children])
    return copy


def _counting_wrapper(spend: Callable[[int], None]) -> Any:
    """A short selector can ask for any number of walks through the tree, so each step of one is counted."""

    def walk(wrapper: Any, link: str) -> Iterator[Any]:
        while (wrapper := getattr(wrapper, link)) is not None:
            spend(1)
            yield wrapper

    class Wrapper(cssselect2.ElementWrapper):  # type: ignore[misc]
        ancestors = property(lambda self: walk(self, "parent"))
        previous_siblings = property(lambda self: walk(self, "previous"))

        @property
        def etree_children(self) -> list[ElementTree.Element]:
            spend(len(self.etree_element) // 20)
            return list(self.etree_element)

        def iter_children(self) -> Iterable[Any]:
            for child in super().iter_children():
                spend(1)
                yield child

    return Wrapper
