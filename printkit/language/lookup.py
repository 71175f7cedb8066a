"""The one place where a language's translations are looked up and counted, wherever they come from."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from printkit.core.errors import Place
from printkit.core.fields import Translated
from printkit.language.booklet_ids import with_targets_shown
from printkit.language.marks import Fault, Marks
from printkit.language.plural_forms import PluralForms
from printkit.language.po_file import Entry, Message, PoFile


class Pair(NamedTuple):
    """A translation that is kept outside the PO file, such as in a column, and its source."""

    place: Place
    source: str
    translation: str
    # A section of a booklet is known by its title and a digest of its words.
    is_digest: bool = False


class TranslationLookup:
    """One language's translations, and a record of every text that was asked for.

    A translation that a column, the design, a catalogue or a booklet gives wins, and is recorded with
    `add_given`. Any other text is asked for with `text` or `forms`, and comes from the PO file. Without a
    PO file nothing is found, and the record shows what the language lacks.
    """

    def __init__(self, po: PoFile | None, marks: Marks, file: str = "") -> None:
        """`file` is what places call the design's own file."""
        self.po = po
        self.marks = marks
        self.file = file
        self.plurals = po.plurals if po else PluralForms()
        # Where each message is printed, and what its placeholders hold.
        self.places: dict[Message, dict[Place, None]] = {}
        # The messages that are printkit's own phrases.
        self.phrases: set[Message] = set()
        self.hints: dict[Message, tuple[str, ...]] = {}
        # The texts that a column, a booklet, a catalogue or the design itself gives in this language.
        self.given = 0
        # Those of the sections that its own booklet lacks.
        self.lost = 0
        # The places of pictures that the design gives by language, but not in this one.
        self.pictures: list[Place] = []
        self.pairs: list[Pair] = []
        # The translations of texts that a template picks as it runs.
        self.words: dict[str, str] = {}
        self.entries: dict[Message, Entry] = {}
        if po:
            self.entries = {entry.message: entry for entry in (*po.retired, *po.entries)}
        self._printed: dict[Message, tuple[str, ...] | None] = {}

    @property
    def functions(self) -> dict[str, Any]:
        """What translated templates call."""
        if not self.po:
            return {}
        return {"_plural_form": self.plurals.choose, "_translated": self._translated}

    def add_given(self, count: int = 1, pairs: Iterable[Pair] = ()) -> None:
        """Record texts that are translated outside the PO file. `pairs` show when they go stale."""
        self.given += count
        self.pairs += pairs

    def forms(self, message: Message, place: Place, hints: Iterable[str] = ()) -> tuple[str, ...] | None:
        """The PO file's translation in each plural form, if it has one that is fit to print."""
        message, marks = message.without_link_targets()
        if message not in self.places:
            self.places[message] = {}
            self.hints[message] = tuple(hints)
            self._printed[message] = self._printable_forms(message)
        self.places[message][place] = None
        forms = self._printed[message]
        if forms and marks:
            return tuple(with_targets_shown(form, marks) for form in forms)
        return forms

    def text(self, text: str, place: Place, context: str = "") -> str | None:
        """The translation of a text that is no template."""
        if not self.marks.has_words(text):
            return None
        forms = self.forms(Message(str(text).strip(), context=context), place)
        return text.replace(text.strip(), forms[0].strip()) if forms else None

    def word(self, text: str, place: Place) -> bool:
        """Get `_translated` ready for a text that a template picks as it runs. True if it is found."""
        translation = self.text(text, place)
        if translation:
            self.words[text] = translation
        return bool(translation)

    def entry(self, message: Message) -> Entry:
        """The PO file's, or an empty one."""
        forms = self.plurals.forms if message.plural else 1
        return self.entries.get(message) or Entry(message, ("",) * forms)

    def faults(self, entry: Entry) -> list[Fault]:
        """What the entry's translation loses or adds, beside its source."""
        if not entry.message.plural:
            return self.marks.faults(entry.message, entry.forms[0])
        forms = self._forms(entry)
        if len(forms) != self.plurals.forms or not all(map(str.strip, forms)):
            return [Fault(f"does not give exactly the {self.plurals.forms} plural forms of its header")]
        faults = []
        for index, form in enumerate(forms):
            serves_several = len(self.plurals.examples(index)) > 1
            faults += self.marks.faults(entry.message, form, needs_number=serves_several)
        return list(dict.fromkeys(faults))

    def _printable_forms(self, message: Message) -> tuple[str, ...] | None:
        entry = self.entries.get(message)
        if entry is None or not entry.is_begun or entry.fuzzy:
            return None
        if any(fault.grave for fault in self.faults(entry)):
            return None
        return self._forms(entry)

    def _forms(self, entry: Entry) -> tuple[str, ...]:
        return self.plurals.completed(entry.forms) if entry.message.plural else entry.forms

    def _translated(self, value: Any) -> Any:
        is_known = isinstance(value, str) and not isinstance(value, Translated) and value in self.words
        return Translated(value, self.words[value], as_data=True) if is_known else value
