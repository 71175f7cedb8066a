"""Brings a PO file up to date with the design, and records what each translation was made from."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from msgspec.structs import replace

from printkit.language.lookup import Pair, TranslationLookup
from printkit.language.po_file import Entry, Message, PoFile

# What the translations in columns, in the design and in separate booklets were made from.
#
# `translate` notes each beside its source, among the PO file's obsolete entries, which no editor shows.


CONTEXT = "translated elsewhere"


class Records(NamedTuple):
    """`stale` has each translation that has stayed while its source changed, and the record of it."""

    entries: list[Entry]
    stale: dict[Pair, Entry]


def records(lookup: TranslationLookup) -> Records:
    """The record for each pair. A stale one keeps its old record until it is mended, or that is deleted."""
    current = {(pair.source, pair.translation) for pair in lookup.pairs}
    recorded = set()
    # Records whose source has changed or gone, by their translation.
    outdated = {}
    for message, entry in lookup.entries.items():
        if message.context == CONTEXT:
            texts = (message.text, entry.forms[0])
            recorded.add(texts)
            if texts not in current:
                outdated[entry.forms[0]] = entry
    stale = {}
    entries = []
    for pair in lookup.pairs:
        if pair.translation in outdated and (pair.source, pair.translation) not in recorded:
            stale[pair] = outdated[pair.translation]
        else:
            # An earlier record may have been given a comment.
            earlier = lookup.entry(Message(pair.source, context=CONTEXT))
            entries.append(replace(earlier, forms=(pair.translation,)))
    by_message = {entry.message: entry for entry in (*entries, *stale.values()) if entry.message.text}
    return Records(list(by_message.values()), stale)


# Brings a PO file's entries into step with the messages that the design prints now.


_LISTED_PLACES = 20
_ALIKE = 0.6
_SAME_PLACE_BONUS = 0.1
# With more pairs of old and new texts than this, only their places are compared.
_COMPARED = 20_000
# The notes that `translate` writes: a place, or what a placeholder holds.
_NOTE = re.compile(r"(.+\.\w+, ((sheet .+, )?(row|line) \d+|\S+)|\{\w+\} is (\S+|made of .+ this one))")


def merged(lookup: TranslationLookup) -> PoFile:
    """The PO file for the texts that print now. Work on a changed text moves to the new one, marked fuzzy."""
    po = lookup.po or PoFile(lookup.plurals)
    known = _gathered(lookup, po)
    untranslated = [message for message in lookup.places if not lookup.entry(message).is_begun]
    already_retired = {entry.message for entry in po.retired} - {entry.message for entry in po.entries}
    displaced = []
    for message, entry in known.items():
        if message not in already_retired and _has_left(lookup, entry):
            displaced.append(entry)
    predecessors = _predecessors(lookup, untranslated, displaced)

    entries = []
    # The game's texts come before printkit's own phrases.
    for message in sorted(lookup.places, key=lookup.phrases.__contains__):
        form_count = lookup.plurals.forms if message.plural else 1
        entry = known.get(message) or lookup.entry(message)
        if message in predecessors:
            entry = _with_work_of(predecessors[message], entry, form_count)
        blanks = ("",) * (form_count - len(entry.forms))
        entries.append(replace(entry, forms=(*entry.forms, *blanks), notes=_notes(lookup, message)))
    for entry in predecessors.values():
        del known[entry.message]
    return po._replace(entries=entries, retired=[*_retired(lookup, known), *records(lookup).entries])


def _with_work_of(earlier: Entry, entry: Entry, form_count: int) -> Entry:
    """The entry with the translation of an earlier text. Forms that it has no room for become comments."""
    forms = (*earlier.forms, *earlier.forms[-1:] * form_count)[:form_count]
    comments = (*entry.comments, *earlier.comments, *earlier.forms[form_count:])
    previous = earlier.message.text
    if earlier.fuzzy and earlier.previous:
        previous = earlier.previous
    return Entry(
        entry.message,
        forms,
        fuzzy=earlier.is_begun,
        previous=previous,
        comments=tuple(dict.fromkeys(comments)),
        line=earlier.line,
        flags=(*entry.flags, *earlier.own_flags),
    )


def _retired(lookup: TranslationLookup, known: dict[Message, Entry]) -> list[Entry]:
    """The work on texts that no longer print, which is kept in case they return."""
    # gettext tells entries apart without their plurals.
    in_use = {(message.text, message.context) for message in lookup.places}
    retired = []
    for message, entry in known.items():
        if message in lookup.places or not entry.holds_work or message.context == CONTEXT:
            continue
        if (message.text, message.context) in in_use:
            entry = replace(entry, message=message._replace(context=f"{message.context}, earlier"))
        retired.append(entry)
    return retired


def typed_notes(notes: Iterable[str], written: Iterable[str]) -> list[str]:
    """The lines among `notes` that a person added. An editor may have wrapped those that were `written`."""
    whole = " ".join(written)
    return [note for note in notes if note not in whole and not _NOTE.fullmatch(note)]


def _gathered(lookup: TranslationLookup, po: PoFile) -> dict[Message, Entry]:
    """Each message's entry. What was typed where the next file has no room for it becomes a comment."""
    known = {}
    for message, entry in lookup.entries.items():
        typed = typed_notes(entry.notes, _notes(lookup, message) if message in lookup.places else ())
        notes = tuple(note for note in entry.notes if note not in typed)
        known[message] = replace(entry, notes=notes, comments=(*entry.comments, *typed))
    # gettext allows a message once, even among the obsolete entries.
    for twin in po.retired:
        entry = known[twin.message]
        if twin.line != entry.line:
            others = [form for form in twin.forms if form and form not in entry.forms]
            comments = (*entry.comments, *twin.comments, *others)
            known[twin.message] = replace(entry, comments=comments, flags=(*entry.flags, *twin.flags))
    return known


