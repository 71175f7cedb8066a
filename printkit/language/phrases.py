"""The plain phrases of the box and the guide. They need no template engine, so they cost a build little."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from printkit import resources
from printkit.errors import Finding, InputError, suggest
from printkit.language.catalogues import Language
from printkit.language.wording import Wording

# A value's name in braces, or a command in backticks.
_FIELD = re.compile(r"\{(\w+)\}|`([^`]*)`")
_NO_BREAK = "\xa0"


class MissingPhrase(Exception):
    def __init__(self, code: str, table: str, key: str) -> None:
        self._code, self._table, self._key = code, table, key

    def finding(self, left_out: str) -> Finding:
        english = resources.TEMPLATES / "languages" / "en" / f"{self._table}.toml"
        return Finding(
            "warning",
            f"languages/{self._code}.toml",
            f'[{self._table}] has no "{self._key}" phrase, so {left_out} is left out. '
            f"Translate {english} into this file, in the design's folder.",
        )


class Phrases:
    """One table of a language's catalogue. A phrase with a count `n` may be a table of plural forms.

    `fence` goes on each side of a command, for a caller that sets commands apart.
    """

    def __init__(self, language: Language, table: str, fence: str = "") -> None:
        self._language, self._name, self._fence = language, table, fence
        self._table: Mapping[str, Any] = language.phrases.get(table, {})

    def __call__(self, key: str, **values: object) -> str:
        """Raises `MissingPhrase`, or `InputError` for a phrase that is written wrongly."""
        if key not in self._table:
            raise MissingPhrase(self._language.code, self._name, key)

        def filled(found: re.Match[str]) -> str:
            if found[1] is None:
                return self.apart(self._fence + found[2].replace(" ", _NO_BREAK) + self._fence)
            if found[1] not in values:
                hint = suggest(found[1], values) if values else "Take it out."
                raise ValueError(f"{found[0]} has no value here. {hint}")
            return self._language.show(values[found[1]])

        try:
            return _FIELD.sub(filled, self._form(self._table[key], values.get("n")))
        except ValueError as error:
            raise InputError(
                f"languages/{self._language.code}.toml, {self._name}.{key}", str(error)
            ) from None

    def apart(self, name: str) -> str:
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
                phrase = Wording(self._language, {}).plural(count, **named)
        if not isinstance(phrase, str):
            forms = ', or as forms such as { 1 = "…", other = "…" }' if isinstance(count, int) else ""
            raise ValueError(f"this is not a phrase. Write it as text in quotes{forms}.")
        return phrase
