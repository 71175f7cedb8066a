"""Numbers among words: a language's plurals and percentages."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from printkit.errors import InputError, shorten
from printkit.language.catalogues import Language
from printkit.values.fields import plain

_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
NO_BREAK = "\xa0"


class NumberWords:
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
