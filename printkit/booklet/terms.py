"""A glossary's terms: their alphabetical order, and where a text uses them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Struct

from printkit.core.errors import InputError, Place
from printkit.language.catalogues import Language

# Persian parts a word from its ending with a half-space, which counts as a space here.
_WORD = re.compile(r"[^\W_]+")
# Vowel signs and the like, which Arabic script writes or leaves out at will.
_OPTIONAL_SIGNS = re.compile("[\u064b-\u0655\u0640\xad]")


class WordForms(Struct, frozen=True, forbid_unknown_fields=True):
    """`[booklet.index]` in a catalogue. A word may take `endings`, also in place of those `replaced`."""

    endings: tuple[str, ...] = ()
    replaced: tuple[str, ...] = ()

    @classmethod
    def of(cls, language: Language) -> "WordForms":
        try:
            return msgspec.convert(language.phrases.get("booklet", {}).get("index", {}), cls)
        except msgspec.ValidationError as error:
            where = Place(f"languages/{language.code}.toml").at("booklet", "index")
            raise InputError(where, f"{error}. Correct that value.") from None

    def forms(self, word: str) -> set[str]:
        found = {word}
        for stem in {word, *map(word.removesuffix, self.replaced)}:
            found.update(stem + ending for ending in self.endings)
        return found


class TermFinder:
    """Finds terms in a text, whatever their capitals and endings."""

    def __init__(self, language: Language) -> None:
        self._word_forms = WordForms.of(language)
        # By each form of a term's first word: the term's name, and the forms of its other words.
        self._terms: dict[str, list[tuple[str, list[set[str]]]]] = {}

    def add(self, name: str, term: str) -> None:
        """Words in brackets after a term, as in "Tier (level)", are no part of it."""
        words = _words(term.partition("(")[0]) or _words(term)
        forms = [self._word_forms.forms(word.casefold()) for word in words]
        for first in forms[0] if forms else ():
            self._terms.setdefault(first, []).append((name, forms[1:]))

    def uses(self, text: str) -> Iterator[tuple[str, int]]:
        """The name of each term in the text, and the number of letters before it."""
        words = _words(text)
        folded = [word.casefold() for word in words]
        letters = 0
        for position, word in enumerate(words):
            for name, later_forms in self._terms.get(folded[position], ()):
                later = folded[position + 1 : position + 1 + len(later_forms)]
                if len(later) == len(later_forms) and all(map(set.__contains__, later_forms, later)):
                    yield name, letters
            letters += len(word)


def _words(text: str) -> list[str]:
    return _WORD.findall(_OPTIONAL_SIGNS.sub("", text))


class Alphabet:
    """Sorts words as a dictionary of the language does."""

    def __init__(self, letters: Sequence[str]) -> None:
        self._ranks: dict[str, int] = {}
        for letter in letters:
            # A letter may be given by its name, as the Persian الف is.
            self._ranks.setdefault(letter.casefold()[0], len(self._ranks))

    def key(self, term: str) -> tuple[list[tuple[int, int]], str]:
        """Word by word. Numbers come before the alphabet's letters, and other letters after them."""
        ranks = []
        for piece in re.findall(r"\d+|.", " ".join(_words(term)).casefold()):
            # An accent counts only if the alphabet has the letter with it.
            letter = piece if piece in self._ranks else unicodedata.normalize("NFD", piece)[0]
            if piece == " ":
                ranks.append((0, 0))
            elif piece.isdecimal():
                ranks.append((1, int(piece[:18])))
            elif letter in self._ranks:
                ranks.append((2, self._ranks[letter]))
            else:
                ranks.append((3, ord(letter)))
        return ranks, term
