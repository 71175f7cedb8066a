"""What printkit knows of a language: its direction, digits, plurals and phrases."""

import re
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import msgspec

from printkit.core import resources
from printkit.core.errors import InputError, faults_at, shorten, suggest
from printkit.core.fields import Phrase, Translated, Typed, plain
from printkit.core.files import find_file, read_toml

CODE = re.compile("[a-z]{2,3}(?:[-_][A-Za-z0-9]{2,8}){0,2}")
_AMOUNT = re.compile("[0-9.,]*[0-9]")
_SETTINGS = ("name", "direction", "digits", "decimal", "percent", "quotes", "hyphenation", "replace")


class Language(msgspec.Struct, frozen=True, eq=False, dict=True):
    """How a language is written. `phrases` holds its catalogue's tables, such as `guide`."""

    code: str
    name: str = ""
    direction: str = "ltr"
    digits: str = "0123456789"
    decimal: str = "."
    percent: str = "%"
    quotes: str = "“”‘’"
    hyphenation: str = ""
    replace: Mapping[str, str] = {}
    phrases: Mapping[str, Any] = {}
    # What the templates that were made from a PO file call.
    functions: Mapping[str, Any] = {}

    @property
    def rtl(self) -> bool:
        return self.direction == "rtl"

    def localize(self, number: str) -> str:
        """A number written with ASCII digits, as this language writes it."""
        if self.digits == "0123456789" and self.decimal == ".":
            return number
        return number.translate(_numerals(self.digits, self.decimal))

    def show(self, value: object) -> str:
        """A template's value as it is printed: numbers in this language's digits, text as typed."""
        if type(value) is str:
            return value
        if isinstance(value, Phrase | Translated):
            return value.shown
        if isinstance(value, list | tuple):
            return " ".join(map(self.show, value))
        if isinstance(value, Typed):
            # A comma between thousands would read as this language's decimal mark.
            group = {",": "\xa0", "٫": "٬"}.get(self.decimal, ",")
            number = _AMOUNT.sub(lambda found: self.localize(found[0].replace(",", group)), value.text)
            return number.replace("%", self.percent)
        if isinstance(value, int | float) and not isinstance(value, bool):
            return self.localize(plain(value))
        return plain(value)


@cache
def _numerals(digits: str, decimal: str) -> dict[int, str]:
    return dict(zip(map(ord, "0123456789."), [*digits, decimal], strict=True))


def load_language(code: str, folder: Path | None = None, defaults: Mapping[str, str] = {}) -> Language:
    """The bundled catalogue, overlaid by the design's `languages/<code>.toml` or `languages/<code>/`."""
    data: dict[str, Any] = {}
    where = f"languages/{code}.toml"
    if not CODE.fullmatch(code):
        raise InputError("--lang", f'"{code}" is not a language code. Use one such as en, bg or fa.')
    bundled = _catalogues(resources.TEMPLATES, code) or _catalogues(
        resources.TEMPLATES, re.split("[-_]", code)[0]
    )
    for name, path in bundled:
        _merge(data, _read_bundled(path, name, path.stat().st_mtime_ns))
    if folder:
        for where, path in _catalogues(folder, code):
            _merge(data, read_toml(path, where))
    phrases = {key: data.pop(key) for key in list(data) if isinstance(data[key], dict) and key != "replace"}
    for key in data.keys() - set(_SETTINGS):
        raise InputError(where, f'unknown key "{key}". {suggest(key, _SETTINGS)}')
    if "direction" not in data:
        data = {**_from_locale_data(code), **defaults, **data}
    try:
        language = msgspec.convert({**data, "code": code, "phrases": phrases}, Language)
    except msgspec.ValidationError as error:
        raise InputError(where, f"{error}. Write that value as text in quotes.") from None
    for key, sound, remedy in (
        ("direction", language.direction in ("ltr", "rtl"), 'Write "ltr" or "rtl".'),
        ("digits", len(language.digits) == 10, "Write the ten digits from zero to nine."),
        ("quotes", len(language.quotes) == 4, "Write four marks: the outer pair, then the inner pair."),
        ("replace", all(len(old) == 1 for old in language.replace), "Give one character as each key."),
    ):
        if not sound:
            raise InputError(f"{where}, {key}", f"this value cannot be used. {remedy}")
    return language


@cache
def _read_bundled(path: Path, name: str, modified: int) -> dict[str, Any]:
    """`modified` is only part of the cache's key, so that an edit in a checkout shows at once."""
    return read_toml(path, name, "utf-8")


def _catalogues(root: Path, code: str) -> list[tuple[str, Path]]:
    paths = [*sorted(root.glob(f"languages/{code}/*.toml")), *root.glob(f"languages/{code}.toml")]
    names = [path.relative_to(root).as_posix() for path in paths]
    with faults_at("languages"):
        return [(name, find_file(root, name)) for name in names]


