"""Reports what is missing or stale in each language, its booklet included."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypedDict

from printkit.booklet.source import booklet_name, booklet_source
from printkit.building.translating.booklets import compare_booklets
from printkit.building.translating.merging import merged, records
from printkit.core.errors import CheckFailed, Finding, Place, counted, shorten
from printkit.core.templating.templates import is_template
from printkit.design.model import Design
from printkit.language.catalogues import column_suffix
from printkit.language.lookup import TranslationLookup
from printkit.language.markdown_blocks import translate_markdown
from printkit.language.marks import Marks, figures_in
from printkit.language.po_file import Entry, po_name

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
    """The findings of all languages, and each one's progress."""

    findings: list[Finding]
    figures: dict[str, Progress]


def language_report(design: Design, languages: Iterable[str]) -> LanguageReport:
    """What is missing or stale in each language. The first counts only if it has a PO file."""
    codes = []
    for code in languages:
        # A PO file that cannot be read has been named.
        is_unreadable = any(found.code == "translation-unreadable" for found in design.findings.get(code, ()))
        if not is_unreadable and (code != design.languages[0] or code in design.po_files):
            codes.append(code)
    report = LanguageReport([], {})
    if not codes:
        return report
    recorded = design.with_po_files({code: design.po_files.get(code) for code in codes})
    for code in codes:
        lookup = recorded.lookups[code]
        report.findings.extend(record_booklet(recorded, code))
        entries = merged(lookup).entries
        if not lookup.po:
            # A lone letter, as in "×2" or "A", is as likely a sign as a word.
            entries = [each for each in entries if _WORD.search(lookup.marks.words(each.message.text))]
        report.findings.extend(entry_findings(recorded, code, entries))
        report.figures[code] = progress(lookup, entries)
    return report


def record_booklet(design: Design, code: str) -> list[Finding]:
    """Adds the booklet's messages to the language's lookup, or compares its own file with the source."""
    lookup, first = design.lookups[code], design.languages[0]
    # A booklet that cannot be read is named when it is set.
    with suppress(CheckFailed, ValueError):
        if code == first:
            return []
        source = booklet_source(design, first)
        if not (design.folder / booklet_name(code)).exists():
            translate_markdown(source.text, lookup, source.where)
            return []
        counter = TranslationLookup(None, Marks())
        translate_markdown(source.text, counter, source.where)
        comparison = compare_booklets(source, booklet_source(design, code))
        lost = round(len(counter.places) * comparison.lost_share)
        lookup.add_given(len(counter.places) - lost, comparison.pairs)
        lookup.lost = lost
        return comparison.findings
    return []


def state_of(entry: Entry, lookup: TranslationLookup) -> str:
    """`missing`, `stale`, `faulty` or `translated`."""
    if not entry.is_begun:
        return "missing"
    if entry.fuzzy:
        return "stale"
    if any(fault.grave for fault in lookup.faults(entry)):
        return "faulty"
    return "translated"


def progress(lookup: TranslationLookup, entries: Sequence[Entry]) -> Progress:
    """How much of a language is done, with what is translated outside its PO file."""
    states = [state_of(entry, lookup) for entry in entries]
    outdated = len(records(lookup).stale)
    translated = lookup.given - outdated + states.count("translated")
    total = lookup.given + lookup.lost + len(states)
    return {
        "total": total,
        "translated": translated,
        "missing": states.count("missing") + lookup.lost,
        "stale": states.count("stale") + outdated,
        "faulty": states.count("faulty"),
        "done": translated / total if total else 1.0,
    }


def describe(code: str, figures: Progress) -> str:
    """A language's progress in one line."""
    percent = 100 * figures["translated"] // figures["total"] if figures["total"] else 100
    text = f"{code}: {percent}% translated ({figures['translated']:,} of {counted(figures['total'], 'text')})"
    for state in ("missing", "stale", "faulty"):
        if figures[state]:
            text += f", {figures[state]:,} {state}"
    return text


