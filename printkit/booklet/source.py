"""The text of a language's booklet: its own file, or the first language's through a PO file."""

from typing import NamedTuple

from printkit.core.errors import CheckFailed, Finding, Place
from printkit.core.files import find_file, read_decoded
from printkit.core.templating.templates import TemplateFault
from printkit.design.model import Design
from printkit.language.booklet_ids import with_ids_marked
from printkit.language.markdown_blocks import translate_markdown
from printkit.language.po_file import po_name


class BookletSource(NamedTuple):
    """A template, the name by which messages call it, and what was found in reading it."""

    text: str
    where: str
    findings: list[Finding]


def booklet_name(lang: str) -> str:
    """The file, within the design's folder."""
    return f"rules/{lang}.md"


def booklet_source(design: Design, lang: str) -> BookletSource:
    """Raises `CheckFailed` if there is none that can be read."""
    where = booklet_name(lang)
    first = design.languages[0]
    is_missing = not (design.folder / where).exists()
    try:
        if is_missing and lang != first and lang in design.po_files:
            text, where, findings = booklet_source(design, first)
            text = translate_markdown(text, design.lookups[lang], where)
            return BookletSource(text, f"{po_name(lang)} for {where}", findings)
        read = read_decoded(find_file(design.folder, where), where, languages=[lang])
    except TemplateFault as fault:
        place = Place(where, line=fault.line)
        raise CheckFailed([Finding("error", place, str(fault), "booklet-fault")]) from None
    except ValueError as error:
        if where != booklet_name(lang) or not is_missing:
            raise CheckFailed([Finding("error", where, str(error), "booklet-fault")]) from None
        remedy = (
            f'Write the rules in it, take "{lang}" out of game.languages, '
            f"or run printkit translate --lang {lang}."
        )
        missing = Finding("error", where, f"this translation is missing. {remedy}", "translation-missing")
        raise CheckFailed([missing]) from None
    guessed = [Finding("warning", where, read.guess, "code-page")] if read.guess else []
    return BookletSource(with_ids_marked(read.text), where, guessed)
