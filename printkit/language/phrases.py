"""The phrases of a language's catalogue. Each is a template, in which `{name}` is short for `{{ name }}`."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from printkit.core import resources
from printkit.core.errors import Finding, InputError, suggest
from printkit.core.templating.templates import Scope, template
from printkit.language.catalogues import NO_BREAK, Language, NumberWords, load_language

# A tag of Jinja's, a value's name in braces, or a command in backticks.
PHRASE_PART = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\{(?P<name>\w+)\}|`(?P<command>[^`]*)`", re.S)
# Documents that are left out if a language has none of their phrases.
_WHOLE_DOCUMENTS = ("box", "guide")


class MissingPhrase(InputError):
    """A language's catalogue lacks a phrase."""

    def __init__(self, language: Language, table: str, key: str) -> None:
        """Names the table's other gaps too, which would otherwise come to light one build at a time."""
        self._code, self._table, self._key = language.code, table, key
        own, english = (_table(each, table) for each in (language, load_language("en")))
        others = [name for name, text in english.items() if isinstance(text, str) and name not in {key, *own}]
        super().__init__(
            f"languages/{language.code}.toml, {table}.{key}",
            f'this phrase has no "{language.code}" translation. '
            f'Add {key} = "…" under [{table}] in that file, in the design\'s folder.'
            + (f" Also untranslated, if you use them: {', '.join(others)}." if others else ""),
        )

    def finding(self, left_out: str) -> Finding:
        english = resources.TEMPLATES / "languages" / "en" / f"{self._table}.toml"
        return Finding(
            "warning",
            f"languages/{self._code}.toml",
            f'[{self._table}] has no "{self._key}" phrase, so {left_out} is left out. '
            f"Translate {english} into this file, or run printkit translate --lang {self._code}.",
            "translation-missing",
        )


class Phrases:
    """One table of a catalogue. A phrase with a count `n` may be a table of plural forms.

    `fence` goes on each side of a command, for a caller that sets commands apart.
    Every phrase can read `scope`.
    """

    def __init__(self, language: Language, table: str, fence: str = "", scope: Scope | None = None) -> None:
        self._language, self._name, self._fence, self._scope = language, table, fence, scope or {}
        self._table = _table(language, table)
        self._counting = NumberWords(language)
        self._spelt_out = cache(self._as_template)

    def __call__(self, key: str, /, **values: object) -> str:
        """Raises `MissingPhrase`, or `InputError` for a phrase that is written wrongly."""
        if key not in self._table:
            english = Phrases(load_language("en"), self._name, self._fence, self._scope)
            if key not in english._table or not borrows_english(self._language, self._name):
                raise MissingPhrase(self._language, self._name, key)
            return english(key, **values)
        scope = {**self._counting.functions, **self._language.functions, **self._scope, **values}
        try:
            source = self._spelt_out(self._form(self._table[key], values.get("n")), *values)
            return template(source).text(scope, self._language.show) if "{" in source else source
        except ValueError as error:
            where = f"languages/{self._language.code}.toml, {self._name}.{key}"
            raise InputError(where, str(error)) from None

    def _as_template(self, phrase: str, *values: str) -> str:
        """`values` are the names that the caller gives."""
        scope = {*self._counting.functions, *self._language.functions, *self._scope, *values}

        def spelt_out(found: re.Match[str]) -> str:
            if found["command"] is not None:
                return self.isolated(self._fence + found["command"].replace(" ", NO_BREAK) + self._fence)
            if (name := found["name"]) in scope:
                return "{{ game.name }}" if name == "game" and name not in values else f"{{{{ {name} }}}}"
            # Braces in a phrase of the design's own may be meant as text.
            if name and self._name != "booklet" and self._name in load_language("en").phrases:
                hint = suggest(name, values) if values else "Take it out."
                raise ValueError(f"{found[0]} has no value here. {hint}")
            return found[0]

        return PHRASE_PART.sub(spelt_out, phrase)

    @property
    def functions(self) -> dict[str, Any]:
        """For a template. Its `phrase` takes a key of this table, or any other as `guide.title`."""

        def phrase(key: str, /, **values: object) -> str:
            table, _, name = key.rpartition(".")
            return Phrases(self._language, table or self._name, self._fence, self._scope)(name, **values)

        def listed(values: Iterable[Any], last: str = "and") -> str:
            *others, final = [self._language.show(value) for value in values] or [""]
            return f"{self.listed(others)} {phrase(last)} {final}" if others else final

        return {**self._counting.functions, "phrase": phrase, "listed": listed}

    def isolated(self, name: str) -> str:
        """A name that keeps its own direction in a right-to-left sentence."""
        return f"\u2068{name}\u2069" if self._language.rtl or not name.isascii() else name

    def listed(self, words: Iterable[str]) -> str:
        return self("comma").join(words)

    def _form(self, phrase: object, count: object) -> str:
        if isinstance(phrase, dict) and isinstance(count, int) and "other" in phrase:
            named = {key: form for key, form in phrase.items() if not key.isdigit()}
            if str(count) in phrase or len(named) == 1:
                phrase = phrase.get(str(count), phrase["other"])
            else:
                phrase = self._counting.plural(count, **named)
        if not isinstance(phrase, str):
            forms = ', or as forms such as { 1 = "…", other = "…" }' if isinstance(count, int) else ""
            raise ValueError(f"this is not a phrase. Write it as text in quotes{forms}.")
        return phrase


def borrows_english(language: Language, table: str) -> bool:
    """Is a phrase that this table lacks printed in English? Later versions add phrases to stored tables."""
    return table != "booklet" and (table in language.phrases or table not in _WHOLE_DOCUMENTS)


def _table(language: Language, name: str) -> Mapping[str, Any]:
    found: Any = language.phrases
    for part in name.split("."):
        found = found.get(part) if isinstance(found, Mapping) else None
    return found if isinstance(found, Mapping) else {}
