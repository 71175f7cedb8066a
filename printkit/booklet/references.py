"""Joins a text's links to its headings and terms, and fills in its contents and its index.

Nothing here knows of pages: `page_numbers.py` adds those for paper, and the HTML file needs none.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from urllib.parse import unquote

from msgspec.structs import replace

from printkit.booklet.blocks import (
    Anchor,
    Block,
    Definition,
    Divider,
    Entry,
    Heading,
    LineWarning,
    Link,
    Lookup,
    Paragraph,
    count_letters,
    rebuilt,
    walk,
)
from printkit.booklet.phrases import PageWords
from printkit.booklet.terms import Alphabet, TermFinder
from printkit.core.errors import did_you_mean, shorten
from printkit.faces.drawing import RenderContext
from printkit.graphics.text.markup import Span

# An anchor's name starts with this where the text uses a term. No other name has a colon.
USE = "use:"


def slug(words: str) -> str:
    """The name by which a link finds these words: "Step 1: Build" is "step-1-build", as on GitHub."""
    name = ""
    for character in unicodedata.normalize("NFC", words).casefold():
        if character.isdecimal():
            name += str(int(character))
        elif character.isalnum() or unicodedata.category(character).startswith("M"):
            name += character
        elif character.isspace() or character in "-_":
            name += "-"
    return re.sub("-+", "-", name).strip("-")


class References:
    """`blocks` are the text with its anchors, its links' targets, its contents and its index filled in."""

    def __init__(self, blocks: Sequence[Block], context: RenderContext) -> None:
        self.warnings: list[LineWarning] = []
        self._context = context
        # The heading, term or other paragraph that each anchor names.
        self._targets: dict[str, Paragraph] = {}
        # The reverse, by the paragraph's `id()`.
        self._names: dict[int, str] = {}
        self._finder: TermFinder | None = None
        everything = list(walk(blocks))
        self._name_targets(everything)
        self._terms = [block.term for block in everything if isinstance(block, Definition)]
        lookups = [block for block in everything if isinstance(block, Lookup)]
        if any(lookup.kind == "index" for lookup in lookups):
            self._finder = TermFinder(context.language)
            for term in self._terms:
                self._finder.add(self._names[id(term)], context.typesetter.clean(term.text))
        linked = [rebuilt(block, self._linked) for block in self._with_glossaries_sorted(blocks)]
        self._everything = list(walk(linked)) if lookups else []
        self.blocks = tuple(rebuilt(block, self._filled) for block in linked) if lookups else tuple(linked)

    def _name_targets(self, everything: Sequence[Block]) -> None:
        """An id that the author gives comes first. Later headings of one title end in -1, -2 and so on."""
        for block in everything:
            if isinstance(block, Paragraph) and block.id:
                if slug(block.id) in self._targets:
                    message = f'"#{shorten(block.id)}" already names another place. Give this its own id.'
                    self.warnings.append(LineWarning(block.line, message, "booklet-reference"))
                self._name(block, block.id)
        titles = [block.title for block in everything if isinstance(block, Heading)]
        titles += [block.term for block in everything if isinstance(block, Definition)]
        for title in titles:
            if not title.id:
                self._name(title, title.source_title or title.text)

    def _name(self, paragraph: Paragraph, words: str) -> None:
        name = first_choice = slug(words) or "section"
        repeats = 0
        while name in self._targets:
            repeats += 1
            name = f"{first_choice}-{repeats}"
        self._targets[name] = paragraph
        self._names[id(paragraph)] = name

    def _with_glossaries_sorted(self, blocks: Sequence[Block]) -> list[Block]:
        """A glossary that is alphabetical in the first language is so in a PO file's language too."""
        ordered: list[Block] = []
        for _, group in groupby(blocks, type):
            run = list(group)
            entries = [block for block in run if isinstance(block, Definition)]
            sources = [entry.term.source_title for entry in entries]
            if len(entries) > 2 and all(sources):
                first_language = self._context.design.language(self._context.design.languages[0])
                letters = first_language.phrases.get("booklet", {}).get("alphabet", "")
                if sources == sorted(sources, key=Alphabet(str(letters).split()).key):
                    alphabet = Alphabet(PageWords(self._context).alphabet())
                    entries.sort(key=lambda entry: alphabet.key(entry.term.text))
                    run = list(entries)
            ordered += run
        return ordered

    def _linked(self, block: Block) -> Block:
        if not isinstance(block, Paragraph):
            return block
        name = self._names.get(id(block))
        if block.links:
            block = replace(block, links=tuple(map(self._with_target, block.links)))
            block = replace(block, spans=tuple(self._with_words(span, block) for span in block.spans))
        anchors = [Anchor(name)] if name else []
        if self._finder:
            for term, letters_before in self._finder.uses(self._context.typesetter.clean(block.text)):
                anchors.append(Anchor(USE + term, letters_before))
            anchors += _links_as_uses(block)
        return replace(block, anchors=tuple(anchors)) if anchors else block

    def _with_target(self, link: Link) -> Link:
        # A lone # is the usual way to lead nowhere.
        if not link.address.startswith("#") or link.address == "#":
            return link
        name = slug(unquote(link.address))
        if name in self._targets:
            return replace(link, target=name)
        alike = [other for other, title in self._targets.items() if _could_be(title, name)]
        if len(alike) == 1:
            return replace(link, target=alike[0])
        remedy = f"Correct it, or write {{#{shorten(name)}}} after the heading that it means."
        hint = did_you_mean(name, self._targets, otherwise=remedy)
        message = f'no heading or term is named "{shorten(link.address)}", so no page is printed. {hint}'
        self.warnings.append(LineWarning(link.line, message, "booklet-reference"))
        return link

    def _with_words(self, span: Span, paragraph: Paragraph) -> Span:
        """A link without words prints the title of its target."""
        if span.link and not span.text and not span.icon:
            target = paragraph.links[span.link - 1].target
            if target:
                return replace(span, text=self._targets[target].text)
        return span

    def _filled(self, block: Block) -> Block:
        if not isinstance(block, Lookup):
            return block
        if block.kind == "contents":
            entries = self._contents(block)
            problem = "contents() lists nothing, as the text has no other heading. Start each with #."
        else:
            entries = self._index()
            problem = 'index() lists nothing, as no term is defined. Write one, and ": Its meaning" under it.'
        if not entries:
            self.warnings.append(LineWarning(block.line, problem, "booklet-reference"))
        return replace(block, entries=tuple(entries))

    def _contents(self, lookup: Lookup) -> list[Entry]:
        headings: list[Heading] = []
        is_back_cover = False
        for block in self._everything:
            if isinstance(block, Divider) and block.kind == "back":
                is_back_cover = True
            elif isinstance(block, Heading) and not (is_back_cover and block.level > 1):
                headings.append(block)
            elif block is lookup and headings:
                # The contents do not list the section in which they stand.
                headings.pop()
        levels = sorted({heading.level for heading in headings})[: lookup.levels]
        entries = []
        for heading in headings:
            if heading.level in levels and heading.title.spans:
                name = heading.title.anchors[0].name
                entries.append(Entry(_bare(heading.title), name, levels.index(heading.level)))
        return entries

    def _index(self) -> list[Entry]:
        sections: dict[str, dict[tuple[str, str], None]] = {}
        section: tuple[str, str] | None = None
        for block in self._everything:
            if isinstance(block, Heading):
                section = block.title.text, block.title.anchors[0].name
            elif isinstance(block, Paragraph) and section:
                for anchor in block.anchors:
                    sections.setdefault(anchor.name, {})[section] = None
        entries = []
        for term in self._terms:
            name = self._names[id(term)]
            entries.append(Entry(_bare(term), name, sections=tuple(sections.get(USE + name, ()))))
        alphabet = Alphabet(PageWords(self._context).alphabet())
        return sorted(
            entries, key=lambda entry: alphabet.key(self._context.typesetter.clean(entry.title.text))
        )


def _could_be(title: Paragraph, name: str) -> bool:
    """May this be the title's name in the first language? Its values, such as the game's name, now differ."""
    before, after = map(slug, title.source_ends)
    if title.id or not before + after:
        return False
    return name.startswith(before) and name.endswith(after) and len(name) > len(before + after)


def _links_as_uses(paragraph: Paragraph) -> list[Anchor]:
    """A link to a term uses it, whatever the link's words."""
    anchors: dict[int, Anchor] = {}
    letters = 0
    for span in paragraph.spans if paragraph.links else ():
        if span.link and paragraph.links[span.link - 1].target:
            anchors.setdefault(span.link, Anchor(USE + paragraph.links[span.link - 1].target, letters))
        letters += count_letters(span.text)
    return list(anchors.values())


def _bare(title: Paragraph) -> Paragraph:
    """A heading's or a term's words and icons, without its links and anchors."""
    spans = tuple(replace(span, link=0) for span in title.spans)
    return Paragraph(title.line, spans, title.pictures, title.lines)
