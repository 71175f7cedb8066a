"""One language's translations, and a record of every message that was looked up in them."""

from collections.abc import Iterable
from typing import Any

from printkit.language.messages.entries import Entry, Fault, Marks, Message, Pair
from printkit.language.messages.plural_forms import PluralForms
from printkit.language.messages.po_file import PoFile
from printkit.values.translated import Translated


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
        if message not in self.places:
            self.places[message], self.hints[message] = {}, tuple(hints)
            entry = self.entries.get(message)
            is_sound = entry and entry.is_begun and not any(fault.grave for fault in self.faults(entry))
            self._printed[message] = self._forms(entry) if entry and is_sound and not entry.fuzzy else None
        self.places[message][place] = None
        return self._printed[message]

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
