"""For each language: what is missing, stale or printed in another language, and how much is done."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypedDict

from printkit.booklet.source import booklet_name, booklet_source
from printkit.design.model import Design
from printkit.errors import CheckFailed, Finding, counted, shorten
from printkit.language.catalogues import column_suffix
from printkit.language.messages.book import MessageBook
from printkit.language.messages.entries import Entry, Marks, figures_in
from printkit.language.messages.markdown_blocks import translate_markdown
from printkit.language.messages.po_file import po_name
from printkit.templating.templates import is_template
from printkit.translating.booklets import compare_booklets
from printkit.translating.merging import merged
from printkit.translating.records import records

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
        where = f"{po_name(code)}, line {entry.line}" if entry.line else po_name(code)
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
