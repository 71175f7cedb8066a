"""A record → its fields in each language, computed fields included."""

from collections.abc import Mapping
from typing import Any

from printkit import limits
from printkit.errors import Finding, InputError
from printkit.language.catalogues import Language, is_translated
from printkit.templating import budget
from printkit.templating.templates import Scope, evaluate, is_template, template
from printkit.values.fields import Phrase, split_edges

Fields = dict[str, Any]


class Translator:
    """Works out fields for one design, and notes each translation that is missing."""

    def __init__(self, languages: Mapping[str, Language]) -> None:
        self.scopes: dict[str, Scope] = {}
        self.notices: dict[str, list[Finding]] = {}
        self._languages = languages
        self._codes = tuple(languages)
        self._columns: dict[str, dict[str, str]] = {}
        self._computed: Mapping[str, Any] = {}
        self._typed = False
        self._where = ""
        self._values = self._characters = 0

    def reserve(self, values: int, where: str) -> None:
        """Count the fields that are about to be made, over all components."""
        self._values += values
        if self._values > limits.DESIGN_FIELDS:
            raise InputError(
                where, f"items × fields × languages is past the limit of {limits.DESIGN_FIELDS:,}. Use fewer."
            )

    def learn(self, sample: Fields, computed: Mapping[str, Any], *, typed: bool, where: str) -> None:
        """Get ready for one component. Only `typed` records, written in the design, hold templates."""
        self._computed, self._typed, self._where = computed, typed, where
        self._columns = {}
        for column in sample:
            for code in self._codes:
                name = column.removesuffix("_" + code.lower().replace("-", "_"))
                if name and name != column:
                    self._columns.setdefault(name, {})[code] = column
        for name, columns in self._columns.items():
            for code in self._codes[name in sample :]:
                if code not in columns:
                    self._note("warning", code, where, f'"{name}" has no {code} text. Add "{name}_{code}".')

    def fields(self, record: Fields, position: int, where: str) -> tuple[Fields, dict[str, Fields] | None]:
        """The fields in the first language, and in each other one where they differ."""
        if not (self._columns or self._computed or self._typed):
            return record, None
        first, *others = (self._fields_in(code, record, position, where) for code in self._codes)
        return first, dict(zip(self._codes[1:], others, strict=True)) or None

    def _fields_in(self, code: str, record: Fields, position: int, where: str) -> Fields:
        fields = dict(record)
        for name, columns in self._columns.items():
            original = record.get(name, record[next(iter(columns.values()))])
            translated = record[columns[code]] if code in columns else ""
            fields[name] = original if translated == "" else translated
            is_prose = isinstance(original, str) and any(letter.isalpha() for letter in original)
            if code in columns and translated == "" and is_prose and code != self._codes[0]:
                self._note(
                    "warning", code, where, f'"{columns[code]}" is empty, so "{name}" is used. Fill it in.'
                )
        scope = {**self.scopes[code], "id": position, "position": position, **fields}
        if self._typed:
            for name, raw in fields.items():
                fields[name] = scope[name] = self.resolve(raw, code, scope, f"{where}.{name}")
        for name, raw in self._computed.items():
            place = f"{self._where}.fields.{name}" + ("" if where == self._where else f" (item {position})")
            fields[name] = scope[name] = self.resolve(raw, code, scope, place)
        if "edges" in fields:
            fields["edges"] = split_edges(fields["edges"])
        return fields

    def resolve(self, raw: Any, code: str, scope: Scope, where: str) -> Any:
        """One value as written in the design: its language picked and its templates worked out."""
        if is_translated(raw, self._codes):
            if code not in raw:
                self._note("error", code, where, f'this has no "{code}" translation. Add {code} = "…" to it.')
            raw = raw.get(code, next(iter(raw.values())))
        elif isinstance(raw, dict):
            return {key: self.resolve(value, code, scope, f"{where}.{key}") for key, value in raw.items()}
        try:
            value = evaluate(raw, scope)
            self._charge(value)
            if is_template(raw) and type(value) is str:
                return Phrase.of(value, template(raw).text(scope, self._languages[code].show))
        except ValueError as error:
            raise InputError(where, str(error)) from None
        return value

    def _charge(self, value: Any) -> None:
        """A field may repeat earlier ones, and so double again and again."""
        budget.check_length(weight := budget.weight(value))
        self._characters += weight
        if self._characters > limits.DESIGN_CHARACTERS:
            raise ValueError(
                f"together, the design's fields are past the limit of {limits.DESIGN_CHARACTERS:,} "
                "characters. Make them shorter."
            )

    def _note(self, level: Any, code: str, where: str, message: str) -> None:
        self.notices.setdefault(code, []).append(Finding(level, where, message))
