"""A language that a PO file supplies: its phrases, and how it is written."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from printkit.core.errors import Place
from printkit.core.templating.templates import is_template, template
from printkit.language.catalogues import Language, load_language
from printkit.language.lookup import TranslationLookup
from printkit.language.phrases import PHRASE_PART
from printkit.language.plural_forms import PluralForms
from printkit.language.po_file import NUMBER, Message
from printkit.language.sentences import Sentences, as_template
from printkit.language.template_parts import Count

# The catalogue's tables that no game prints.
_UNPRINTED = ("calibration", "cells", "importing", "play", "plurals", "preview", "table")
# Babel names a locale's numbering system, but does not give its digits.
_ZEROS = {"arab": "٠", "arabext": "۰", "beng": "০", "deva": "०", "mymr": "၀", "tibt": "༠"}


def usual_plurals(code: str, folder: Path) -> PluralForms:
    """The plural forms for a PO file whose header gives none."""
    return PluralForms.of(code, load_language(code, folder).phrases.get("plurals"))


def translated_language(
    code: str, folder: Path, source: Language | None, lookup: TranslationLookup
) -> Language:
    """The language, with each phrase that its catalogues lack from the PO file, or untranslated."""
    language = load_language(code, folder, _conventions(code, lookup) if lookup.po else {})
    english = load_language("en").phrases
    tables = {name: dict(table) for name, table in language.phrases.items()}
    for name, key, phrase in _phrases(english, source.phrases if source else {}):
        if key in language.phrases.get(name, {}):
            lookup.add_given()
        # Without a PO file, a booklet names just those of its phrases that it needs.
        elif lookup.po or name != "booklet":
            counts = isinstance(english.get(name, {}).get(key), dict)
            tables.setdefault(name, {})[key] = _translated(phrase, counts, lookup, name, key, code)
    lookup.phrases = set(lookup.places)
    return replace(language, phrases=tables, functions=lookup.functions) if lookup.po else language


def _conventions(code: str, lookup: TranslationLookup) -> dict[str, str]:
    """From locale data. A language that is not in it runs the way that most of its translations do."""
    import pyphen
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(code.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        words = (lookup.marks.words(entry.forms[0]) for entry in lookup.entries.values())
        ways = Counter(unicodedata.bidirectional(letter) for text in words for letter in text)
        return {"direction": "rtl" if ways["R"] + ways["AL"] > ways["L"] else "ltr"}
    found = {"hyphenation": pyphen.language_fallback(str(locale)) or ""}
    if zero := _ZEROS.get(system := locale.default_numbering_system):
        found["digits"] = "".join(chr(ord(zero) + digit) for digit in range(10))
        found["decimal"] = locale.number_symbols[system]["decimal"]
        found["percent"] = locale.number_symbols[system]["percentSign"].strip("\u061c\u200e\u200f")
    return found


def _phrases(english: Mapping[str, Any], own: Mapping[str, Any]) -> Iterator[tuple[str, str, Any]]:
    for name in {**english, **own}:
        for key, phrase in {**english.get(name, {}), **own.get(name, {})}.items():
            forms = phrase.values() if isinstance(phrase, dict) and "other" in phrase else [phrase]
            if name not in _UNPRINTED and all(isinstance(form, str) for form in forms):
                yield name, key, phrase


def _translated(phrase: Any, counts: bool, lookup: TranslationLookup, table: str, key: str, code: str) -> str:
    context = f"{table}.{key}"
    place = Place(f"languages/{code}.toml").at(table, key)
    if lookup.po:
        place = Place(f"{table}.toml").at(key)
    forms: dict[str, str] = phrase if isinstance(phrase, dict) else {"other": phrase}
    other = forms["other"]
    one = forms.get("1", forms.get("one", other))
    # Some languages use the singular for 21 too.
    if isinstance(phrase, dict) and f"{{{NUMBER}}}" not in one:
        one = re.sub(r"\b1\b", f"{{{NUMBER}}}", one, count=1)
    if other != other.strip() and not lookup.marks.has_words(other):
        # The spaces of a separator are the translator's to choose.
        found = lookup.forms(Message(other, context=context), place)
        return as_template(found[0]) if found else other
    one = PHRASE_PART.sub(_as_tag, one)
    other = PHRASE_PART.sub(_as_tag, other)
    try:
        if is_template(other):
            template(other)
    except ValueError:
        return other
    sentences = Sentences(other, lookup, place, context)
    if counts or one != other or re.search(r"\{\{n\}\} \w", other):
        return sentences.finish(sentences.counted([Count(NUMBER, sentences.tags.hide(one), sentences.text)]))
    return sentences.finish(sentences.translate(sentences.text))


def _as_tag(part: re.Match[str]) -> str:
    """`{name}` as `{{name}}`. Any other part of a phrase stays as it is."""
    return f"{{{part[0]}}}" if part["name"] else part[0]
