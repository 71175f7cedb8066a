"""Reports what is missing or stale in each language, its booklet included."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypedDict

import jinja2
from jinja2 import nodes

from printkit.booklet.source import BookletSource, booklet_name, booklet_source
from printkit.building.translating.merging import merged, records
from printkit.core import limits
from printkit.core.errors import CheckFailed, Finding, Place, counted, shorten
from printkit.core.templating.templates import is_template, template
from printkit.design.model import Design
from printkit.language.booklet_ids import MARKED_ID
from printkit.language.catalogues import column_suffix
from printkit.language.po_file import Entry, Marks, MessageBook, Pair, figures_in, po_name
from printkit.language.sentences import Sentences, read_blocks, translate_markdown
from printkit.language.template_parts import STAND_IN

# Compares a booklet with its source: the same sections, lists and tables, and the same values.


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
    findings: list[Finding]
    # The share of the source's sections that the translation lacks.
    lost_share: float
    pairs: list[Pair]


def compare_booklets(source: BookletSource, translation: BookletSource) -> BookletComparison:
    """Raises `ValueError` for a faulty template."""
    findings, pairs, lost = [], [], 0
    wanted, given = _sections(source.text), _sections(translation.text)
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
                pairs.append(Pair(str(where), theirs.label, ours.label, is_digest=True))
            if differences := list(_differences(theirs, ours)):
                message = (
                    f"beside {named}, this section {' and '.join(differences)}. Bring the two into step."
                )
                findings.append(Finding("warning", where, message, "booklet-differs"))
            copied = {text for _, text in theirs.paragraphs if len(text.split()) > 4}
            for line, text in (each for each in ours.paragraphs if each[1] in copied):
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
    if lacking := _without(theirs.values, ours.values):
        yield f"does not use {', '.join(sorted(lacking))}"
    elif (fewer := theirs.values - ours.values) and (
        typed := figures_in(" ".join(ours.words)) - figures_in(" ".join(theirs.words))
    ):
        yield f"types {', '.join(sorted(typed))} and uses {', '.join(sorted(fewer))} less often"
    if extra := _without(ours.values, theirs.values):
        yield f"also uses {', '.join(sorted(extra))}"
    for kind, name in _KINDS.items():
        if ours.parts.count(kind) != theirs.parts.count(kind):
            yield f"has {counted(ours.parts.count(kind), name)} in place of {theirs.parts.count(kind)}"


def _without(values: Counter[str], others: Counter[str]) -> set[str]:
    """A value and a part of it count as the same."""
    pairs = ((value, sorted((f"{value}.", f"{other}."), key=len)) for value in values for other in others)
    return values.keys() - {value for value, (short, long) in pairs if long.startswith(short)}


def _sections(source: str) -> list[BookletSection]:
    template(source)
    sentences = Sentences(source, MessageBook(None, Marks()), "")
    sections = [BookletSection("the opening", 0, 1, [], Counter(), [], [])]
    for block in read_blocks(sentences):
        words = " ".join(STAND_IN.sub("…", MARKED_ID.sub("", block.text)).split())
        if block.level:
            sections.append(
                BookletSection(shorten(words, 40), block.level, block.line, [], Counter(), [], [])
            )
        sections[-1].words.extend(words.split())
        parts = sections[-1].parts
        parts += ["row"] * (block.kind == "row") + ["callout"] * ("[!" in block.opening)
        parts += ["item"] * bool(not block.level and re.search(r"[-*+•.)]\s", block.opening))
        parts += ["picture"] * block.text.count("![")
        sections[-1].values.update(_ICON.findall(words))
        sections[-1].paragraphs.extend([(block.line, words)] if block.kind == "words" else [])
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


# For each language: what is missing, stale or printed in another language, and how much is done.


# More gaps than this in one file are given as one finding.
_NAMED = 3
_WORD = re.compile(r"[^\W\d_]{2,}")


class Progress(TypedDict):
    """Counts of texts. `faulty` ones lose or alter a placeholder or an icon; `done` is a share of 1."""

    total: int
    translated: int
    missing: int
    stale: int
    faulty: int
    done: float


class LanguageReport(NamedTuple):
    findings: list[Finding]
    figures: dict[str, Progress]


def language_report(design: Design, languages: Iterable[str]) -> LanguageReport:
    """The design's first language has figures only if a PO file gives its phrases."""
    codes = [code for code in languages if code != design.languages[0] or code in design.po_files]
    # A PO file that cannot be read has been named.
    codes = [
        code
        for code in codes
        if all(notice.code != "translation-unreadable" for notice in design.notices.get(code, ()))
    ]
    report = LanguageReport([], {})
    if codes:
        recorded = design.with_po_files({code: design.po_files.get(code) for code in codes})
        for code in codes:
            book = recorded.books[code]
            report.findings.extend(record_booklet(recorded, code))
            entries = merged(book).entries
            if not book.po:
                # A lone letter, as in "×2" or "A", is as likely a sign as a word.
                entries = [each for each in entries if _WORD.search(book.marks.words(each.message.text))]
            report.findings.extend(entry_findings(recorded, code, entries))
            report.figures[code] = progress(book, entries)
    return report


