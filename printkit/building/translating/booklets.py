"""Compares a booklet with its source: the same sections, lists and tables, and the same values."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import jinja2
from jinja2 import nodes

from printkit.booklet.source import BookletSource
from printkit.core import limits
from printkit.core.errors import Finding, Place, counted, shorten
from printkit.core.templating.templates import template
from printkit.language.booklet_ids import MARKED_ID
from printkit.language.lookup import Pair, TranslationLookup
from printkit.language.markdown_blocks import read_blocks
from printkit.language.marks import Marks, figures_in
from printkit.language.sentences import Sentences
from printkit.language.template_parts import STAND_IN

# What the game's own numbers and words are reached through.
_ROOTS = frozenset(["components", "engine", "game", "players", "rules", "values"])
_ICON = re.compile(r":[^\W\d][\w-]*:")
_KINDS = {"item": "list item", "row": "table row", "callout": "call-out", "picture": "picture"}


class BookletSection(NamedTuple):
    """`parts` has the kind of each list item, row, call-out and picture. `level` is 0 before any heading."""

    title: str
    level: int
    line: int
    parts: list[str]
    values: Counter[str]
    paragraphs: list[tuple[int, str]]
    words: list[str]

    @property
    def label(self) -> str:
        """It changes with any word of the section."""
        return f"{self.title} #{hashlib.sha256(' '.join(self.words).encode()).hexdigest()[:8]}"


class BookletComparison(NamedTuple):
    """How a translated booklet differs from its source."""

    findings: list[Finding]
    # The share of the source's sections that the translation lacks.
    lost_share: float
    pairs: list[Pair]


def compare_booklets(source: BookletSource, translation: BookletSource) -> BookletComparison:
    """Compare the two section by section. Raises `ValueError` for a faulty template."""
    findings: list[Finding] = []
    pairs = []
    lost = 0
    wanted = _sections(source.text)
    given = _sections(translation.text)
    if max(len(wanted), len(given)) > limits.BOOKLET_SECTIONS:
        message = (
            f"this is not compared with {source.where}, as one of them is past the limit of "
            f"{limits.BOOKLET_SECTIONS} sections. Use fewer headings, or translate it in a PO file."
        )
        return BookletComparison([Finding("warning", translation.where, message, "booklet-differs")], 0, [])
    for theirs, ours in _aligned(wanted, given):
        where = Place(translation.where, line=ours.line if ours else None)
        named = f'"{theirs.title}" ({source.where}, line {theirs.line})' if theirs else ""
        if theirs and ours:
            if theirs.words != ours.words:
                pairs.append(Pair(where, theirs.label, ours.label, is_digest=True))
            if differences := list(_differences(theirs, ours)):
                message = (
                    f"beside {named}, this section {' and '.join(differences)}. Bring the two into step."
                )
                findings.append(Finding("warning", where, message, "booklet-differs"))
            copied = {text for _, text in theirs.paragraphs if len(text.split()) > 4}
            for line, text in ours.paragraphs:
                if text not in copied:
                    continue
                message = f'"{shorten(text, 40)}" is in another language, as in {source.where}. Translate it.'
                findings.append(
                    Finding("warning", Place(translation.where, line=line), message, "translation-missing")
                )
        elif ours:
            message = f'the section "{ours.title}" is not in {source.where}. Add it there, or take it out.'
            findings.append(Finding("warning", where, message, "booklet-differs"))
        else:
            lost += 1
            message = f"the section {named} is missing. Translate it."
            findings.append(Finding("warning", where, message, "booklet-differs"))
    return BookletComparison(findings, lost / max(1, len(wanted) - 1), pairs)


def _differences(theirs: BookletSection, ours: BookletSection) -> Iterator[str]:
    lacking = _without(theirs.values, ours.values)
    used_less = theirs.values - ours.values
    typed = figures_in(" ".join(ours.words)) - figures_in(" ".join(theirs.words))
    if lacking:
        yield f"does not use {', '.join(sorted(lacking))}"
    elif used_less and typed:
        yield f"types {', '.join(sorted(typed))} and uses {', '.join(sorted(used_less))} less often"
    extra = _without(ours.values, theirs.values)
    if extra:
        yield f"also uses {', '.join(sorted(extra))}"
    for kind, name in _KINDS.items():
        if ours.parts.count(kind) != theirs.parts.count(kind):
            yield f"has {counted(ours.parts.count(kind), name)} in place of {theirs.parts.count(kind)}"


def _without(values: Counter[str], others: Counter[str]) -> set[str]:
    """The values that are not among the others. `rules.points` and `rules.points.red` count as the same."""
    missing = set(values)
    for value, other in product(values, others):
        if f"{value}.".startswith(f"{other}.") or f"{other}.".startswith(f"{value}."):
            missing.discard(value)
    return missing


def _sections(source: str) -> list[BookletSection]:
    template(source)
    sentences = Sentences(source, TranslationLookup(None, Marks()), Place(""))
    sections = [BookletSection("the opening", 0, 1, [], Counter(), [], [])]
    for block in read_blocks(sentences):
        words = " ".join(STAND_IN.sub("…", MARKED_ID.sub("", block.text)).split())
        if block.level:
            sections.append(
                BookletSection(shorten(words, 40), block.level, block.line, [], Counter(), [], [])
            )
        section = sections[-1]
        section.words.extend(words.split())
        section.values.update(_ICON.findall(words))
        if block.kind == "row":
            section.parts.append("row")
        if "[!" in block.opening:
            section.parts.append("callout")
        if not block.level and re.search(r"[-*+•.)]\s", block.opening):
            section.parts.append("item")
        section.parts.extend(["picture"] * block.text.count("!["))
        if block.kind == "words":
            section.paragraphs.append((block.line, words))
    for line, value in _values(source):
        next(section for section in reversed(sections) if section.line <= line).values[value] += 1
    return sections


def _values(source: str) -> Iterator[tuple[int, str]]:
    """Each value of the game that is read, and its line. A name that `set` gives stands for its values."""
    tree = jinja2.Environment().parse(source)
    named: dict[str, list[str]] = {}

    def read(node: nodes.Node, keys: tuple[str, ...] = ()) -> Iterator[tuple[int, str]]:
        match node:
            case nodes.Assign(target=nodes.Name(name=name)):
                named[name] = [value for _, value in read(node.node)]
            case nodes.Assign(target=nodes.Tuple(items=targets), node=nodes.Tuple(items=values)):
                for target, value in zip(targets, values, strict=False):
                    yield from read(nodes.Assign(target, value))
            case nodes.Getattr(attr=key) | nodes.Getitem(arg=nodes.Const(value=str(key))):
                yield from read(node.node, (key, *keys))
            case nodes.Name(name=name):
                for root in named.get(name, [name] if name in _ROOTS else []):
                    yield node.lineno, ".".join((root, *keys))
            case _:
                for child in node.iter_child_nodes():
                    yield from read(child)

    return read(tree)


def _aligned(
    theirs: list[BookletSection], ours: list[BookletSection]
) -> list[tuple[BookletSection | None, BookletSection | None]]:
    """Pairs sections in order, so that the pairs are as alike as they can be."""
    best = [[0.0] * (len(ours) + 1) for _ in range(len(theirs) + 1)]
    for row in reversed(range(len(theirs))):
        for column in reversed(range(len(ours))):
            paired = _likeness(theirs[row], ours[column]) + best[row + 1][column + 1]
            best[row][column] = max(paired, best[row + 1][column], best[row][column + 1])
    pairs: list[tuple[BookletSection | None, BookletSection | None]] = []
    row = column = 0
    while row < len(theirs) or column < len(ours):
        both = row < len(theirs) and column < len(ours)
        if both and best[row][column] == _likeness(theirs[row], ours[column]) + best[row + 1][column + 1]:
            pairs.append((theirs[row], ours[column]))
        elif row < len(theirs) and best[row][column] == best[row + 1][column]:
            pairs.append((theirs[row], None))
        else:
            pairs.append((None, ours[column]))
        row, column = row + (pairs[-1][0] is not None), column + (pairs[-1][1] is not None)
    return pairs


def _likeness(one: BookletSection, other: BookletSection) -> float:
    lengths = sorted(sum(len(text) for _, text in each.paragraphs) + 1 for each in (one, other))
    shared = len(one.values & other.values) / max(1, len(one.values | other.values))
    shape = (one.parts == other.parts) + (len(one.paragraphs) == len(other.paragraphs))
    return 1 + 2 * (one.level == other.level) + 3 * shared + shape + lengths[0] / lengths[1]
