"""Runs a file of Markdown and Jinja and parses it into blocks, with each fault traced to its line."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import jinja2

from printkit.booklet.blocks import Block, LineFault, Picture
from printkit.booklet.inline import InlineReader
from printkit.booklet.inserts import Inserts, Markdown, Part, protect
from printkit.booklet.markdown import BlockReader
from printkit.booklet.parts import Parts
from printkit.booklet.pictures import Pictures
from printkit.booklet.references import References
from printkit.core import limits
from printkit.core.errors import Finding, InputError, Place
from printkit.core.templating.templates import TemplateFault, template
from printkit.design.tableau import Tableau
from printkit.faces.drawing import RenderContext
from printkit.faces.tableau import Figure
from printkit.language.phrases import Phrases

# Encloses each line number in the copy of a template that is run to trace a fault.
_TRACE = "\U0010ff90"
_TRACED_LINE = re.compile(f"{_TRACE}([0-9]+){_TRACE}")
# Stands between a tag and the end of its line, which Jinja would drop.
_LINE_END = "\U0010ff91"
_TAG = re.compile(r"\{%.*?%\}")
_ENDS_IN_TAG = re.compile(r"[^-+]%\}$")


class Manuscript:
    """A text as `blocks`. Its warnings go to the context, and its faults raise `InputError`.

    `values` join the design's; a `Figure` or `Tableau` among them is shown as a picture.
    """

    def __init__(self, source: str, where: str, context: RenderContext, values: Mapping[str, Any]) -> None:
        self.where = where
        self._source = source
        self._context = context
        self._values = values
        self._scope = context.design.scope(context.lang)
        self.phrases = Phrases(context.language, "booklet", "`", {**self._scope, **values})
        self.pictures = Pictures(context)
        self.parts = Parts(context, self.pictures, where)
        inserts = Inserts()
        self._check_length(source)
        try:
            markdown = self._render(source, inserts, self.pictures, self.parts)
        except TemplateFault as fault:
            raise InputError(Place(where, line=fault.line), str(fault)) from None
        self._check_length(markdown)
        reader = BlockReader(InlineReader(context, where, inserts, self.pictures), self.phrases)
        with self.located():
            references = References(reader.read(markdown), context)
        self.blocks: tuple[Block, ...] = references.blocks
        for line, message, code in (*reader.warnings(), *references.warnings, *self.parts.warnings()):
            context.note(Finding("warning", self._place(line), message, code))

    @contextmanager
    def located(self) -> Iterator[None]:
        """Turns a `LineFault` into an `InputError` at its line of the source file."""
        try:
            yield
        except LineFault as fault:
            raise InputError(self._place(fault.line), str(fault)) from None

    def _render(self, source: str, inserts: Inserts, pictures: Pictures, parts: Parts) -> str:
        design = self._context.design
        language = self._context.language

        def show(value: Any) -> str:
            if isinstance(value, Tableau | Figure | Picture):
                return inserts.add(pictures.picture(value))
            if isinstance(value, Part):
                return inserts.add(value)
            if isinstance(value, list | tuple):
                return " ".join(map(show, value))
            if isinstance(value, Markdown):
                return value
            return protect(language.show(value))

        scope = {
            **self._scope,
            **self.phrases.functions,
            **pictures.functions,
            **parts.functions,
            "title": design.title(language.code),
            "name_of": lambda name: design.name_of(name, language.code, self.where),
            "markdown": lambda text: Markdown(language.show(text)),
            **self._values,
        }
        return _without_marks(template(_with_line_ends_marked(source)).text(scope, show))

    def _check_length(self, text: str) -> None:
        if len(text) > limits.BOOKLET_CHARACTERS:
            raise InputError(
                self.where, f"the text is past the limit of {limits.BOOKLET_CHARACTERS:,} characters. Cut it."
            )

    def _place(self, line: int) -> Place:
        """Where a line of the Markdown stands in the source file."""
        for text in self._traced_lines[line:]:
            found = _TRACED_LINE.search(text)
            if found:
                return Place(self.where, line=int(found[1]))
        return Place(self.where)

    @cached_property
    def _traced_lines(self) -> list[str]:
        """Loops and conditions move lines, so run the template again with each line's number at its end."""
        traced = ""
        for first, kind, text in jinja2.Environment(keep_trailing_newline=True).lex(self._source + "\n"):
            if kind == "data":
                lines = text.split("\n")
                for position, line in enumerate(lines):
                    # Jinja trims the space around a {% tag %}, which must stay next to it.
                    if line.strip() or (not position and traced.endswith("}}")):
                        lines[position] += f"{_TRACE}{first + position}{_TRACE}"
                text = "\n".join(lines)
            traced += text
        pictures = Pictures(self._context)
        try:
            markdown = self._render(traced, Inserts(), pictures, Parts(self._context, pictures, self.where))
        except TemplateFault:
            return []
        return markdown.split("\n")


def _with_line_ends_marked(source: str) -> str:
    """A line of text that ends in a `{% tag %}` must not run into the next one."""
    lines = []
    for line in source.split("\n"):
        has_text = _TAG.search(line) and _TAG.sub("", line).strip()
        lines.append(line + _LINE_END if has_text and _ENDS_IN_TAG.search(line) else line)
    return "\n".join(lines)


def _without_marks(markdown: str) -> str:
    """A marked line that printed nothing goes too, since a blank one would end a paragraph or a table."""
    lines = [line for line in markdown.split("\n") if line.strip() != _LINE_END]
    return "\n".join(lines).replace(_LINE_END, "")