def entry_findings(design: Design, code: str, entries: Sequence[Entry]) -> Iterator[Finding]:
    """Warnings for a language's stale, altered, missing and merely copied translations."""
    lookup, source = design.lookups[code], design.languages[0]
    for entry in entries:
        if not entry.is_begun:
            continue
        where = Place(po_name(code), line=entry.line)
        text = f'the translation of "{shorten(entry.message.text, 40)}" ({entry.notes[0]})'
        if entry.fuzzy:
            cause = f'was made for "{_changed_part(entry)}"' if entry.previous else "is marked fuzzy"
            remedy = f"Run printkit translate --lang {code}, mend it, and clear its fuzzy mark."
            message = f"{text} is stale: it {cause}, so the source is printed. {remedy}"
            yield Finding("warning", where, message, "translation-stale")
        elif faults := lookup.faults(entry):
            result = ", so the source is printed" if any(fault.grave for fault in faults) else ""
            message = f"{text} {' and '.join(fault.cause for fault in faults)}{result}. Keep each as it is."
            yield Finding("warning", where, message, "translation-altered")
    yield from _given_elsewhere(lookup, code)
    yield from _missing(design, code, [entry for entry in entries if not entry.is_begun])
    yield from _copies(design, code, entries)
    for place in lookup.pictures:
        message = f'this has no picture for {code}, so that for {source} is printed. Add {code} = "…" to it.'
        yield Finding("warning", place, message, "translation-missing")


def _given_elsewhere(lookup: TranslationLookup, code: str) -> Iterator[Finding]:
    """Where `translate` has kept no record, a number that differs still shows an edit on one side."""
    stale = records(lookup).stale
    for pair in dict.fromkeys(lookup.pairs):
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
    lookup = design.lookups[code]
    own_name = design.language(code).name
    if own_name == code:
        return  # Nothing is known of this language's script.
    copied = {}
    for entry in entries:
        if entry.forms[0] == entry.message.text and not entry.fuzzy:
            copied[Place(po_name(code), line=entry.line)] = entry.forms[0]
    for pair in lookup.pairs:
        if pair.source == pair.translation:
            copied[pair.place] = pair.source
    for place, text in copied.items():
        words = lookup.marks.words(text)
        if len(_WORD.findall(words)) > 1 and _scripts(words).isdisjoint(_scripts(own_name)):
            message = f'"{shorten(text, 40)}" is given for {code}, but is in another language. Translate it.'
            yield Finding("warning", place, message, "translation-missing")


def _scripts(text: str) -> set[str]:
    return {unicodedata.name(letter, "?").split()[0] for letter in text if letter.isalpha()}


def _missing(design: Design, code: str, entries: Sequence[Entry]) -> Iterator[Finding]:
    """A warning for each text with no translation, or one for a file that has many."""
    lookup = design.lookups[code]
    by_file: dict[str, list[tuple[Place, Entry]]] = defaultdict(list)
    for entry in entries:
        place = next(iter(lookup.places[entry.message]))
        if lookup.po and entry.message in lookup.phrases:
            place = Place(po_name(code))
        if lookup.po or not _is_already_named(design, code, place, entry):
            by_file[place.file].append((place, entry))
    ending = (
        f"missing in {code}, and would print in another language. "
        f"Run printkit translate --lang {code}, and fill in {po_name(code)}."
    )
    for file, gaps in by_file.items():
        if len(gaps) > _NAMED:
            _, entry = gaps[0]
            example = f'"{shorten(entry.message.text, 40)}" ({entry.notes[0].removeprefix(file + ", ")})'
            message = f"{len(gaps):,} texts, such as {example}, are {ending}"
            yield Finding("warning", file, message, "translation-missing")
            continue
        for place, entry in gaps:
            message = f'"{shorten(entry.message.text, 40)}" is {ending}'
            yield Finding("warning", place, message, "translation-missing")


def _is_already_named(design: Design, code: str, place: Place, entry: Entry) -> bool:
    """A missing booklet, column or text by language has a finding of its own."""
    if place.file.startswith("rules/"):
        return True
    column = f'"{entry.message.context}{column_suffix(code)}"'
    for finding in design.findings.get(code, ()):
        if column in finding.message or finding.place.with_detail("") == place.with_detail(""):
            return True
    return False