def record_booklet(design: Design, code: str) -> list[Finding]:
    """Adds the booklet's messages to the language's book, or compares its own file with the source."""
    book, first = design.books[code], design.languages[0]
    # A booklet that cannot be read is named when it is set.
    with suppress(CheckFailed, ValueError):
        if code == first:
            return []
        source = booklet_source(design, first)
        if not (design.folder / booklet_name(code)).exists():
            translate_markdown(source.text, book, source.where)
            return []
        counter = MessageBook(None, Marks())
        translate_markdown(source.text, counter, source.where)
        comparison = compare_booklets(source, booklet_source(design, code))
        book.pairs += comparison.pairs
        lost = round(len(counter.places) * comparison.lost_share)
        book.given, book.lost = book.given + len(counter.places) - lost, lost
        return comparison.findings
    return []


def state_of(entry: Entry, book: MessageBook) -> str:
    if not entry.is_begun:
        return "missing"
    if entry.fuzzy:
        return "stale"
    return "faulty" if any(fault.grave for fault in book.faults(entry)) else "translated"


def progress(book: MessageBook, entries: Sequence[Entry]) -> Progress:
    states = [state_of(entry, book) for entry in entries]
    outdated = len(records(book).stale)
    translated = book.given - outdated + states.count("translated")
    total = book.given + book.lost + len(states)
    return {
        "total": total,
        "translated": translated,
        "missing": states.count("missing") + book.lost,
        "stale": states.count("stale") + outdated,
        "faulty": states.count("faulty"),
        "done": translated / total if total else 1.0,
    }


def describe(code: str, figures: Progress) -> str:
    gaps = {"missing": figures["missing"], "stale": figures["stale"], "faulty": figures["faulty"]}
    percent = 100 * figures["translated"] // figures["total"] if figures["total"] else 100
    done = f"{code}: {percent}% translated ({figures['translated']:,} of {counted(figures['total'], 'text')})"
    return ", ".join([done, *(f"{count:,} {state}" for state, count in gaps.items() if count)])


def entry_findings(design: Design, code: str, entries: Sequence[Entry]) -> Iterator[Finding]:
    book, source = design.books[code], design.languages[0]
    for entry in (each for each in entries if each.is_begun):
        where = Place(po_name(code), line=entry.line)
        text = f'the translation of "{shorten(entry.message.text, 40)}" ({entry.notes[0]})'
        if entry.fuzzy:
            cause = f'was made for "{_changed_part(entry)}"' if entry.previous else "is marked fuzzy"
            remedy = f"Run printkit translate --lang {code}, mend it, and clear its fuzzy mark."
            message = f"{text} is stale: it {cause}, so the source is printed. {remedy}"
            yield Finding("warning", where, message, "translation-stale")
        elif faults := book.faults(entry):
            result = ", so the source is printed" if any(fault.grave for fault in faults) else ""
            message = f"{text} {' and '.join(fault.cause for fault in faults)}{result}. Keep each as it is."
            yield Finding("warning", where, message, "translation-altered")
    yield from _given_elsewhere(book, code)
    yield from _missing(design, code, [entry for entry in entries if not entry.is_begun])
    yield from _copies(design, code, entries)
    for place in book.pictures:
        message = f'this has no picture for {code}, so that for {source} is printed. Add {code} = "…" to it.'
        yield Finding("warning", place, message, "translation-missing")


