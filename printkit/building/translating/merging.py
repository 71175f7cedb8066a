"""Brings a PO file up to date with the design, and records what each translation was made from."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from msgspec.structs import replace

from printkit.language.po_file import Entry, Message, MessageBook, Pair, PoFile

# What the translations in columns, in the design and in separate booklets were made from.
#
# `translate` notes each beside its source, among the PO file's obsolete entries, which no editor shows.


CONTEXT = "translated elsewhere"


class Records(NamedTuple):
    """`stale` has each translation that has stayed while its source changed, and the record of it."""

    entries: list[Entry]
    stale: dict[Pair, Entry]


def records(book: MessageBook) -> Records:
    """A stale one keeps its old record until it is mended, or the record is deleted."""
    current = {(pair.source, pair.translation) for pair in book.pairs}
    known = {
        (message.text, entry.forms[0]): entry
        for message, entry in book.entries.items()
        if message.context == CONTEXT
    }
    orphans = {texts[1]: entry for texts, entry in known.items() if texts not in current}
    stale = {
        pair: orphans[pair.translation]
        for pair in book.pairs
        if pair.translation in orphans and (pair.source, pair.translation) not in known
    }
    fresh = (pair for pair in book.pairs if pair not in stale)
    entries = []
    for pair in fresh:
        # An earlier record may have been given a comment.
        earlier = book.entry(Message(pair.source, context=CONTEXT))
        entries.append(replace(earlier, forms=(pair.translation,)))
    by_message = {entry.message: entry for entry in (*entries, *stale.values()) if entry.message.text}
    return Records(list(by_message.values()), stale)


# Brings a PO file's entries into step with the messages that the design prints now.


_LISTED_PLACES = 20
_ALIKE = 0.6
# With more pairs of old and new texts than this, only their places are compared.
_COMPARED = 20_000
# The notes that `translate` writes: a place, or what a placeholder holds.
_NOTE = re.compile(r"(.+\.\w+, ((sheet .+, )?(row|line) \d+|\S+)|\{\w+\} is (\S+|made of .+ this one))")


def merged(book: MessageBook) -> PoFile:
    """Work on a text that has changed goes to its successor, marked fuzzy. None is thrown away."""
    po = book.po or PoFile(book.plurals)
    new = [message for message in book.places if not book.entry(message).is_begun]
    put_away = {entry.message for entry in po.retired} - {entry.message for entry in po.entries}
    known = _gathered(book, po)
    old = [entry for message, entry in known.items() if message not in put_away and _has_left(book, entry)]
    heirs = _heirs(book, new, old)
    entries = []
    for message in sorted(book.places, key=book.phrases.__contains__):
        forms = book.plurals.forms if message.plural else 1
        entry = known.get(message) or book.entry(message)
        if earlier := heirs.get(message):
            kept = (*earlier.forms, *earlier.forms[-1:] * forms)[:forms]
            comments = (*entry.comments, *earlier.comments, *earlier.forms[forms:])
            previous = earlier.previous if earlier.fuzzy and earlier.previous else earlier.message.text
            flags = (*entry.flags, *earlier.own_flags)
            comments = tuple(dict.fromkeys(comments))
            entry = Entry(message, kept, earlier.is_begun, previous, (), comments, earlier.line, flags)
        padded = (*entry.forms, *[""] * (forms - len(entry.forms)))
        entries.append(replace(entry, forms=padded, notes=_notes(book, message)))
    passed_on = {entry.message for entry in heirs.values()}
    retired = [
        entry
        for message, entry in known.items()
        if message not in book.places and message not in passed_on and entry.holds_work
        if message.context != CONTEXT
    ]
    # gettext tells entries apart without their plurals.
    keys = {(message.text, message.context) for message in book.places}
    retired = [
        replace(entry, message=entry.message._replace(context=f"{entry.message.context}, earlier"))
        if (entry.message.text, entry.message.context) in keys
        else entry
        for entry in retired
    ]
    return po._replace(entries=entries, retired=[*retired, *records(book).entries])


def typed_notes(notes: Iterable[str], written: Iterable[str]) -> list[str]:
    """The lines among `notes` that a person added. An editor may have wrapped those that were `written`."""
    whole = " ".join(written)
    return [note for note in notes if note not in whole and not _NOTE.fullmatch(note)]


def _gathered(book: MessageBook, po: PoFile) -> dict[Message, Entry]:
    """Each message's entry. What was typed where the next file has no room for it becomes a comment."""
    known = {}
    for message, entry in book.entries.items():
        typed = typed_notes(entry.notes, _notes(book, message) if message in book.places else ())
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


def _has_left(book: MessageBook, entry: Entry) -> bool:
    """Is there work on a text that is printed in fewer places than before?"""
    if entry.message not in book.places:
        return entry.holds_work
    return entry.is_begun and len(_notes(book, entry.message)) < len(entry.notes)


def _notes(book: MessageBook, message: Message) -> tuple[str, ...]:
    """They do not depend on the folder that the command was run from."""
    places = islice(book.places[message], _LISTED_PLACES)
    name = PurePath(book.file).name
    return (*(place.replace(book.file, name, 1) for place in places), *book.hints[message])


def _heirs(book: MessageBook, new: Sequence[Message], old: Sequence[Entry]) -> dict[Message, Entry]:
    """Pairs texts that are alike or in the same place, the most alike first."""
    by_place = defaultdict(list)
    for at, entry in enumerate(old):
        for place in entry.notes:
            by_place[place, entry.message.context].append(at)
    pairs = []
    for number, message in enumerate(new):
        here = Counter(
            at
            for place in _notes(book, message)
            if place[0] != "{"
            for at in by_place[place, message.context]
        )
        matcher = SequenceMatcher(b=message.text)
        for at in range(len(old)) if len(new) * len(old) <= _COMPARED else here:
            matcher.set_seq1(old[at].message.text)
            is_near = matcher.real_quick_ratio() >= _ALIKE and matcher.quick_ratio() >= _ALIKE
            likeness = matcher.ratio() if is_near else 0.0
            if likeness >= _ALIKE or at in here:
                pairs.append((-max(likeness, _ALIKE) - 0.1 * (at in here), number, at))
    heirs: dict[Message, Entry] = {}
    taken = set()
    for _, number, at in sorted(pairs):
        if new[number] not in heirs and at not in taken:
            heirs[new[number]] = old[at]
            taken.add(at)
    return heirs
