"""A language's phrases, plurals and lists, as functions for templates."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from typing import Any

from printkit.errors import InputError, shorten
from printkit.language.catalogues import Language, load_language
from printkit.templating.templates import Scope, template
from printkit.values.fields import plain

_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_NO_BREAK = "\u00a0"


class Wording:
    def __init__(self, language: Language, scope: Scope) -> None:
        self._language = language
        self._where = f"languages/{language.code}.toml"
        helpers = {"count": self.count, "plural": self.plural, "percent": self.percent}
        self._scope = {**scope, **helpers}
        self._phrases: dict[str, str] = {}
        self.functions = {**helpers, "listed": self.listed, "phrase": self.phrase}

    def phrase(self, key: str) -> str:
        """A phrase of the catalogue, such as `guide.title`; a bare key is looked up under `booklet`."""
        key = key if "." in key else f"booklet.{key}"
        if key not in self._phrases:
            found: Any = self._language.phrases
            for part in key.split("."):
                found = found.get(part) if isinstance(found, Mapping) else None
            try:
                if not isinstance(found, str):
                    raise ValueError(self._lacking(*key.rsplit(".", 1)))
                self._phrases[key] = template(found).text(self._scope, self._language.show)
            except ValueError as error:
                raise InputError(f"{self._where}, {key}", str(error)) from None
        return self._phrases[key]

    def _lacking(self, table: str, name: str) -> str:
        """Names the table's other gaps too, which would otherwise come to light one build at a time."""
        own, english = (each.phrases.get(table, {}) for each in (self._language, load_language("en")))
        others = [key for key, text in english.items() if isinstance(text, str) and key not in {name, *own}]
        return (
            f'this phrase has no "{self._language.code}" translation. '
            f'Add {name} = "…" under [{table}] in that file, in the design\'s folder.'
        ) + (f" Also untranslated, if you use them: {', '.join(others)}." if others else "")

    def plural(self, number: float, /, *forms: str, **named: str) -> str:
        """The form that goes with `number`. `forms` follow the language's plural categories in order."""
        number = _number(number)
        if len(forms) == 1 and not named:
            return forms[0]
        choose, categories = self._plurals
        given = dict(zip(categories, forms, strict=False)) | named
        if set(given) != set(categories) or len(forms) > len(categories):
            raise ValueError(
                f'"{self._language.code}" has {len(categories)} plural forms: {", ".join(categories)}. '
                "Give them all in that order, or give a single form."
            )
        return given[choose(number)]

    def count(self, number: float, /, *forms: str, **named: str) -> str:
        word = self.plural(number, *forms, **named)
        return self._language.show(number) + _NO_BREAK + self._language.show(word)

    def percent(self, share: float, decimals: int = 0) -> str:
        """A chance that is neither nil nor sure is never rounded to either."""
        decimals = max(0, min(int(decimals), 6))
        value = 100 * _number(share)
        near_an_end = 1e-6 < value < 100 - 1e-6
        while near_an_end and round(value, decimals) in (0, 100) and decimals < 6:
            decimals += 1
        return self._language.localize(f"{value:.{decimals}f}") + self._language.percent

    def listed(self, values: Iterable[Any], last: str = "and") -> str:
        """`a, b and c`. `last` names the phrase before the last value: "and" or "or"."""
        *others, final = [self._language.show(value) for value in values] or [""]
        return f"{self.phrase('comma').join(others)} {self.phrase(last)} {final}" if others else final

    @cached_property
    def _plurals(self) -> tuple[Callable[[float], str], list[str]]:
        from babel.plural import PluralRule, RuleError

        own = self._language.phrases.get("plurals")
        try:
            rule = _locale_rule(self._language.code) if own is None else PluralRule(own)
        except (RuleError, ValueError, TypeError, AttributeError, IndexError, RecursionError) as error:
            raise InputError(
                f"{self._where}, plurals",
                f'no plural rules can be read ({error}). Add a [plurals] table, such as one = "n = 1".',
            ) from None
        return rule, [name for name in _CATEGORIES if name in rule.tags or name == "other"]


@cache
def _locale_rule(code: str) -> Any:
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(code.replace("-", "_").split("_")[0]).plural_form
    except UnknownLocaleError as error:
        raise ValueError(str(error)) from None


def _number(value: Any) -> float:
    if isinstance(value, str) or not hasattr(value, "__float__"):
        raise ValueError(f'"{shorten(plain(value))}" is not a number. Give the number first.')
    return int(value) if value == int(value) else float(value)