def _given_elsewhere(book: MessageBook, code: str) -> Iterator[Finding]:
    """Where `translate` has kept no record, a number that differs still shows an edit on one side."""
    stale = records(book).stale
    for pair in dict.fromkeys(book.pairs):
        source = pair.source.rpartition(" #")[0] if pair.is_digest else pair.source
        text = f'the {code} text of "{shorten(source, 40)}"'
        if pair in stale:
            message = (
                f"{text} is stale: the source has changed, and it has not. Mend it or, if it still holds, "
                f"delete the entry at {po_name(code)}, line {stale[pair].line}."
            )
            yield Finding("warning", pair.place, message, "translation-stale")
        elif not pair.is_digest and not is_template(source):
            theirs, ours = figures_in(source), figures_in(pair.translation)
            if theirs - ours and ours - theirs:
                change = f"has {min(ours - theirs)} in place of {min(theirs - ours)}"
                message = f"{text} {change}, so one of them is stale. Bring the two into step."
                yield Finding("warning", pair.place, message, "translation-stale")


def _changed_part(entry: Entry) -> str:
    """The earlier text, from just before its first word that has changed."""
    words = entry.previous.split()
    pairs = zip(words, entry.message.text.split(), strict=False)
    start = max(0, next((at for at, (old, new) in enumerate(pairs) if old != new), len(words)) - 3)
    return "…" * bool(start) + shorten(" ".join(words[start:]), 50)


def _copies(design: Design, code: str, entries: Sequence[Entry]) -> Iterator[Finding]:
    """Several words that repeat the source, in a script that is not the language's."""
    book, name = design.books[code], design.language(code).name
    copied = {
        f"{po_name(code)}, line {entry.line}": entry.forms[0]
        for entry in entries
        if entry.forms[0] == entry.message.text and not entry.fuzzy
    }
    copied |= {pair.place: pair.source for pair in book.pairs if pair.source == pair.translation}
    for place, text in copied.items() if name != code else ():
        words = book.marks.words(text)
        if len(_WORD.findall(words)) > 1 and _scripts(words).isdisjoint(_scripts(name)):
            message = f'"{shorten(text, 40)}" is given for {code}, but is in another language. Translate it.'
            yield Finding("warning", place, message, "translation-missing")


def _scripts(text: str) -> set[str]:
    return {unicodedata.name(letter, "?").split()[0] for letter in text if letter.isalpha()}


def _missing(design: Design, code: str, entries: Sequence[Entry]) -> Iterator[Finding]:
    has_po = code in design.po_files
    places = {message: next(iter(found)) for message, found in design.books[code].places.items()}
    places |= dict.fromkeys(design.books[code].phrases if has_po else (), po_name(code))
    remedy = f"Run printkit translate --lang {code}, and fill in {po_name(code)}."
    # Columns and booklets that are missing altogether have been named.
    named = "\n".join(f"{notice.where} {notice.message}" for notice in design.notices.get(code, ()))
    by_file = defaultdict(list)
    for entry in entries:
        place, column = places[entry.message], f'"{entry.message.context}{column_suffix(code)}"'
        if has_po or not (place.startswith("rules/") or column in named or f"{place} " in named):
            by_file[place.partition(", ")[0]].append(entry)
    for file, gaps in by_file.items():
        if len(gaps) > _NAMED:
            first = f'"{shorten(gaps[0].message.text, 40)}" ({gaps[0].notes[0].removeprefix(file + ", ")})'
            subjects = [(file, f"{len(gaps):,} texts, such as {first}, are")]
        else:
            subjects = [(places[gap.message], f'"{shorten(gap.message.text, 40)}" is') for gap in gaps]
        for place, subject in subjects:
            message = f"{subject} missing in {code}, and would print in another language. {remedy}"
            yield Finding("warning", place, message, "translation-missing")
