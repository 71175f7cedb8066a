"""What a translator's PO file holds, and how a message's translation is looked up in it."""

import gettext
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from printkit.core.fields import Translated
from printkit.language.booklet_ids import link_marks, with_targets_hidden, with_targets_shown
from printkit.language.catalogues import CODE

# A message, its entry in a PO file, and what a translation of it must keep.


PLACEHOLDER = re.compile(r"\{(\w+)\}")
# The placeholder of the number that chooses a plural form.
NUMBER = "n"
# gettext's flag for a text with placeholders like ours.
BRACE_FORMAT = "python-brace-format"
_ICON = r":(?=[\w/-]{0,99}[^\W\d_])[\w/-]{1,100}:"
_MARKS = (
    r"(?<=\])(?P<style>\{[\w-]+\})|(?P<placeholder>\{\w+\}|(?<![\d%])%[-+]?[\d.]{0,5}[dfs](?!\w))"
    rf"|(?P<icon>{_ICON})|(?P<command>`[^`]+`)|(?P<footnote>\[\^[^\]\s]+\])"
)
_EMPHASIS = re.compile(r"(?<![\\*])(\*{1,3}|~~)(?=[^\s*]).*?(?<=[^\s\\*])\1(?!\*)", re.S)


class Message(NamedTuple):
    """`context` tells apart equal words that may need different translations."""

    text: str
    plural: str = ""
    context: str = ""

    def without_link_targets(self) -> tuple["Message", dict[str, str]]:
        """As a translator sees it, and the mark that stands for each target of a booklet's links."""
        if "](#" not in self.text + self.plural:
            return self, {}
        marks = link_marks(f"{self.text} {self.plural}")
        text, plural = with_targets_hidden(self.text, marks), with_targets_hidden(self.plural, marks)
        return Message(text, plural, self.context), marks


class Entry(Struct):
    """`forms` has one translation, or one for each plural form. A `fuzzy` one was made for `previous`."""

    message: Message
    forms: tuple[str, ...]
    fuzzy: bool = False
    previous: str = ""
    # Where the message is printed, and what its placeholders hold.
    notes: tuple[str, ...] = ()
    # The translator's own.
    comments: tuple[str, ...] = ()
    line: int | None = None
    # All but "fuzzy", such as Weblate's "max-length:40".
    flags: tuple[str, ...] = ()

    @property
    def is_begun(self) -> bool:
        return any(form.strip() for form in self.forms)

    @property
    def own_flags(self) -> tuple[str, ...]:
        """Those that a person set, and that do not follow from the text."""
        return tuple(flag for flag in self.flags if flag != BRACE_FORMAT)

    @property
    def holds_work(self) -> bool:
        return self.is_begun or bool(self.comments or self.own_flags)


class Pair(NamedTuple):
    """A translation that is kept outside the PO file, such as in a column, and its source."""

    place: str
    source: str
    translation: str
    # A section of a booklet is known by its title and a digest of its words.
    is_digest: bool = False


class Fault(NamedTuple):
    """A translation with a `grave` fault would print a wrong rule, so the source is printed instead."""

    cause: str
    grave: bool = True


class Marks:
    """The parts of a text that are not words. `signs` are the design's own, from `[markup]`."""

    def __init__(self, signs: Collection[str] = (), spaces: Collection[str] = ()) -> None:
        """`spaces` are signs for a space or a line's end, which a translator may move or drop."""
        own = "|".join(map(re.escape, sorted({*signs, *spaces}, key=len, reverse=True)))
        self._pattern = f"(?P<sign>{own})|{_MARKS}" if own else _MARKS
        self._spaces = spaces

    def words(self, text: str) -> str:
        return re.sub(self._pattern, " ", text)

    def has_words(self, text: str) -> bool:
        return any(map(str.isalpha, self.words(text)))

    def faults(self, message: Message, translation: str, *, needs_number: bool = True) -> list[Fault]:
        """A plural form that serves a single number need not print it."""
        one, other = self._count(message.text), self._count(message.plural or message.text)
        given, required = self._count(translation), one & other
        number = ("placeholder", f"{{{NUMBER}}}")
        if message.plural and number in other:
            required[number] = int(needs_number)
        faults = [
            Fault(f"loses the {kind} {mark}", kind != "style") for kind, mark in _beyond(required, given)
        ]
        faults += [Fault(f"adds the {kind} {mark}") for kind, mark in _beyond(given, one | other)]
        lost = set(_EMPHASIS.findall(message.text)) - set(_EMPHASIS.findall(translation))
        return faults + [Fault(f"loses the style {mark}…{mark}", False) for mark in sorted(lost)]

    def _count(self, text: str) -> Counter[tuple[str, str]]:
        found = re.finditer(self._pattern, text)
        return Counter((str(mark.lastgroup), mark[0]) for mark in found if mark[0] not in self._spaces)


def figures_in(text: str) -> set[str]:
    """The numbers that are typed in it, whatever their digits and the marks between them."""
    numbers = re.findall(r"\d+", re.sub(r"(?<=\d)[.,٫٬'\xa0\u202f](?=\d)| (?=000)", "", text))
    return {"".join(str(unicodedata.decimal(digit)) for digit in number) for number in numbers}


def _beyond(more: Counter[tuple[str, str]], fewer: Counter[tuple[str, str]]) -> Iterable[tuple[str, str]]:
    """Two coins are not one, but a placeholder or a style may be used more or less often."""
    return (mark for mark in more - fewer if mark[0] in ("icon", "sign") or not fewer[mark])


# Which of a message's forms goes with a number, as a PO file's header states it.