def _merge(base: dict[str, Any], overlay: Mapping[str, Any]) -> None:
    for key, value in overlay.items():
        if isinstance(value, dict):
            # Always into a table of our own, since the overlay may be a cached one.
            base[key] = base[key] if isinstance(base.get(key), dict) else {}
            _merge(base[key], value)
        else:
            base[key] = value


def _from_locale_data(code: str) -> dict[str, Any]:
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(code.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return {"name": code}
    decimal = locale.number_symbols["latn"]["decimal"]
    return {"name": locale.get_display_name() or code, "direction": locale.text_direction, "decimal": decimal}


def column_suffix(code: str) -> str:
    """What a field's name ends in if it is a translation, such as `_pt_br`."""
    return "_" + code.lower().replace("-", "_")


def in_language(value: Any, lang: str) -> Any:
    """Pick from a text given by language. Raises `ValueError` if `lang` is not there."""
    if not isinstance(value, dict):
        return value
    if lang not in value:
        raise ValueError(f'this has no "{lang}" translation. Add {lang} = "…" to it.')
    return value[lang]


def is_by_language(value: Any, languages: tuple[str, ...]) -> bool:
    """Whether this is a table whose keys are language codes, some of them the design's."""
    return (
        isinstance(value, dict) and not value.keys().isdisjoint(languages) and all(map(CODE.fullmatch, value))
    )


def is_translated(value: Any, languages: tuple[str, ...]) -> bool:
    """Is this a table such as `{ en = "…", bg = "…" }`?"""
    return is_by_language(value, languages) and all(isinstance(text, str) for text in value.values())


# Numbers among words: a language's plurals and percentages.


_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
NO_BREAK = "\xa0"


class NumberWords:
    """What templates call to put numbers among words: `count`, `plural` and `percent`."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self.functions = {"count": self.count, "plural": self.plural, "percent": self.percent}

    def plural(self, number: float, /, *forms: str, **named: str) -> str:
        """The form that goes with `number`. `forms` follow the language's plural categories in order."""
        number = _number(number)
        if len(forms) == 1 and not named:
            return forms[0]
        choose, categories = self._plurals
        # A form that only millions or fractions take, as French has, may be left out.
        needed = self._usual_categories
        order = categories if len(forms) + len(named) == len(categories) else needed
        given = dict(zip(order, forms, strict=False)) | named
        if not set(needed) <= set(given) <= set(categories) or len(forms) > len(order):
            raise ValueError(
                f'"{self._language.code}" has {len(needed)} plural forms: {", ".join(needed)}. '
                "Give them all in that order, or give a single form."
            )
        return given.get(choose(number), given["other"])

    def count(self, number: float, /, *forms: str, **named: str) -> str:
        word = self.plural(number, *forms, **named)
        return self._language.show(number) + NO_BREAK + self._language.show(word)

    def percent(self, share: float, decimals: int = 0) -> str:
        """A chance that is neither nil nor sure is never rounded to either."""
        decimals = max(0, min(int(decimals), 6))
        value = 100 * _number(share)
        near_an_end = 1e-6 < value < 100 - 1e-6
        while near_an_end and round(value, decimals) in (0, 100) and decimals < 6:
            decimals += 1
        return self._language.localize(f"{value:.{decimals}f}") + self._language.percent

    @cached_property
    def _usual_categories(self) -> list[str]:
        choose, categories = self._plurals
        taken = {choose(number) for number in range(200)}
        return [name for name in categories if name in taken or name == "other"]

    @cached_property
    def _plurals(self) -> tuple[Callable[[float], str], list[str]]:
        from babel import Locale, UnknownLocaleError
        from babel.plural import PluralRule, RuleError

        code, own = self._language.code, self._language.phrases.get("plurals")
        try:
            base = code.replace("-", "_").split("_")[0]
            rule = Locale.parse(base).plural_form if own is None else PluralRule(own)
        except (
            UnknownLocaleError,
            RuleError,
            ValueError,
            TypeError,
            AttributeError,
            IndexError,
            RecursionError,
        ) as error:
            raise InputError(
                f"languages/{code}.toml, plurals",
                f'no plural rules can be read ({error}). Add a [plurals] table, such as one = "n = 1".',
            ) from None
        return rule, [name for name in _CATEGORIES if name in rule.tags or name == "other"]


def _number(value: Any) -> float:
    if isinstance(value, str) or not hasattr(value, "__float__"):
        raise ValueError(f'"{shorten(plain(value))}" is not a number. Give the number first.')
    return int(value) if value == int(value) else float(value)