def _has_left(lookup: TranslationLookup, entry: Entry) -> bool:
    """Is there work on a text that is printed in fewer places than before?"""
    if entry.message not in lookup.places:
        return entry.holds_work
    return entry.is_begun and len(_notes(lookup, entry.message)) < len(entry.notes)


def _notes(lookup: TranslationLookup, message: Message) -> tuple[str, ...]:
    """A message's places and hints. They do not depend on the folder that the command was run from."""
    notes = []
    for place in islice(lookup.places[message], _LISTED_PLACES):
        if place.file == lookup.file:
            place = replace(place, file=PurePath(lookup.file).name)
        notes.append(str(place))
    return (*notes, *lookup.hints[message])


def _predecessors(
    lookup: TranslationLookup, new: Sequence[Message], old: Sequence[Entry]
) -> dict[Message, Entry]:
    """For each new text, the old one that is most like it or stood in its place, if there is one."""
    by_place = defaultdict(list)
    for old_index, entry in enumerate(old):
        for note in entry.notes:
            by_place[note, entry.message.context].append(old_index)
    compares_all = len(new) * len(old) <= _COMPARED
    candidates = []
    for new_index, message in enumerate(new):
        in_same_place = set()
        for note in _notes(lookup, message):
            is_hint = note.startswith("{")
            if not is_hint:
                in_same_place.update(by_place[note, message.context])
        matcher = SequenceMatcher(b=message.text)
        for old_index in range(len(old)) if compares_all else in_same_place:
            matcher.set_seq1(old[old_index].message.text)
            likeness = 0.0
            if matcher.real_quick_ratio() >= _ALIKE and matcher.quick_ratio() >= _ALIKE:
                likeness = matcher.ratio()
            if old_index in in_same_place:
                likeness = max(likeness, _ALIKE) + _SAME_PLACE_BONUS
            if likeness >= _ALIKE:
                candidates.append((-likeness, new_index, old_index))
    predecessors: dict[Message, Entry] = {}
    taken = set()
    for _, new_index, old_index in sorted(candidates):
        if new[new_index] not in predecessors and old_index not in taken:
            predecessors[new[new_index]] = old[old_index]
            taken.add(old_index)
    return predecessors