_HEADER = re.compile(r"\s*nplurals\s*=\s*([1-6])\s*;\s*plural\s*=([^;]+);?\s*")
MILLION = 1_000_000
_compiled = lru_cache(maxsize=32)(gettext.c2py)


class PluralForms(NamedTuple):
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
        """gettext knows no fractions, which take the last form."""
        value = abs(float(number))
        return int(_compiled(self.expression)(int(value))) if value.is_integer() else self.forms - 1

    @lru_cache(maxsize=64)  # noqa: B019
    def examples(self, form: int) -> tuple[int, ...]:
        return tuple(number for number in range(200) if self.choose(number) == form)[:4]

    def describe(self, form: int) -> str:
        if numbers := self.examples(form):
            return ", ".join(map(str, numbers)) + ("…" if len(numbers) > 3 else "")
        return "whole millions" if self.choose(MILLION) == form else "fractions"

    def completed(self, forms: tuple[str, ...]) -> tuple[str, ...]:
        """A form for millions or fractions may be left blank. The form for 100 then serves."""
        if len(forms) != self.forms:
            return forms
        usual = forms[self.choose(100)]
        return tuple(
            text if text.strip() or self.examples(form) else usual for form, text in enumerate(forms)
        )


# What `languages/<code>.po` holds.


HOW_TO = """\
# Keep each {placeholder} and :icon: as it is, and move it to where your language needs it.
# **Bold**, *italic* and the name in [words]{style} mark a style: keep the marks round your words.
# A translation that is marked fuzzy ("needs work") is not printed."""


class PoFile(NamedTuple):
    """`retired` holds the work on texts that are no longer printed."""

    plurals: PluralForms
    entries: Sequence[Entry] = ()
    retired: Sequence[Entry] = ()
    headers: Mapping[str, str] = {}
    # The comments before the header, and after the last entry.
    comment: str = ""
    closing_comment: str = ""


def po_name(code: str) -> str:
    return f"languages/{code}.po"


def po_codes(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("languages/*.po") if CODE.fullmatch(path.stem))


# One language's translations, and a record of every message that was looked up in them.


class MessageBook:
    """Without a PO file it translates nothing, and so records what the language lacks."""

    def __init__(self, po: PoFile | None, marks: Marks, file: str = "") -> None:
        """`file` is what places call the design's own file."""
        self.po, self.marks, self.file = po, marks, file
        self.plurals = po.plurals if po else PluralForms()
        # Where each message is printed, and what its placeholders hold.
        self.places: dict[Message, dict[str, None]] = {}
        self.phrases: set[Message] = set()
        self.hints: dict[Message, tuple[str, ...]] = {}
        # The texts that a column, a booklet, a catalogue or the design itself gives in this language.
        self.given = 0
        # Those of the sections that its own booklet lacks.
        self.lost = 0
        # The places of pictures that the design gives by language, but not in this one.
        self.pictures: list[str] = []
        self.pairs: list[Pair] = []
        self.words: dict[str, str] = {}
        self.entries = {entry.message: entry for entry in (*po.retired, *po.entries)} if po else {}
        self._printed: dict[Message, tuple[str, ...] | None] = {}

    @property
    def functions(self) -> dict[str, Any]:
        """What translated templates call."""
        return {"_plural_form": self.plurals.choose, "_translated": self._translated} if self.po else {}

    def forms(self, message: Message, place: str, hints: Iterable[str] = ()) -> tuple[str, ...] | None:
        """The translation, if there is one that is fit to print."""
        message, marks = message.without_link_targets()
        if message not in self.places:
            self.places[message], self.hints[message] = {}, tuple(hints)
            entry = self.entries.get(message)
            is_sound = entry and entry.is_begun and not any(fault.grave for fault in self.faults(entry))
            self._printed[message] = self._forms(entry) if entry and is_sound and not entry.fuzzy else None
        self.places[message][place] = None
        forms = self._printed[message]
        if forms and marks:
            return tuple(with_targets_shown(form, marks) for form in forms)
        return forms

    def text(self, text: str, place: str, context: str = "") -> str | None:
        """The translation of a text that is no template."""
        if not self.marks.has_words(text):
            return None
        forms = self.forms(Message(str(text).strip(), context=context), place)
        return text.replace(text.strip(), forms[0].strip()) if forms else None

    def word(self, text: str, place: str) -> bool:
        """Get `_translated` ready for a text that a template picks as it runs. True if it can be."""
        if found := self.text(text, place):
            self.words[text] = found
        return bool(found)

    def entry(self, message: Message) -> Entry:
        """The PO file's, or an empty one."""
        forms = self.plurals.forms if message.plural else 1
        return self.entries.get(message) or Entry(message, ("",) * forms)

    def faults(self, entry: Entry) -> list[Fault]:
        if not entry.message.plural:
            return self.marks.faults(entry.message, entry.forms[0])
        forms = self._forms(entry)
        if len(forms) != self.plurals.forms or not all(form.strip() for form in forms):
            return [Fault(f"does not give exactly the {self.plurals.forms} plural forms of its header")]
        found = (
            fault
            for at, form in enumerate(forms)
            for fault in self.marks.faults(
                entry.message, form, needs_number=len(self.plurals.examples(at)) > 1
            )
        )
        return list(dict.fromkeys(found))

    def _forms(self, entry: Entry) -> tuple[str, ...]:
        return self.plurals.completed(entry.forms) if entry.message.plural else entry.forms

    def _translated(self, value: Any) -> Any:
        is_known = isinstance(value, str) and not isinstance(value, Translated) and value in self.words
        return Translated(value, self.words[value], as_data=True) if is_known else value
