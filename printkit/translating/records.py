"""What the translations in columns, in the design and in separate booklets were made from.

`translate` notes each beside its source, among the PO file's obsolete entries, which no editor shows.
"""

from typing import NamedTuple

from msgspec.structs import replace

from printkit.language.messages.book import MessageBook
from printkit.language.messages.entries import Entry, Message, Pair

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
