"""Which of a message's forms goes with a number, as a PO file's header states it."""

import gettext
import re
from functools import lru_cache
from typing import Any, NamedTuple

_HEADER = re.compile(r"\s*nplurals\s*=\s*([1-6])\s*;\s*plural\s*=([^;]+);?\s*")
MILLION = 1_000_000
_compiled = lru_cache(maxsize=32)(gettext.c2py)


class PluralForms(NamedTuple):
    """A PO file's `Plural-Forms`: how many forms there are, and the C expression that picks one."""

    forms: int = 2
    expression: str = "(n != 1)"

    @classmethod
    def parse(cls, header: str) -> "PluralForms":
        """Raises `ValueError`."""
        if found := _HEADER.fullmatch(header):
            plurals = cls(int(found[1]), found[2].strip())
            try:
                if all(0 <= plurals.choose(number) < plurals.forms for number in (*range(200), MILLION)):
                    return plurals
            except (ValueError, SyntaxError, ZeroDivisionError):
                pass
        raise ValueError(f'Plural-Forms cannot be read. Write it as "Plural-Forms: {cls()}\\n".')

    @classmethod
    def of(cls, code: str, own_rules: Any = None) -> "PluralForms":
        """gettext's customary forms, or else CLDR's. `own_rules` is a catalogue's `[plurals]`."""
        from babel import Locale, UnknownLocaleError
        from babel.messages.plurals import PLURALS, get_plural
        from babel.plural import PluralRule, RuleError, to_gettext

        try:
            if own_rules:
                return cls.parse(to_gettext(PluralRule(own_rules)))
            locale = Locale.parse(code.replace("-", "_"))
            is_listed = locale.language in PLURALS
            return cls.parse(get_plural(locale).plural_forms if is_listed else to_gettext(locale.plural_form))
        except (UnknownLocaleError, RuleError, ValueError, TypeError, AttributeError):
            return cls()

    def __str__(self) -> str:
        return f"nplurals={self.forms}; plural={self.expression};"

    def choose(self, number: Any) -> int:
        """The form for a number. gettext knows no fractions, which take the last."""
        value = abs(float(number))
        return int(_compiled(self.expression)(int(value))) if value.is_integer() else self.forms - 1

    @lru_cache(maxsize=64)  # noqa: B019
    def examples(self, form: int) -> tuple[int, ...]:
        """The first few numbers that take a form."""
        return tuple(number for number in range(200) if self.choose(number) == form)[:4]

    def describe(self, form: int) -> str:
        """The numbers that take a form, in words for a translator."""
        if numbers := self.examples(form):
            return ", ".join(map(str, numbers)) + ("…" if len(numbers) > 3 else "")
        return "whole millions" if self.choose(MILLION) == form else "fractions"

    def completed(self, forms: tuple[str, ...]) -> tuple[str, ...]:
        """A form for millions or fractions may be left blank. The form for 100 then serves."""
        if len(forms) != self.forms:
            return forms
        usual = forms[self.choose(100)]
        completed = list(forms)
        for form, text in enumerate(forms):
            if not text.strip() and not self.examples(form):
                completed[form] = usual
        return tuple(completed)
