"""Works out a record's fields and the design's values in each language, templates included."""

from collections.abc import Mapping, Sequence
from typing import Any

from printkit.core import limits
from printkit.core.errors import Finding, InputError, Level, Place
from printkit.core.fields import Phrase, Translated, original_text, split_edges
from printkit.core.templating import budget
from printkit.core.templating.templates import Scope, evaluate, is_template, template
from printkit.design.languages import DesignLanguages
from printkit.language.catalogues import column_suffix, is_by_language, is_translated
from printkit.language.lookup import Pair
from printkit.language.printed_values import KEYS, KeyPath, Usage
from printkit.language.sentences import translate_text

Fields = dict[str, Any]


class FieldEvaluator:
    """Works out the fields of one design's components, one after another, and notes missing translations."""

    def __init__(self, design: DesignLanguages) -> None:
        self.scopes: dict[str, Scope] = {}
        # Without the languages that PO files add.
        self.declared = design.declared
        self._design = design
        self._codes = tuple(design.languages)
        self._lookups = {code: lookup for code, lookup in design.lookups.items() if code != self._codes[0]}
        self._columns: dict[str, dict[str, str]] = {}
        self._computed: Mapping[str, Any] = {}
        self._has_templates = False
        self._where = Place("")
        self._component = ""
        self._values = 0
        self._characters = 0

    def reserve(self, values: int, where: Place) -> None:
        """Count the fields that are about to be made in each language, and refuse too many."""
        self._values += values * len(self._codes)
        if self._values > limits.DESIGN_FIELDS:
            message = f"items × fields × languages is past the limit of {limits.DESIGN_FIELDS:,}. Use fewer."
            raise InputError(where, message)

    def start_component(
        self, columns: Sequence[str], computed: Mapping[str, Any], *, has_templates: bool, where: Place
    ) -> None:
        """Get ready for one component's records. Only those written in the design hold templates."""
        self._computed = computed
        self._has_templates = has_templates
        self._where = where
        self._component = where.component
        # Such as {"title": {"fa": "title_fa"}}.
        self._columns = {}
        for column in columns:
            for code in self._codes:
                name = column.removesuffix(column_suffix(code))
                if name and name != column:
                    self._columns.setdefault(name, {})[code] = column
        for name, by_language in self._columns.items():
            if by_language.keys().isdisjoint(self.declared):
                continue
            for code in self._codes:
                has_column = code in by_language or (code == self._codes[0] and name in columns)
                if not has_column:
                    message = f'"{name}" has no {code} text. Add "{name}_{code}".'
                    self._report_missing("warning", code, where, message)

    def fields(
        self, record: Fields, position: int, where: Place, fixed: Mapping[str, Any] = {}
    ) -> tuple[Fields, dict[str, Fields] | None]:
        """The fields in the first language, and in each other one where they differ.

        `fixed` values stand in for computed fields.
        """
        if not (self._columns or self._computed or self._has_templates or self._lookups):
            return record, None
        first = self._fields_in(self._codes[0], record, position, where, fixed)
        translations = {}
        for code in self._codes[1:]:
            translations[code] = self._fields_in(code, record, position, where, fixed)
        return first, translations or None

    def _fields_in(
        self, code: str, record: Fields, position: int, where: Place, fixed: Mapping[str, Any]
    ) -> Fields:
        fields = dict(record)
        already_translated = set()
        for name, columns in self._columns.items():
            fields[name] = self._from_columns(record, name, code, where)
            if code != self._codes[0] and code in columns and record[columns[code]] != "":
                already_translated.add(name)
        scope = {**self.scopes[code], "id": position, "position": position, **fields}
        if self._has_templates or code in self._lookups:
            for name, raw in fields.items():
                path = () if name in already_translated else (name,)
                if self._has_templates:
                    value = self.resolve(raw, code, scope, where.at(name), path)
                else:
                    value = self._text(raw, code, where, path, context=name)
                fields[name] = scope[name] = value
        for name, raw in self._computed.items():
            place = self._where.at("fields", name)
            if where != self._where:
                place = place.with_detail(f" (item {position})")
            fields[name] = scope[name] = self.resolve(fixed.get(name, raw), code, scope, place, (name,))
        if "edges" in fields:
            fields["edges"] = split_edges(fields["edges"])
        return fields

    def _from_columns(self, record: Fields, name: str, code: str, where: Place) -> Any:
        """The value in one language of a field that has columns such as `title` and `title_fa`."""
        columns = self._columns[name]
        cells = {language: record[column] for language, column in columns.items()}
        base = record.get(name, next(iter(cells.values())))
        original = cells.get(self._codes[0], "")
        if original == "":
            original = base
        if code == self._codes[0]:
            return original
        if cells.get(code, "") != "":
            return self._paired(original, cells[code], code, (name,), where)
        if code in columns and isinstance(base, str) and any(map(str.isalpha, base)):
            message = f'"{columns[code]}" is empty, so "{name}" is used. Fill it in.'
            self._report_missing("warning", code, where, message)
        # A PO file translates from the first language.
        return original if self._has_po(code) else base

    def resolve(self, raw: Any, code: str, scope: Scope, where: Place, path: KeyPath = ()) -> Any:
        """One value as written in the design, with its language picked and its templates worked out.

        `path` is how templates reach it. Without one, it is taken to be in this language already.
        """
        if is_translated(raw, self._codes):
            original = raw.get(self._codes[0], next(iter(raw.values())))
            if code not in raw:
                message = f'this has no "{code}" translation. Add {code} = "…" to it.'
                self._report_missing("error", code, where, message)
                raw = original
            else:
                raw = raw[code]
                if path and code != self._codes[0] and self._usage.prints(path):
                    raw = self._paired(original, raw, code, path, where)
                path = ()
        elif is_by_language(raw, self._codes):
            return self._by_language(raw, code, scope, where, path)
        elif isinstance(raw, dict):
            table = {}
            for key, inner in raw.items():
                shown_key = self._key(key, code, where, path)
                table[shown_key] = self.resolve(inner, code, scope, where.at(key), _below(path, key))
            return table
        try:
            value = self._evaluated(raw, code, scope, where, path)
            self._count_characters(value)
        except ValueError as error:
            raise InputError(where, str(error)) from None
        return value

    def _key(self, key: str, code: str, where: Place, path: KeyPath) -> str:
        """A table's key, translated if a loop prints it."""
        if code in self._lookups and self._has_po(code) and (*path, KEYS) in self._usage.printed:
            translation = self._lookups[code].text(key, where)
            if translation:
                return Translated(key, translation, as_data=True)
        return key

    def _by_language(self, raw: Fields, code: str, scope: Scope, where: Place, path: KeyPath) -> Fields:
        """A table that templates read as `values.names[lang]`."""
        found = {key: self.resolve(value, code, scope, where.at(key)) for key, value in raw.items()}
        if code not in raw and self._has_po(code) and self._codes[0] in raw:
            found[code] = self.resolve(raw[self._codes[0]], code, scope, where, path)
        return found

    def _evaluated(
        self, raw: Any, code: str, scope: Scope, where: Place, path: KeyPath, *, in_list: bool = False
    ) -> Any:
        lookup = self._lookups.get(code)
        if lookup and isinstance(raw, list | tuple):
            value = tuple(self._evaluated(each, code, scope, where, path, in_list=True) for each in raw)
            return self._text(value, code, where, path)
        if lookup and isinstance(raw, dict):
            if is_by_language(raw, self._codes):
                return self._by_language(raw, code, scope, where, path)
            return {key: self._evaluated(raw[key], code, scope, where, _below(path, key)) for key in raw}
        value = evaluate(raw, scope)
        if not is_template(raw):
            return self._text(value, code, where, path, in_list=in_list)
        if type(value) is not str:
            return value
        show = self._design.languages[code].show
        if code == self._codes[0] or not path or not self._usage.prints(path):
            return Phrase.of(value, template(raw).text(scope, show))
        source = translate_text(raw, lookup, where.with_detail("")) if lookup else raw
        shown = template(source if self._has_po(code) else raw).text(scope, show)
        original = template(raw).text(scope, original_text)
        if original == value and not self._has_po(code):
            return Phrase.of(value, shown)
        return Translated(original, shown, self._usage.is_data(path))

    def _text(
        self, value: Any, code: str, where: Place, path: KeyPath, context: str = "", *, in_list: bool = False
    ) -> Any:
        """A value that is no template, translated if the design prints it."""
        lookup = self._lookups.get(code)
        if not lookup or not path or not isinstance(value, str | tuple):
            return value
        if self._usage.lists(path) and not in_list:
            for word in split_edges(value):
                lookup.word(word, where)
        if isinstance(value, str) and self._usage.prints(path):
            translation = lookup.text(value, where, context)
            if translation:
                return Translated(value, translation, as_data=self._usage.is_data(path))
        return value

    def _paired(self, original: Any, translated: Any, code: str, path: KeyPath, where: Place) -> Any:
        """A translation that the design gives. One that names a colour or a picture stands for itself."""
        if not (isinstance(original, str) and isinstance(translated, str)):
            return translated
        is_printed = self._usage.prints(path)
        lookup = self._lookups.get(code)
        if lookup and is_printed and lookup.marks.has_words(original):
            lookup.add_given(pairs=[Pair(where, str(original), str(translated))])
        is_unrelated = is_template(translated) or bool(original) != bool(translated)
        if is_unrelated or original == translated or translated in self._design.names:
            return translated
        return Translated(original, str(translated), as_data=is_printed and self._usage.is_data(path))

    @property
    def _usage(self) -> Usage:
        return self._design.usage[self._component]

    def _has_po(self, code: str) -> bool:
        return code in self._lookups and self._lookups[code].po is not None

    def _count_characters(self, value: Any) -> None:
        """Add a value to the design's total, which is limited since fields can repeat one another."""
        weight = budget.weight(value)
        budget.check_length(weight)
        self._characters += weight
        if self._characters > limits.DESIGN_CHARACTERS:
            raise ValueError(
                f"together, the design's fields are past the limit of {limits.DESIGN_CHARACTERS:,} "
                "characters. Make them shorter."
            )

    def _report_missing(self, level: Level, code: str, where: Place, message: str) -> None:
        """What a PO file lacks is named with its other gaps."""
        if not self._has_po(code):
            self._design.findings.setdefault(code, []).append(
                Finding(level, where, message, "translation-missing")
            )


def _below(path: KeyPath, key: str) -> KeyPath:
    """The path of a table's entry. What has no path passes none on."""
    return (*path, key) if path else ()
