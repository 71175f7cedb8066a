"""A file of Markdown and Jinja → blocks, with each fault traced to its line in that file."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import jinja2

from printkit.booklet.blocks import Block, Divider, Inserts, LineFault, Markdown, Picture, protect
from printkit.booklet.markdown import Reader, StyledWords
from printkit.booklet.pictures import Pictures
from printkit.core import limits
from printkit.core.errors import Finding, InputError, Place, shorten
from printkit.core.templating.templates import TemplateFault, template
from printkit.design.tableau import Tableau
from printkit.faces.drawing import RenderContext
from printkit.faces.tableau import Figure
from printkit.language.phrases import Phrases

# Encloses each line number in the copy of a template that is run to trace a fault.
_TRACE = "\U0010ff90"
# Stands between a tag and the end of its line, which Jinja would drop.
_LINE_END = "\U0010ff91"
_TAG = re.compile(r"\{%.*?%\}")
_ENDS_IN_TAG = re.compile(r"[^-+]%\}$")


class Manuscript:
    """`values` join the design's; a `Figure` or `Tableau` among them is shown as a picture."""

    def __init__(self, source: str, where: str, context: RenderContext, values: Mapping[str, Any]) -> None:
        self.where = where
        self._source, self._context, self._values = source, context, values
        self._scope = context.design.scope(context.language.code)
        self.phrases = Phrases(context.language, "booklet", "`", {**self._scope, **values})
        self._check_length(source)
        try:
            markdown, reader = self._render(source)
        except TemplateFault as fault:
            raise InputError(self._place(fault.line), str(fault)) from None
        self._check_length(markdown)
        with self.located():
            self.blocks: tuple[Block, ...] = reader.read(markdown)
        for cause, (markup, line) in reader.unset.items():
            message = f'"{shorten(markup, 40)}" {cause}'
            context.note(Finding("warning", self._place(self._source_line(line)), message, "booklet-markup"))

    @contextmanager
    def located(self) -> Iterator[None]:
        try:
            yield
        except LineFault as fault:
            raise InputError(self._place(self._source_line(fault.line)), str(fault)) from None

    def _render(self, source: str) -> tuple[str, Reader]:
        language, inserts = self._context.language, Inserts()
        self.pictures = pictures = Pictures(self._context)

        def show(value: Any) -> str:
            if isinstance(value, Tableau | Figure | Picture):
                return inserts.add(pictures.picture(value))
            if isinstance(value, Divider):
                return inserts.add(value)
            if isinstance(value, list | tuple):
                return " ".join(map(show, value))
            return value if isinstance(value, Markdown) else protect(language.show(value))

        scope = {
            **self._scope,
            **self.phrases.functions,
            **pictures.functions,
            "title": self._context.design.title(language.code),
            "name_of": lambda name: self._context.design.name_of(name, language.code, self.where),
            "markdown": lambda text: Markdown(language.show(text)),
            "page_break": lambda: Divider(0, "page"),
            "back_cover": lambda: Divider(0, "back"),
            **self._values,
        }
        styled = StyledWords(self._context, self.where)
        markdown = _without_marks(template(_with_line_ends_marked(source)).text(scope, show))
        return markdown, Reader(language, inserts, pictures, self.phrases, styled)

    def _check_length(self, text: str) -> None:
        if len(text) > limits.BOOKLET_CHARACTERS:
            raise InputError(
                self.where, f"the text is past the limit of {limits.BOOKLET_CHARACTERS:,} characters. Cut it."
            )

    def _place(self, line: int | None) -> Place:
        return Place(self.where, line=line)

    def _source_line(self, line: int) -> int | None:
        """Loops and conditions move lines, so run the template again with each line's number at its end."""
        traced = ""
        for first, kind, text in jinja2.Environment(keep_trailing_newline=True).lex(self._source + "\n"):
            if kind == "data":
                parts = text.split("\n")
                for at, part in enumerate(parts):
                    # Jinja trims the space around a {% tag %}, which must stay next to it.
                    if part.strip() or (not at and traced.endswith("}}")):
                        parts[at] += f"{_TRACE}{first + at}{_TRACE}"
                text = "\n".join(parts)
            traced += text
        try:
            rest = "\n".join(self._render(traced)[0].split("\n")[line:])
        except TemplateFault:
            return None
        found = re.search(f"{_TRACE}([0-9]+){_TRACE}", rest)
        return int(found[1]) if found else None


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
