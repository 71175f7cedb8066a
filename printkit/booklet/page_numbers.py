"""Writes out what paper cannot link to: the page after each reference, and each web address."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import zip_longest

from msgspec.structs import replace

from printkit.booklet.blocks import (
    Block,
    Entry,
    Heading,
    Link,
    Lookup,
    Paragraph,
    count_letters,
    rebuilt,
    walk,
)
from printkit.booklet.inline import shows_address
from printkit.booklet.phrases import PageWords
from printkit.booklet.references import USE
from printkit.core.colors import Color
from printkit.faces.drawing import RenderContext
from printkit.graphics.text.markup import Span

# By an anchor's name, the pages on which it lies, in order.
PageNumbers = Mapping[str, tuple[int, ...]]
# Stands for a page that is not known yet.
_FIRST_GUESS = (10,)


class NumberedText:
    """Some blocks, which can be had with any page numbers. A link's words take the colour `accent`."""

    def __init__(self, blocks: Sequence[Block], context: RenderContext, accent: Color) -> None:
        self._blocks = blocks
        self._words = PageWords(context)
        self._accent = accent
        self._names_by_block = [_wanted_names(block) for block in blocks]
        self._made: dict[object, Block] = {}
        # The anchors whose pages are printed.
        self.names: set[str] = set().union(*self._names_by_block)

    def with_numbers(self, numbers: PageNumbers, *, is_draft: bool = False) -> list[Block]:
        """A block whose numbers are the same as before is the very same object, so it is not set again.

        A draft has the same words, but no links or their colour, and is much quicker to set.
        """
        blocks = []
        for position, block in enumerate(self._blocks):
            own = {name: numbers.get(name, _FIRST_GUESS) for name in self._names_by_block[position]}
            is_plain = is_draft and bool(own)
            key = (position, is_plain, *own.values())
            if key not in self._made:
                made = rebuilt(block, partial(self._numbered, numbers=own))
                self._made[key] = rebuilt(made, _drafted) if is_plain else made
            blocks.append(self._made[key])
        return blocks

    def _numbered(self, block: Block, numbers: PageNumbers) -> Block:
        if isinstance(block, Paragraph) and block.links:
            return self._paragraph(block, numbers)
        if isinstance(block, Lookup):
            entries = [self._entry(entry, numbers, is_term=block.kind == "index") for entry in block.entries]
            return replace(block, entries=tuple(entries))
        if isinstance(block, Heading) and block.title.links:
            # A chapter's title stands on a band of the links' colour.
            spans = tuple(replace(span, color=None) for span in block.title.spans)
            return replace(block, title=replace(block.title, spans=spans))
        return block

    def _paragraph(self, paragraph: Paragraph, numbers: PageNumbers) -> Paragraph:
        links = []
        for link in paragraph.links:
            links.append(replace(link, page=numbers[link.target][0]) if link.target else link)
        spans: list[Span] = []
        lines: list[int] = []
        anchors = list(paragraph.anchors)
        letters = 0
        link_words = ""
        for span, following, line in zip_longest(paragraph.spans, paragraph.spans[1:], paragraph.lines):
            letters += count_letters(span.text)
            added = [span]
            if span.link:
                link = links[span.link - 1]
                link_words += span.text
                added = [self._link_span(span, link)]
                if following is None or following.link != span.link:
                    note = self._note(link, link_words, following)
                    link_words = ""
                    if note:
                        added.append(
                            replace(added[0], text=note, bold=False, italic=False, icon=None, aspect=1.0)
                        )
                    # The note pushes later anchors along.
                    for position, anchor in enumerate(anchors):
                        if anchor.letters_before >= letters > 0:
                            pushed = anchor.letters_before + count_letters(note)
                            anchors[position] = anchor._replace(letters_before=pushed)
                    letters += count_letters(note)
            spans += added
            lines += [line] * len(added)
        return replace(
            paragraph, spans=tuple(spans), lines=tuple(lines), links=tuple(links), anchors=tuple(anchors)
        )

    def _link_span(self, span: Span, link: Link) -> Span:
        """Only a link within the booklet looks like one."""
        if not link.target:
            return replace(span, link=0)
        return replace(span, color=span.style.color or self._accent)

    def _note(self, link: Link, words: str, following: Span | None) -> str:
        """What is printed after a link's words."""
        if link.page is None:
            is_needed = link.address and not link.address.startswith("#")
            return f" ({link.address})" if is_needed and not shows_address(words, link.address) else ""
        page = self._words.reference(link.page)
        if following and following.text.startswith(")"):
            return self._words.comma() + page
        return f" ({page})"

    def _entry(self, entry: Entry, numbers: PageNumbers, *, is_term: bool) -> Entry:
        """The page of a heading; or those of a term, with that of its definition in bold."""
        line = entry.title.line
        main = numbers[entry.target][0]
        uses = numbers[USE + entry.target] if is_term else ()
        spans: list[Span] = []
        links: list[Link] = []
        for words, page in self._words.numbers(uses, main):
            if spans:
                spans.append(Span(self._words.comma()))
            links.append(Link("", line, page=page))
            spans.append(Span(words, bold=is_term and page == main, link=len(links)))
        title = replace(
            entry.title,
            spans=tuple(replace(span, link=1) for span in entry.title.spans),
            links=(Link("", line, page=main),),
        )
        return replace(entry, title=title, pages=Paragraph(line, tuple(spans), links=tuple(links)))


def _drafted(block: Block) -> Block:
    if isinstance(block, Lookup):
        entries = []
        for entry in block.entries:
            entries.append(replace(entry, title=_unlinked(entry.title), pages=_unlinked(entry.pages)))
        return replace(block, entries=tuple(entries))
    if isinstance(block, Paragraph) and block.links:
        return _unlinked(block)
    return block


def _unlinked(paragraph: Paragraph) -> Paragraph:
    """With the spans joined that differed only in being links."""
    spans: list[Span] = []
    for span in paragraph.spans:
        span = replace(span, link=0, color=None)
        if spans and not span.icon and replace(span, text=spans[-1].text) == spans[-1]:
            span = replace(span, text=spans.pop().text + span.text)
        spans.append(span)
    return replace(paragraph, spans=tuple(spans), lines=())


def _wanted_names(block: Block) -> list[str]:
    """The anchors whose pages a block prints."""
    names = []
    for inner in walk([block]):
        if isinstance(inner, Paragraph):
            names += [link.target for link in inner.links if link.target]
        elif isinstance(inner, Lookup):
            names += [entry.target for entry in inner.entries]
            if inner.kind == "index":
                names += [USE + entry.target for entry in inner.entries]
    return names
